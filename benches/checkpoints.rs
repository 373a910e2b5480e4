//! Times forking, saving and loading: `cargo bench --bench checkpoints -- [AGENTS]`.
//!
//! The file goes to the temporary directory, which `TMPDIR` can move.

use std::error::Error;
use std::time::Instant;
use std::{env, fs};

use modelly::prelude::*;
use serde::{Deserialize, Serialize};

#[model(agents(Sheep))]
#[derive(Clone, Serialize, Deserialize)]
struct Pasture {
    meals: u64,
}

#[agent(actions(Forage, Flee), events(Startle, Starve), starts = Forage)]
#[derive(Clone, Serialize, Deserialize)]
struct Sheep {
    energy: f64,
    born: f64,
    mother: Option<Id<Sheep>>,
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

fn timed<T>(what: &str, work: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = work();
    println!("{what}: {:.3} s", start.elapsed().as_secs_f64());
    result
}

fn main() -> Result<(), Box<dyn Error>> {
    let agents = env::args()
        .find_map(|word| word.parse().ok())
        .unwrap_or(1_000_000);
    let [mut sim, mut loaded] = [1, 2].map(|seed| Simulation::new(Pasture { meals: 0 }, seed));
    let mut mother = None;
    for _ in 0..agents {
        mother = Some(
            sim.spawn(Sheep {
                energy: 20.0,
                born: 0.0,
                mother,
            })
            .id(),
        );
    }
    sim.run_until(3.0)?;

    let directory = tempfile::tempdir()?;
    let path = directory.path().join("pasture");
    let mut fork = timed("fork", || sim.fork())?;
    timed("save", || sim.save(&path))?;
    timed("load", || loaded.load(&path))?;
    println!(
        "{} agents in {} MB",
        sim.count::<Sheep>(),
        fs::metadata(&path)?.len() / 1_000_000
    );

    let [one, two, three] = [&mut sim, &mut fork, &mut loaded].map(|sim| {
        sim.run_until(6.0)
            .map(|outcome| (outcome.events, sim.model().meals))
    });
    assert!(one.is_ok() && one == two && one == three);
    Ok(())
}
