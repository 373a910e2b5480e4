//! Actions, from their start to their end, and what follows: a successor, a resumption or a wake.
//!
//! `state` records what each agent is doing, and `hooks.rs` has the traits that a model implements. The
//! rules are in `starting.rs`, `ending.rs`, `interruption.rs`, `successor.rs` and `wake.rs`, and
//! `pathway.rs` goes from step to step. `diagram.rs` draws the declared successors. Waiting for resources belongs to `resource`.
//!
//! # Invariants
//!
//! - An agent has at most one current action, and at most one pending wake.
//! - An action's data is moved out while its own hook runs, so that the hook can borrow both it and the
//!   agent. `Task` says where the data is.
//! - An error in `start` leaves the agent's current action as it was.
//! - An ending asked for inside `on_wait`, `on_start` or `on_resume` takes effect when the hook returns.
//! - Every ending calls `vacate` before its hook, so the hook finds the agent idle and may start another
//!   action. Removal is the exception: it drops the action and runs none of its hooks.
//!
//! # One action
//!
//! 1. `start` (`starting.rs`) calls `prepare`, which checks `requires` and evaluates the priority. An
//!    action that needs something goes to `submit` (`resource/claiming.rs`), and reaches `begin` at its
//!    grant.
//! 2. `begin` runs `on_start`, and queues the completion event.
//! 3. That event calls `fire_completion` (`ending.rs`). `complete` checks `completes_if`, and `conclude`
//!    calls `vacate` and then `on_complete`.
//! 4. `go_on` (`successor.rs`) starts the declared successor, unless the hook has started something.
//! 5. If the agent has a `Behaviour`, `vacate` asked for a wake. Later in the same instant, `fire_wake`
//!    (`wake.rs`) calls `on_idle` if the agent is still idle.
//!
//! # One interruption
//!
//! 1. `end_early` (`ending.rs`) cancels the completion event and banks the progress made.
//! 2. `interrupt` (`interruption.rs`) calls `vacate`, pushes the action on the agent's stack of
//!    suspended actions, and runs `on_interrupt`. The `EarlyEnd` decides whether `if_interrupted`
//!    follows.
//! 3. `resume` pops the action and passes it to `start`, for the time that it has left.

mod diagram;
mod ending;
mod hooks;
mod interruption;
mod pathway;
mod starting;
pub(crate) mod state;
mod successor;
mod wake;

#[cfg(feature = "experiments")]
pub(crate) use diagram::cause;
pub use diagram::state_diagram;
pub use hooks::{Action, ActionProbe, Behaviour, BehaviourProbe, Declared, NoHooks};
pub use pathway::{Branch, Detour, Pathway};
pub use starting::Startable;
pub use successor::Follows;
