//! Conditional events, which arm and disarm themselves as what they read changes.

mod queries;
mod review;

pub use queries::{Conditional, Timed};
