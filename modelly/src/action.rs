//! Actions: their life from start to end, pre-emption, and the wake that follows.

mod diagram;
mod ending;
mod hooks;
mod interruption;
mod starting;
pub(crate) mod state;
mod successor;
mod wake;

#[cfg(feature = "experiments")]
pub(crate) use diagram::cause;
pub use diagram::state_diagram;
pub use hooks::{Action, ActionProbe, Behaviour, BehaviourProbe, Declared, NoHooks};
pub use starting::Startable;
