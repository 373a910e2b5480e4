//! Random streams (`stream`), and the distributions, delays and choices that are drawn from them.
//!
//! A stream is seeded from the simulation's seed and its own name, so an extra draw from one stream
//! leaves the others unchanged. Draws use `libm`, so that they do not depend on the platform's maths.

mod choice;
mod delay;
mod distribution;
mod empirical;
mod parameter;
#[cfg(feature = "checkpoints")]
mod stored;
mod stream;
mod ziggurat;

pub use choice::RandomOne;
pub(crate) use choice::{below, chance, choose, shuffle};
pub use delay::{Delay, FromRand, Number, Sampled, from_rand};
pub use distribution::{
    Distribution, constant, exponential_mean, exponential_rate, gamma, lognormal, normal,
    triangular, uniform, weibull,
};
pub use empirical::{Empirical, empirical, weighted};
pub use parameter::BadParameter;
pub(crate) use parameter::{Check, is_amount};
pub(crate) use stream::Streams;
pub use stream::{Rng, Stream};
pub(crate) use ziggurat::unit_exponential;
