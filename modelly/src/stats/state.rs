//! Summaries of observations and of values over time, in bounded memory. Nothing here knows of agents.

mod accumulator;
mod series;
mod sketch;
mod sparse;
#[cfg(feature = "checkpoints")]
mod stored;
mod summary;

pub(crate) use accumulator::Accumulator;
pub(crate) use series::{Periods, Series, Stepwise};
#[cfg(feature = "experiments")]
pub(crate) use summary::Moments;
pub use summary::Summary;
