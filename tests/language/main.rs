//! The rules of the language that the conformance corpus does not fix, through the public API.

mod actions;
mod agents;
mod background;
mod conditions;
mod errors;
mod event_list;
mod events;
mod interruption;
mod lab;
mod limits;
mod monitors;
mod pairs;
mod random_choices;
mod randomness;
mod recurring;
mod running;
mod statistics;
mod summary;
mod wakes;

use proptest::test_runner::{Config, RngSeed};

/// The same cases on every run, and no file of past failures.
fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}
