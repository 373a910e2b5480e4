use std::fmt;

use crate::declare::Model;
use crate::resource::state::{AgentKey, Claim, Stage};
use crate::support::AgentName;
use crate::time::Priority;
use crate::world::{Due, Target, World};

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
    pub waiting: Vec<Waiter>,
}

/// An agent that waits. See [`Outcome::waiting`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Waiter {
    /// Who waits.
    pub agent: AgentName,
    /// The name of the action that waits.
    pub action: &'static str,
    /// The resources and partners that the action needs, by name, and `its condition` if that is false.
    pub needs: Vec<String>,
}

impl fmt::Display for Waiter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} waits in `{}` for {}",
            self.agent,
            self.action,
            self.needs.join(", ")
        )
    }
}

impl Outcome {
    pub(super) fn new<M: Model>(world: &World<M>, ending: Ending, events: u64) -> Self {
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
                waiters(world)
            } else {
                Vec::new()
            },
        }
    }
}

/// The name of an agent, and of its action.
pub(super) fn describe<M: Model>(
    world: &World<M>,
    AgentKey { kind, slot }: AgentKey,
) -> (Option<AgentName>, &'static str) {
    let target = Target {
        index: slot,
        kind,
        due: Due::Completion,
    };
    M::with_host(kind, |host| host.describe(world, target))
}

fn waiters<M: Model>(world: &World<M>) -> Vec<Waiter> {
    let ledger = &world.parts.ledger;
    let waiter = |claim: &Claim| {
        let (agent, action) = describe(world, claim.party);
        let stocks = claim
            .request
            .stocks()
            .map(|stock| ledger.stocks.name(stock).to_owned());
        let partners = claim
            .request
            .partners()
            .iter()
            .filter_map(|partner| Some(describe(world, partner.party).0?.to_string()));
        let condition = (claim.stage == Stage::Parked).then(|| "its condition".to_owned());
        let needs = stocks.chain(partners).chain(condition).collect();
        Some(Waiter {
            agent: agent?,
            action,
            needs,
        })
    };
    let mut claims: Vec<_> = ledger
        .claims
        .iter()
        .map(|(_, claim)| claim)
        .filter(|claim| claim.is_waiting())
        .collect();
    claims.sort_unstable_by_key(|claim| claim.serial);
    claims.into_iter().filter_map(waiter).collect()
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
