//! Conditional events, which arm and disarm themselves as the state that they read changes.
//!
//! A *host* is an agent or the model, and has one *instance* of each conditional event of its type. To
//! *review* an instance is to evaluate its `when` and `rate` again, and arm or disarm it to match.
//! `state` holds the data, and the other files add methods to `Live` and `World`.
//!
//! # Invariants
//!
//! - Conditions are not polled. Each evaluation records what it read (`evaluation.rs`), and a change
//!   has its readers reviewed before the next event. `staleness.rs` catches reads that escaped this.
//! - A review of an instance whose reads have not changed does nothing. So some reads are followed only by
//!   type of event: a host's close neighbours, and watched fields that have never changed.
//! - Evaluating a condition changes nothing that a condition can read, so one pass of reviews is enough.
//! - An armed `after:` event has one entry in the event list, unless its delay is infinite. A `rate:`
//!   event with no clock has none: an agent is in its rate bins exactly while it is armed at a positive rate.
//!
//! # One `rate:` event on an agent
//!
//! 1. A hook writes to the agent. `Live::deref_mut` (`world/live.rs`) calls `touch`, which lists the
//!    agent in `World::changed`.
//! 2. After that event, the run loop calls `review_conditions` (`review.rs`). This reaches `review_host`
//!    through `Dispatch` (`simulation/hosts.rs`), which turns the agent's kind back into its type.
//! 3. `review_instance` (`arming.rs`) evaluates `when` and `rate` inside `track` (`evaluation.rs`).
//! 4. The condition holds, so `set_rate` (`rates.rs`) puts the agent in the event's `RateBins`, and
//!    `update_total_rate` gives their total to the `RateSampler`. The event is now armed.
//! 5. `fire_next` (`simulation/event_loop.rs`) gets a candidate time from `RateSampler::next`. If no
//!    entry of the event list is due by then, `RateSampler::take` draws which type of event it is.
//! 6. `fire_rate` (`simulation/hosts.rs`) calls `pick_host` (`rates.rs`), and `RateBins::pick` proposes
//!    an agent. If it is rejected, nothing fires and step 5 is repeated.
//! 7. Otherwise the clock advances, and `fire_condition` (`arming.rs`) runs the event's `then`. Its
//!    `repeat` decides whether it stays armed, waits for the condition to turn false, or is detached.
//!
//! An `after:` event differs from step 4 on: `draw_occurrence` (`arming.rs`) queues an entry, and the
//! run loop calls `fire_condition` when it pops that entry. So does a `rate:` event on a host with its own
//! streams (`clocks.rs`). For a rate that varies smoothly, step 3 gives a ceiling, and step 6 may then reject
//! the candidate (`thinning.rs`).

mod arming;
mod clocks;
mod evaluation;
mod queries;
mod rates;
mod reactions;
mod review;
mod staleness;
pub(crate) mod state;
mod thinning;
mod transitions;

pub use queries::{Conditional, Timed};
pub use transitions::{Destinations, count_of, is_in};
