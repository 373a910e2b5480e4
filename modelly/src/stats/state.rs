//! Summaries of observations and of values over time, in bounded memory. Nothing here knows of agents.

mod accumulator;
mod moment_tree;
mod moments;
mod series;
mod sketch;
mod sparse;
#[cfg(feature = "checkpoints")]
mod stored;
mod summary;
mod weights;

pub(crate) use accumulator::Accumulator;
#[cfg(feature = "experiments")]
pub(crate) use moments::Moments;
pub(crate) use series::{Periods, Series, Stepwise};
pub use summary::Summary;
