//! Conditional events, which arm and disarm themselves as what they read changes.

mod arming;
mod evaluation;
mod queries;
mod rates;
mod review;
mod staleness;
pub(crate) mod state;

pub use queries::{Conditional, Timed};
