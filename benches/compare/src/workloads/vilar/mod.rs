//! The genetic oscillator of Vilar, Kueh, Barkai and Leibler. The unit is a reaction.
//!
//! An activator protein A binds to its own gene and to that of a repressor R, and speeds up the
//! transcription of both; R captures A in a complex C. A run starts with one free copy of each gene
//! and nothing else. The parameters are those of rebop's benchmark.

pub mod modelly;
pub mod rebop_fn;
pub mod rebop_macro;

use std::ops::Range;

use super::SEED;
use crate::side::Outcome;

const HORIZON: f64 = 200.0;
/// One run is too short to time, so a side does a run for each of these seeds.
const SEEDS: Range<u64> = SEED..SEED + 20;

const BIND_A: f64 = 1.0;
const BIND_R: f64 = 1.0;
const UNBIND_A: f64 = 50.0;
const UNBIND_R: f64 = 100.0;
const TRANSCRIBE_A: f64 = 50.0;
const TRANSCRIBE_R: f64 = 0.01;
const TRANSCRIBE_BOUND_A: f64 = 500.0;
const TRANSCRIBE_BOUND_R: f64 = 50.0;
const TRANSLATE_A: f64 = 50.0;
const TRANSLATE_R: f64 = 5.0;
const CAPTURE: f64 = 2.0;
const DECAY_MRNA_A: f64 = 10.0;
const DECAY_MRNA_R: f64 = 0.5;
/// Holds inside the complex too, where the decay of A frees R.
const DECAY_A: f64 = 1.0;
const DECAY_R: f64 = 0.2;

/// The answer is the mean number of reactions in a run, given the total over all [`SEEDS`].
///
/// There is no closed form: the mean and the spread are those of 2,000 runs of the direct method.
fn outcome(reactions: u64) -> Outcome {
    let runs = SEEDS.count() as f64;
    Outcome {
        units: reactions,
        answer: reactions as f64 / runs,
        expected: 556_400.0,
        standard_error: 17_300.0 / runs.sqrt(),
    }
}
