//! TODO

mod activity;
mod reaches;
mod record;
#[cfg(feature = "checkpoints")]
mod stored;
mod suspended;

pub use activity::Incoming;
pub(crate) use activity::{Activity, EarlyEnd, Seniority, Task, Wake};
pub(crate) use reaches::{Reach, reaches};
pub use record::{ActionRecord, ActionRef, ActionState, Ended, Failure, Interrupted, Record};
pub(crate) use suspended::{Suspended, Suspensions};
