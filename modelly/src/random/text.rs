//! Distributions as text, such as `lognormal(mean=36, sd=24).truncated(max=240)`.
//!
//! `scanner` knows the punctuation and the numbers, `calls` the names of functions and their arguments,
//! and `reading` puts them together. `printing` writes the one spelling that reads back exactly.

mod calls;
mod printing;
mod reading;
mod scanner;
#[cfg(any(feature = "csv", feature = "checkpoints"))]
mod serialising;

pub use reading::ParseDistributionError;
#[cfg(feature = "experiments")]
pub(crate) use scanner::check_commas;
#[cfg(feature = "csv")]
pub(crate) use serialising::NUMBER_OR_TEXT;
