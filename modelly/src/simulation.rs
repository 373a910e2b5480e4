//! The run loop, and the dispatch from an entry of the event list to the rule that handles it.

mod checks;
mod event_loop;
mod fork;
mod hosts;
mod instant;
mod outcome;
mod run;
mod runs;

pub use fork::Forkable;
pub use hosts::Hosts;
pub use outcome::{Ending, Outcome, Upcoming};
pub use run::Simulation;
#[cfg(feature = "experiments")]
pub(crate) use runs::{Observer, run_methods};
