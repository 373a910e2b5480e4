//! `Simulation` and its run loop, and the dispatch from an event to the rule that handles it.
//!
//! `run.rs` has the type, `runs.rs` the methods that run it, and `event_loop.rs` the loop. `hosts.rs`
//! implements `Dispatch` for each type of host. `instant.rs` and `checks.rs` catch runs that have gone
//! wrong, `outcome.rs` has what a run returns, and `fork.rs` copies a simulation. `monitors.rs` and
//! `background.rs` have what recurs without keeping a run going.
//!
//! # Invariants
//!
//! - Events run one at a time, in order of time, priority and scheduling. A `rate:` event comes after
//!   every entry of the event list at its time.
//! - Before the next event fires, the ledger has no jobs and every changed condition has been reviewed.
//! - An error or a stop ends the run only once the current event is over.
//! - Splitting a run into several calls or steps changes no result.
//!
//! # One event
//!
//! 1. `run_observed` (`runs.rs`) calls `advance` (`event_loop.rs`) to run up to the next pause or the
//!    end.
//! 2. `fire_next` asks the rate sampler for a candidate time, and pops the event list's first entry
//!    unless the candidate is earlier.
//! 3. An entry goes to `Dispatch::fire` (`hosts.rs`), which skips it if it was cancelled. A candidate
//!    goes to `fire_rate`, which may reject it. Otherwise each advances the clock and calls the
//!    feature's rule.
//! 4. If the event did not set `World::alert`, `advance` only has to call `review_conditions`.
//! 5. If it did, `finish_event` alternates the ledger's jobs with reviews until neither has work left. It then
//!    frees the slots of removed agents, and returns any error or request to stop.

mod background;
mod checks;
mod event_loop;
mod fork;
mod hosts;
mod instant;
mod monitors;
mod outcome;
mod run;
mod runs;

pub use fork::Forkable;
pub use hosts::Hosts;
pub use outcome::{Ending, Outcome, Upcoming};
pub use run::Simulation;
#[cfg(feature = "experiments")]
pub(crate) use runs::{Observer, run_methods};
