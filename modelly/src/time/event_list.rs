//! The priority queue of pending events. `list` combines first-in, first-out lanes for the present
//! instant, a short sorted run for what is due soon, and a radix heap (`buckets`) for the rest.

mod buckets;
mod digits;
mod entry;
mod lanes;
mod list;
mod sorted_run;

pub use entry::{Entry, Key, Priority, Rank, Ticket};
pub use list::EventList;
