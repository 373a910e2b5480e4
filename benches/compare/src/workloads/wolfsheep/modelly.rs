use modelly::prelude::*;
use modelly::rand::RngExt;

use super::{GRASS_GAIN, Meadow, SHEEP_GAIN, STEPS};

#[model(agents(Sheep, Wolf))]
struct Pasture {
    meadow: Meadow,
    flock: Grid<Sheep>,
    pack: Grid<Wolf>,
    /// The steps until the grass has grown.
    grass: Layer<u8>,
    animals: usize,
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
    let &Pasture {
        meadow,
        flock,
        grass,
        ..
    } = sheep.model();
    let cell = flock.wander(sheep, Moore(1));
    sheep.energy -= 1.0;
    if grass.get(sheep, cell) == 0 {
        grass.set(sheep, cell, meadow.regrowth);
        sheep.energy += f64::from(GRASS_GAIN);
    }
    if sheep.energy < 1.0 {
        sheep.remove();
    } else if sheep.chance(meadow.sheep_breeding) {
        sheep.energy /= 2.0;
        let energy = sheep.energy;
        flock.place(&mut sheep.spawn(Sheep { energy }), cell);
    }
}

fn hunt(wolf: &mut Live<Wolf>) {
    let &Pasture {
        meadow,
        flock,
        pack,
        ..
    } = wolf.model();
    let cell = pack.wander(wolf, Moore(1));
    wolf.energy -= 1.0;
    if let Some(mut prey) = flock.random_at(wolf, cell) {
        prey.remove();
        wolf.energy += f64::from(SHEEP_GAIN);
    }
    if wolf.energy < 0.0 {
        wolf.remove();
    } else if wolf.chance(meadow.wolf_breeding) {
        wolf.energy /= 2.0;
        let energy = wolf.energy;
        pack.place(&mut wolf.spawn(Wolf { energy }), cell);
    }
}

pub fn run(&meadow: &Meadow, seed: u64) -> f64 {
    let side = meadow.side.into();
    let (flock, pack) = (Grid::torus(side, side), Grid::torus(side, side));
    let pasture = Pasture {
        meadow,
        flock,
        pack,
        grass: Layer::over(flock, 0),
        animals: 0,
    };
    let mut sim = Simulation::new(pasture, seed);
    let &Pasture {
        flock, pack, grass, ..
    } = sim.model();
    for _ in 0..meadow.sheep {
        let energy = sim.rng().random_range(1..=2 * GRASS_GAIN).into();
        flock.scatter(&mut sim.spawn(Sheep { energy }));
    }
    for _ in 0..meadow.wolves {
        let energy = sim.rng().random_range(1..=2 * SHEEP_GAIN).into();
        pack.scatter(&mut sim.spawn(Wolf { energy }));
    }
    for cell in flock.cells() {
        if sim.chance(0.5) {
            let countdown = sim.rng().random_range(1..=meadow.regrowth);
            grass.set(&mut sim, cell, countdown);
        }
    }
    sim.schedule_fn(every(1.0), move |pasture| {
        pasture.for_each_shuffled(graze);
        pasture.for_each_shuffled(hunt);
        grass.update(pasture, |_, countdown| countdown.saturating_sub(1));
        pasture.animals += pasture.count::<Sheep>() + pasture.count::<Wolf>();
    });
    sim.run_until(STEPS.into()).expect("the model is sound");
    sim.model().animals as f64 / f64::from(STEPS)
}
