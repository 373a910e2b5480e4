//! Times each feature at two sizes, ten times apart: `cargo bench --bench features -- [NAME...]`.
//!
//! A name chooses every feature whose name contains it. Each model checks its own result. A figure
//! is the least CPU time of a few runs, and growth is that of the time for one unit, so 1 is flat
//! and 10 is in proportion to the size.

mod common;
mod features {
    pub mod agents;
    pub mod conditions;
    pub mod events;
    pub mod experiments;
    pub mod networks;
    pub mod queues;
    pub mod spaces;
    pub mod statistics;
}

use std::env;
use std::process::ExitCode;
use std::time::Duration;

use cpu_time::ThreadTime;

use crate::features::{
    agents, conditions, events, experiments, networks, queues, spaces, statistics,
};

/// A name, what its size counts, the smaller size, what is timed, and the model.
type Feature = (
    &'static str,
    &'static str,
    u32,
    &'static str,
    fn(u32) -> Cost,
);

const GROUPS: [&[Feature]; 8] = [
    agents::FEATURES,
    events::FEATURES,
    conditions::FEATURES,
    queues::FEATURES,
    spaces::FEATURES,
    networks::FEATURES,
    statistics::FEATURES,
    experiments::FEATURES,
];

const SEED: u64 = 1;
/// About how many units a run has, where its size does not decide that.
const UNITS: u32 = 200_000;

/// Nanoseconds for one unit.
struct Cost(f64);

impl Cost {
    fn new(time: Duration, units: f64) -> Self {
        Self(1e9 * time.as_secs_f64() / units)
    }
}

/// Times work that returns how many units it did.
fn timed<N: Into<f64>>(work: impl FnOnce() -> N) -> Cost {
    let start = ThreadTime::now();
    let units = work().into();
    Cost::new(start.elapsed(), units)
}

/// Returns a count, once it has proved to be within 5% of what was expected.
#[track_caller]
fn about(count: impl Into<f64>, expected: impl Into<f64>) -> f64 {
    let (count, expected) = (count.into(), expected.into());
    assert!(
        (count - expected).abs() <= 0.05 * expected,
        "{count} is not about {expected}"
    );
    count
}

fn least(model: fn(u32) -> Cost, size: u32) -> f64 {
    const ENOUGH: Duration = Duration::from_millis(60);
    let start = ThreadTime::now();
    let mut least = model(size).0;
    while start.elapsed() < ENOUGH {
        least = least.min(model(size).0);
    }
    least
}

fn main() -> ExitCode {
    if env::var_os(experiments::SUBJECT).is_some() {
        return experiments::subject();
    }
    let Some(names) = common::arguments().map(Vec::from_iter) else {
        return ExitCode::SUCCESS;
    };
    let mut chosen = GROUPS.concat();
    chosen.retain(|(name, ..)| names.is_empty() || names.iter().any(|part| name.contains(part)));
    if chosen.is_empty() {
        eprintln!("no feature has such a name");
        return ExitCode::FAILURE;
    }
    println!("| Feature | Smaller size | ns for each | Small | Large | Growth |");
    println!("|---|---|---|--:|--:|--:|");
    for (name, counted, size, unit, model) in chosen {
        let [small, large] = [size, 10 * size].map(|size| least(model, size));
        let (size, growth) = (format!("{size} {counted}"), large / small);
        println!(
            "| {name:22} | {size:22} | {unit:12} | {small:9.1} | {large:9.1} | {growth:4.1} |"
        );
    }
    ExitCode::SUCCESS
}
