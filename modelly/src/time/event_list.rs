//! TODO

mod buckets;
mod digits;
mod entry;
mod lanes;
mod list;
mod sorted_run;

pub use entry::{Entry, Key, Priority, Rank, Ticket};
pub use list::EventList;
