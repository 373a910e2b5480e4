//! Grids, layers, networks, continuous space, maps, travel and stepped models.

mod allocation;
mod conditions;
mod continuous;
mod counting;
mod disturbance;
mod driving;
mod encounters;
mod examples;
mod generators;
mod grid;
mod layers;
mod maps;
mod mixed;
mod network;
mod routes;
mod stepping;
mod surroundings;
mod together;
mod travel;

use modelly::ErrorKind;
use modelly::prelude::*;
use proptest::test_runner::{Config, RngSeed};

/// A model without spaces, to which a test adds those that it needs.
#[model(agents(Ant, Bee))]
struct Field;

#[agent(actions(March))]
struct Ant {
    load: u32,
}

#[agent(actions(Fly, Rest))]
struct Bee;

#[action(agent = Ant, travels = self.0, to = self.1, speed = 1)]
struct March(Grid<Ant>, [i32; 2]);

#[action(agent = Bee, travels = self.0, to = self.1, speed = self.2)]
struct Fly(Continuous<Bee>, [f64; 2], f64);

#[action(duration = 1.0, priority = 5)]
struct Rest;

type Sim = Simulation<Field>;

fn field_with<P: Part>(part: P) -> (Sim, P) {
    let mut sim = Simulation::new(Field, 1);
    let part = sim.add("space", part);
    (sim, part)
}

fn ants(sim: &mut Sim, count: u32) -> Vec<Id<Ant>> {
    (0..count)
        .map(|load| sim.spawn(Ant { load }).id())
        .collect()
}

/// The error that the next run returns.
#[track_caller]
fn error(sim: &mut Sim) -> ErrorKind {
    sim.run_for(0.0)
        .expect_err("something was wrong")
        .kind()
        .clone()
}

fn sorted<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items: Vec<T> = items.into_iter().collect();
    items.sort();
    items
}

/// Fails unless there are `kinds` different draws, all as frequent as chance allows.
#[track_caller]
fn assert_uniform<T: Ord>(draws: impl IntoIterator<Item = T>, kinds: usize) {
    let draws = sorted(draws);
    let counts: Vec<usize> = draws.chunk_by(PartialEq::eq).map(<[T]>::len).collect();
    assert_eq!(counts.len(), kinds);
    let mean = draws.len() as f64 / kinds as f64;
    let is_likely = |&count: &usize| (count as f64 - mean).abs() < 4.5 * mean.sqrt();
    assert!(counts.iter().all(is_likely), "{counts:?}");
}

fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}
