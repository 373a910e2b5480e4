//! Sheep forage, flee when they are startled, and starve if they flee too often.

use modelly::prelude::*;

#[model(agents(Sheep))]
struct Pasture {
    meals: u64,
}

#[agent(actions(Forage, Flee), events(Startle, Starve))]
struct Sheep {
    energy: f64,
}

#[action(duration = uniform(4.0, 6.0), priority = 1)]
struct Forage;

#[action(duration = 1.0, priority = 10, interruptible = false)]
struct Flee;

impl Action<Sheep> for Forage {
    fn on_complete(&mut self, sheep: &mut Live<Sheep>) {
        sheep.energy += 10.0;
        sheep.model_mut().meals += 1;
    }
}

impl Action<Sheep> for Flee {
    fn on_complete(&mut self, sheep: &mut Live<Sheep>) {
        sheep.energy -= 15.0;
    }
}

impl Behaviour for Sheep {
    fn on_idle(sheep: &mut Live<Self>, _previous: Option<Ended<Self>>) {
        if !sheep.resume() {
            sheep.start_action(Forage);
        }
    }
}

conditional_event! {
    Startle for Sheep {
        after: exponential_rate(0.1),
        repeat: true,
        then: |sheep| sheep.interrupt_for(Flee),
    }

    Starve for Sheep {
        when: |sheep| sheep.energy <= 0.0,
        after: weibull(2.0, 8.0),
        then: |sheep| sheep.remove(),
    }
}

fn main() -> modelly::Result<()> {
    let mut sim = Simulation::new(Pasture { meals: 0 }, 42);
    for _ in 0..1_000 {
        sim.spawn(Sheep { energy: 20.0 }).start_action(Forage);
    }
    sim.run_until(100.0)?;
    let (sheep, meals) = (sim.count::<Sheep>(), sim.model().meals);
    println!("{sheep} sheep survived, and {meals} meals were eaten");
    Ok(())
}
