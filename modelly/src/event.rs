//! Events that a model schedules, once or again and again, and the handles that steer them.

mod arrivals;
mod firing;
mod handle;
mod scheduling;
pub(crate) mod state;
#[cfg(feature = "checkpoints")]
mod stored;

pub use firing::Event;
pub use handle::{EventHandle, EventStatus, ScheduleHandle};
pub use scheduling::Timetable;
