//! Sheep whose foraging is interrupted by alarms. The unit is a start or a resume of any action.
//!
//! Every sheep starts to forage at time zero. An alarm makes it flee, unless it is fleeing already;
//! afterwards it resumes the forage for the time that was left.

pub mod ixa;
pub mod modelly;

use std::ops::Range;

use crate::side::Outcome;

const FORAGE: Range<f64> = 4.0..6.0;
const FLEE: Range<f64> = 0.5..1.5;
const ALARM_RATE: f64 = 0.1;
const STARTS: f64 = 1e7;

// A sheep's life is a renewal process. One cycle is a calm spell, then a flee.
const CALM: f64 = 1.0 / ALARM_RATE;
const CYCLE: f64 = CALM + mean(FLEE);
const CYCLE_VARIANCE: f64 = CALM * CALM + variance(FLEE);

/// When to stop, for about [`STARTS`] starts and resumes.
fn horizon(sheep: u32) -> f64 {
    // A flee, a resume, and the forages that fit into the calm.
    let starts_per_cycle = 2.0 + CALM / mean(FORAGE);
    // At the horizon a half-done forage has counted in full, and a fleeing sheep is yet to resume.
    let surplus = 0.5 - mean(FLEE) / CYCLE;
    (STARTS / f64::from(sheep) - surplus) / starts_per_cycle * CYCLE
}

/// The answer is the number of flees begun per sheep per unit of time.
///
/// In the long run that is `1 / CYCLE`, or 0.091. But no sheep is fleeing at first, and a million
/// sheep show the difference, so the constant term of the renewal function is kept.
fn outcome(sheep: u32, starts: u64, flees: u64) -> Outcome {
    // Flees do not depend on foraging, so only this notices a forage that is resumed wrongly.
    assert!(
        (starts as f64 / STARTS - 1.0).abs() < 0.01,
        "{starts} starts and resumes, but there should be about {STARTS}",
    );

    let horizon = horizon(sheep);
    let sheep_time = f64::from(sheep) * horizon;
    let head_start = f64::midpoint(CYCLE_VARIANCE / CYCLE.powi(2), 1.0) - CALM / CYCLE;
    Outcome {
        units: starts,
        answer: flees as f64 / sheep_time,
        expected: 1.0 / CYCLE + head_start / horizon,
        standard_error: (CYCLE_VARIANCE / CYCLE.powi(3) / sheep_time).sqrt(),
    }
}

const fn mean(uniform: Range<f64>) -> f64 {
    f64::midpoint(uniform.start, uniform.end)
}

const fn variance(uniform: Range<f64>) -> f64 {
    let width = uniform.end - uniform.start;
    width * width / 12.0
}
