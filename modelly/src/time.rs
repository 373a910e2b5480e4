//! The event list and the ways to say when something happens. Nothing here knows of agents.

mod event_list;
mod rate_table;
mod recurrence;
#[cfg(feature = "checkpoints")]
mod stored;
mod when;

pub use event_list::{Entry, EventList, Key, Priority, Rank, Ticket};
pub use rate_table::{Rate, RateTable, ScaledTable};
pub use recurrence::{Every, at_times, every, poisson};
pub(crate) use recurrence::{Firing, Origin, Recurrence};
pub(crate) use when::Moment;
pub use when::{When, after, at};
