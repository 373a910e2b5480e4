//! The event list and the ways to say when something happens. Nothing here knows of agents.

mod buckets;
mod digits;
mod entry;
mod event_list;
mod lanes;
mod recurrence;
mod run;
#[cfg(feature = "checkpoints")]
mod stored;
mod when;

pub use entry::{Entry, Key, Priority, Rank, Ticket};
pub use event_list::EventList;
pub use recurrence::{Every, at_times, every, poisson};
pub(crate) use recurrence::{Firing, Origin, Recurrence};

pub(crate) use when::Moment;
pub use when::{When, after, at};
