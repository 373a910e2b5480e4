//! Actions: their life from start to end, pre-emption, and the wake that follows.

mod hooks;
mod interruption;
mod lifecycle;
mod wake;

pub use hooks::{Action, ActionProbe, Behaviour, BehaviourProbe, Declared, NoHooks};
pub use lifecycle::{Incoming, Startable};
