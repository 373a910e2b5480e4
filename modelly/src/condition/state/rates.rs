//! The machinery of `rate:` events: one clock for all of them, and a pool of hosts for each.
//!
//! Together these are Gillespie's direct method, with thinning inside a pool.

mod bins;
mod sampler;
#[cfg(feature = "checkpoints")]
mod stored;

pub(crate) use bins::{BinPlace, RateBins};
pub(crate) use sampler::RateSampler;
