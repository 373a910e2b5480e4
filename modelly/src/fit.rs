//! Fitting distributions to observations, censored ones too, by maximum likelihood.
//!
//! 1. `observation` checks the data and merges ties.
//! 2. For each `candidate`, `axis` puts the data on the scale where the family has a location and a
//!    spread, `likelihood` scores a trial of those two, and `climb` finds the best.
//! 3. `staircase` estimates the distribution function with no family at all, to measure each fit against.
//! 4. `ranking` orders the fits and prints them.

mod axis;
mod candidate;
mod climb;
mod likelihood;
mod observation;
mod ranking;
mod staircase;

pub use observation::{FitError, Observation};
pub use ranking::{Fit, Fits, fit};
