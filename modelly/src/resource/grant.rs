//! Decides who gets what, by carrying out the ledger's jobs after each event. It does not know an
//! agent's type, so it reaches agents only through `Dispatch`, mostly by sending them a `Directive`.
//!
//! - `serving.rs` runs each job, and makes the grants and evictions. Start at `World::work`.
//! - `assessment.rs` tells whether there is enough for a claim, or would be after pre-emption.
//! - `precedence.rs` tells whether a claim must give way to one ahead of it.
//! - `matching.rs` picks particular units of pools, teams and stores.
//! - `joint.rs` gathers the participants of a joint action, and frees them afterwards.
//! - `eviction.rs` takes units from their holders.
//! - `shifts.rs` changes capacities on a timetable, and `timers.rs` sends batches off and breaks machines down.

mod assessment;
mod eviction;
mod joint;
mod matching;
mod precedence;
mod serving;
mod shifts;
mod timers;
