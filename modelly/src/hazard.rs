//! The machinery of `rate:` events: one clock for all of them, and a pool of hosts for each.
//!
//! Together these are Gillespie's direct method, with thinning inside a pool.

mod clock;
mod pool;
#[cfg(feature = "checkpoints")]
mod stored;
mod table;

pub(crate) use clock::Clock;
pub(crate) use pool::{Place, Pool};

pub use table::{Rate, RateTable, ScaledTable};
