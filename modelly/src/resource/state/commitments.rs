//! What the ledger records of an agent, apart from its current claim.

use std::collections::BTreeMap;

use super::{AnyItem, ClaimId, Order};
use crate::support::{AgentName, AnyId, PartKey};

/// What binds one agent to stocks and to other agents, beyond its own claim. Most have none.
#[derive(Clone, Default)]
pub(crate) struct Commitments {
    /// What it keeps across actions: the stock, the amount, and the unit if it is a pool's.
    pub kept: Vec<(PartKey, f64, Option<u32>)>,
    /// What it was last granted by each store, pool and team.
    pub receipts: Vec<(PartKey, Receipt)>,
    /// Its place in each of its teams.
    pub teams: Vec<(PartKey, u32)>,
    /// The claims that name it as a partner.
    pub awaited_by: BTreeMap<Order, ClaimId>,
    /// How many of those may pre-empt it.
    pub preempting: usize,
    /// Whether other agents may draw it into their actions now.
    pub available: bool,
    /// The claim of the other agent's action that it has joined.
    pub joined: Option<ClaimId>,
    /// The claim of the joint action that it leads.
    pub leads: Option<ClaimId>,
    /// The kind of the action that it was called away from, whose successor is yet to follow.
    pub called_from: Option<u16>,
    /// Who broke up its last joint action.
    pub left: Option<AgentName>,
}

impl Commitments {
    /// Whether any claim that names the agent might get it now.
    pub fn is_sought(&self) -> bool {
        self.available && !self.awaited_by.is_empty() || self.preempting > 0
    }
}

/// One thing that a grant handed over, recorded so that the handle's `granted` can show it.
#[derive(Clone)]
pub(crate) enum Receipt {
    Item(AnyItem),
    Unit(u32),
    Member(AnyId),
}
