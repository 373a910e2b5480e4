//! Sampling `rate:` events by Gillespie's direct method. One `RateSampler` draws the time and the type
//! of the next event, and that type's `RateBins` pick its host by composition-rejection sampling.

mod bins;
mod sampler;
#[cfg(feature = "checkpoints")]
mod stored;

pub(crate) use bins::{BinPlace, RateBins};
pub(crate) use sampler::RateSampler;
