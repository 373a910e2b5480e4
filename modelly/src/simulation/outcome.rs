//! What a run returns, and the description of a pending event.

use crate::declare::Model;
use crate::resource::{Waiter, waiters};
use crate::support::AgentName;
use crate::time::Priority;
use crate::world::World;

/// How a run went.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Outcome {
    /// Why the run ended.
    pub ending: Ending,
    /// How many events ran, wakes included.
    pub events: u64,
    /// How many times since the simulation began a dropped wake has left an agent idle: an action
    /// that needs nothing and has a fixed duration ended in an instant in which `on_idle` had already
    /// run. Nothing that the agent does later lowers it.
    pub stalled: u64,
    /// The first agent to which that happened.
    pub first_stalled: Option<AgentName>,
    /// If no event is left, the agents that are still waiting, and so will for ever, the earliest first.
    /// If more than 100 wait, only `run` lists them all, and a run to a time has the first in each queue.
    pub waiting: Vec<Waiter>,
}

impl Outcome {
    pub(super) fn new<M: Model>(
        world: &World<M>,
        ending: Ending,
        events: u64,
        may_go_on: bool,
    ) -> Self {
        let first_stalled = world.first_stall.map(|(kind, number)| AgentName {
            kind: M::with_host(kind, |host| host.pathways().agent),
            number,
        });
        Self {
            ending,
            events,
            stalled: world.stalls,
            first_stalled,
            waiting: if ending == Ending::Exhausted {
                waiters(world, may_go_on)
            } else {
                Vec::new()
            },
        }
    }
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
    /// When it is due.
    pub time: f64,
    /// Its place among the events of that time.
    pub priority: Priority,
    /// Whose it is; none for the model's.
    pub agent: Option<AgentName>,
    /// The name of the event or of the action that completes, or `on_idle`, `closure` or `shift`.
    pub name: &'static str,
}
