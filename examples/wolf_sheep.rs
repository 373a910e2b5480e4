//! Wolves eat sheep, and sheep eat grass, which an event brings back.

use std::process::ExitCode;

use modelly::experiment::Scenario;
use modelly::prelude::*;

#[model(agents(Sheep, Wolf))]
struct Pasture {
    flock: Grid<Sheep>,
    pack: Grid<Wolf>,
    grass: Layer<bool>,
}

#[agent]
pub(crate) struct Sheep {
    energy: f64,
}

#[agent]
pub(crate) struct Wolf {
    energy: f64,
}

fn graze(sheep: &mut Live<Sheep>) {
    let &Pasture { flock, grass, .. } = sheep.model();
    let cell = flock.wander(sheep, Moore(1));
    sheep.energy -= 1.0;
    if grass.get(sheep, cell) {
        sheep.energy += 4.0;
        grass.set(sheep, cell, false);
        let mut pasture = sheep.model_mut();
        pasture.schedule_fn(after(30.0), move |pasture| grass.set(pasture, cell, true));
    }
    if sheep.energy < 0.0 {
        sheep.remove();
    } else if sheep.chance(0.04) {
        sheep.energy /= 2.0;
        let energy = sheep.energy;
        flock.place(&mut sheep.spawn(Sheep { energy }), cell);
    }
}

fn hunt(wolf: &mut Live<Wolf>) {
    let &Pasture { flock, pack, .. } = wolf.model();
    let cell = pack.wander(wolf, Moore(1));
    wolf.energy -= 1.0;
    if let Some(mut prey) = flock.random_at(wolf, cell) {
        prey.remove();
        wolf.energy += 20.0;
    }
    if wolf.energy < 0.0 {
        wolf.remove();
    } else if wolf.chance(0.05) {
        wolf.energy /= 2.0;
        let energy = wolf.energy;
        pack.place(&mut wolf.spawn(Wolf { energy }), cell);
    }
}

pub(crate) fn pasture(wolves: u32, seed: u64) -> Simulation<Pasture> {
    let (flock, pack) = (Grid::torus(50, 50), Grid::torus(50, 50));
    let grass = Layer::over(flock, true);
    let mut sim = Simulation::new(Pasture { flock, pack, grass }, seed);
    let &Pasture { flock, pack, .. } = sim.model();
    for _ in 0..100 {
        flock.scatter(&mut sim.spawn(Sheep { energy: 4.0 }));
    }
    for _ in 0..wolves {
        pack.scatter(&mut sim.spawn(Wolf { energy: 20.0 }));
    }
    sim.schedule_fn(every(1.0), |pasture| {
        pasture.for_each_shuffled(graze);
        pasture.for_each_shuffled(hunt);
    });
    sim
}

/// Wolves, sheep and grass
#[parameters]
struct Pack {
    /// Wolves at the start, beside 100 sheep
    #[parameter(default = 50, range = ..=100_000)]
    wolves: u32,
}

fn seasons(start: &Pack, run: &Run) -> modelly::Result<()> {
    let mut sim = run.observe(pasture(start.wolves, run.seed()));
    let &Pasture { flock, pack, .. } = sim.model();
    sim.series("sheep", 1.0, |sim| sim.count::<Sheep>());
    sim.series("wolves", 1.0, |sim| sim.count::<Wolf>());
    sim.animate(1.0, move |scene| {
        scene.show(flock, |_| "sheep");
        scene.show(pack, |_| "wolf");
    });
    sim.run_until(300.0)?;
    run.metric("sheep", sim.count::<Sheep>());
    run.metric("wolves_left", sim.count::<Wolf>());
    Ok(())
}

/// The numbers after every 25 steps.
fn show(results: &Scenario) {
    let [sheep, wolves] =
        ["sheep", "wolves"].map(|name| results.series(name).expect("every run samples it"));
    for ((_, sheep), (_, wolves)) in sheep.iter().zip(&wolves).step_by(25).skip(1) {
        println!("{:4.0} sheep {:4.0} wolves", sheep.mean, wolves.mean);
    }
}

fn main() -> ExitCode {
    Experiment::new(seasons).replications(1).prints(show).main()
}
