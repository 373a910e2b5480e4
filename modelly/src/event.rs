//! Events that a model schedules, once or repeatedly, and the handles that control them.
//!
//! A scheduled event has two halves. Its *booking* and its payload, a typed event or a closure, are in
//! the `Agenda` of its host's type (`state`). The event list holds only an entry with the agenda index.
//! Conditional events are in `condition`.
//!
//! # Invariants
//!
//! - A booking has at most one live entry in the event list, and holds that entry's ticket.
//! - Agenda indices are reused but serial numbers are not, so a handle never reaches another event.
//! - An event belongs to its host, and is cancelled when the host is removed.
//! - A recurring schedule queues its next firing only after the present one has returned.
//!
//! # One event
//!
//! 1. `Live::schedule` (`scheduling.rs`) calls `Timetable::book`, which works out the first time.
//! 2. `enter` takes a serial number from the `CancelLog`, queues an entry, and stores the booking.
//! 3. When the run loop pops the entry, `fire_scheduled` (`firing.rs`) takes the payload out of the
//!    agenda and runs it. A one-off booking is removed first.
//! 4. For a recurring schedule, the payload is put back, and `requeue` queues the next firing.
//!
//! To cancel, a handle (`handle.rs`) reaches `unbook` (`firing.rs`), which removes the booking and marks
//! it in the cancel log. The entry stays in the event list, and is skipped when it is popped.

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
