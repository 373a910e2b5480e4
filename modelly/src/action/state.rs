//! What each agent is doing, as data. Nothing here runs a hook.
//!
//! An action is held in two parts. Its `Record` (state, priority and timing) is `Copy` and has the same
//! type for every action. Its data is the model's own struct, within the agent's enum of actions.
//!
//! - `activity.rs` has each agent's current action and wake.
//! - `record.rs` has `Record`, and the public views of it.
//! - `suspended.rs` has the stacks of interrupted actions that may be resumed.
//! - `flowchart.rs` works out where each action's declared successors can lead.
//! - `flow.rs` has what passes between the runtime and the code of a pathway.

mod activity;
mod flow;
mod flowchart;
mod record;
#[cfg(feature = "checkpoints")]
mod stored;
mod suspended;

pub use activity::Incoming;
pub(crate) use activity::{Activity, EarlyEnd, Seniority, Sequel, Task, Wake};
pub use flow::{Conclusion, Exit, Flow, StepOutcome};
pub(crate) use flowchart::{Flowchart, Reach, Stop};
pub use record::{ActionRecord, ActionRef, ActionState, Ended, Failure, Interrupted, Record};
pub(crate) use suspended::{Standing, Suspended, Suspensions};
