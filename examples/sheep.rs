//! Sheep forage, flee when they are startled, and starve if they flee too often.

use std::process::ExitCode;

use modelly::experiment::Scenario;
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

/// Sheep that forage, flee and starve
#[parameters]
struct Flock {
    /// Sheep at the start
    #[parameter(default = 1_000, range = ..=10_000_000)]
    sheep: u32,
    /// The energy that each starts with
    #[parameter(default = 20.0)]
    energy: f64,
}

fn season(flock: &Flock, run: &Run) -> modelly::Result<()> {
    let mut sim = run.observe(Simulation::new(Pasture { meals: 0 }, run.seed()));
    let energy = flock.energy;
    for _ in 0..flock.sheep {
        sim.spawn(Sheep { energy });
    }
    sim.series("sheep", 1.0, |sim| sim.count::<Sheep>());
    sim.run_until(100.0)?;
    run.metric("survivors", sim.count::<Sheep>());
    run.metric("meals", sim.model().meals);
    Ok(())
}

fn show(results: &Scenario) {
    let (sheep, meals) = (results.mean("survivors"), results.mean("meals"));
    println!("{sheep:.0} sheep survived, and {meals:.0} meals were eaten");
}

fn main() -> ExitCode {
    Experiment::new(season).replications(1).prints(show).main()
}
