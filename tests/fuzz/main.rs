//! Mutates valid input for everything that reads a file or a command line. Each must give a result
//! that keeps its promises, or an error, in bounded memory.
//!
//! `PROPTEST_CASES` makes the run longer, and `PROPTEST_RNG_SEED` makes it another.

mod command_line;
mod edge_lists;
mod folders;
mod logs;
mod maps;
mod mutation;
mod parameters;
mod protocol;
mod studies;
mod tables;
mod workbooks;

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use allocation_counter::measure;
use proptest::test_runner::{Config, RngSeed};

fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}

/// Every input here is of a few kilobytes, so none has a use for more memory than this.
#[track_caller]
fn in_little_memory<T>(read: impl FnOnce() -> T) -> T {
    let mut result = None;
    // The counter does not survive a panic, and a failing case is run again to shrink it.
    let memory = measure(|| result = Some(catch_unwind(AssertUnwindSafe(read))));
    assert!(memory.bytes_max < 16 << 20, "{memory:?}");
    result.unwrap().unwrap_or_else(|panic| resume_unwind(panic))
}
