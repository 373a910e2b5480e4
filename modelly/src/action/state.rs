//! TODO

mod activity;
mod record;
mod routes;
#[cfg(feature = "checkpoints")]
mod stored;
mod suspended;

pub use activity::Incoming;
pub(crate) use activity::{Activity, Deferred, Seniority, Task, Wake};
pub use record::{ActionRecord, ActionRef, ActionState, Ended, Failure, Interrupted, Record};
pub(crate) use routes::{Route, routes};
pub(crate) use suspended::{Suspended, Suspensions};
