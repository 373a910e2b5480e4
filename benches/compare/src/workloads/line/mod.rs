//! Five machines in series with stores between them, run until a fixed number of parts are finished. The
//! unit is a part.
//!
//! The first machine always has material. One whose next store is full keeps its part, and stands still.

mod chain;
pub mod modelly;
pub mod odem;

use crate::measure::untimed;
use crate::side::Outcome;

const MACHINES: usize = 5;
const STORE: usize = 3;
const WORK_RATE: f64 = 1.0;
const PARTS: u64 = 1_000_000;

/// The answer is the throughput. Starting empty lowers it by far less than a standard error.
fn outcome(parts: u64, time: f64) -> Outcome {
    let output = untimed(chain::output);
    Outcome {
        units: parts,
        answer: parts as f64 / time,
        expected: output.mean,
        standard_error: (output.variance * output.mean / PARTS as f64).sqrt(),
    }
}
