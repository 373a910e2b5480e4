//! The optional log of what happened to each agent. `state` has the log and its filter, and `logging`
//! has the methods that the rules call to write to it. `event_log` turns the same calls into a row for
//! each attempt at an action.

#[cfg(feature = "experiments")]
mod event_log;
mod logging;
pub(crate) mod state;
