//! Wolves eat sheep, and sheep eat grass, which an event brings back.

use modelly::prelude::*;

#[model(agents(Sheep, Wolf))]
struct Pasture {
    flock: Grid<Sheep>,
    pack: Grid<Wolf>,
    grass: Layer<bool>,
}

#[agent]
struct Sheep {
    energy: f64,
}

#[agent]
struct Wolf {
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

/// The numbers of sheep and of wolves after every 25 steps.
pub(crate) fn simulate(wolves: u32, seed: u64) -> modelly::Result<Vec<(usize, usize)>> {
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
    let census = |_| {
        sim.run_for(25.0)
            .map(|_| (sim.count::<Sheep>(), sim.count::<Wolf>()))
    };
    (0..12).map(census).collect()
}

fn main() -> modelly::Result<()> {
    for (sheep, wolves) in simulate(50, 42)? {
        println!("{sheep:4} sheep {wolves:4} wolves");
    }
    Ok(())
}
