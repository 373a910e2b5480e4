//! The optional log of what happened to each agent. `state` has the log and its filter, and `logging`
//! has the methods that the rules call to write to it.

mod logging;
pub(crate) mod state;
