use crate::error::AgentName;
use crate::time::Priority;

/// How a run went.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Outcome {
    pub ending: Ending,
    /// How many events ran, wakes included.
    pub events: u64,
    /// How many agents are idle with nothing pending because their last wake was dropped: an action
    /// ended in the same instant as the `on_idle` that started it.
    pub stalled: usize,
    pub first_stalled: Option<AgentName>,
}

/// Why a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ending {
    /// The end time was reached, with events still to come.
    TimeReached,
    /// No event is left.
    Exhausted,
    /// A hook called [`stop`](crate::Context::stop).
    Stopped,
}

/// An event that is yet to run. See [`Simulation::upcoming`](crate::Simulation::upcoming).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Upcoming {
    pub time: f64,
    pub priority: Priority,
    /// Whose it is; none for the model's.
    pub agent: Option<AgentName>,
    /// The name of the event or of the action that completes, or `on_idle`, or `closure`.
    pub name: &'static str,
}
