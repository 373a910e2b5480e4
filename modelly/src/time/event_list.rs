//! The priority queue of pending events. `list` combines first-in, first-out lanes for the present
//! instant and a timing wheel for the near future. What the wheel refuses goes in a short sorted run if it
//! is due soon, and otherwise in a radix heap (`buckets`).

mod buckets;
mod digits;
mod entry;
mod lanes;
mod list;
mod sorted_run;
mod tuner;
mod wheel;

pub use entry::{Entry, Key, Priority, Rank, Ticket};
pub use list::EventList;
