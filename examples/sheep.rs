//! Sheep forage, flee when they are startled, and starve if they flee too often.

use modelly::prelude::*;

#[model(agents(Sheep))]
struct Pasture {
    meals: u64,
}

#[agent(actions(Forage, Flee), events(Startle, Starve), starts = Forage)]
struct Sheep {
    energy: f64,
}

#[action(agent = Sheep, duration = uniform(4.0, 6.0), priority = 1, then = Forage)]
struct Forage;

#[action(agent = Sheep, duration = 1.0, priority = 10, interruptible = false, then = resume)]
struct Flee;

impl Action<Sheep> for Forage {
    fn on_complete(&mut self, sheep: &mut Live<Sheep>) {
        sheep.energy += 10.0;
        sheep.model_mut().meals += 1;
    }
}

conditional_event! {
    Startle for Sheep {
        rate: 0.1,
        repeat: true,
        then: |sheep| if sheep.interrupt_for(Flee) { sheep.energy -= 15.0 },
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
        sim.spawn(Sheep { energy: 20.0 });
    }
    sim.run_until(100.0)?;
    println!(
        "{} sheep survived, and {} meals were eaten",
        sim.count::<Sheep>(),
        sim.model().meals
    );
    Ok(())
}
