//! What the ledger records of an agent, apart from its current claim.

use std::collections::BTreeMap;

use super::Loan;
use super::{AnyItem, ClaimId, Order};
use crate::support::AgentKey;
use crate::support::{AgentName, AnyId, PartKey};

/// What binds one agent to stocks and to other agents, beyond its own claim. Most have none.
#[derive(Clone, Default)]
pub(crate) struct Commitments {
    pub loans: Vec<Loan>,
    /// The loans that were taken from it, and that its next action is to ask for again.
    pub owed: Vec<Loan>,
    /// Whether the action that is being interrupted is to go first when it queues again.
    pub is_handing_back: bool,
    /// Its place among the busy members of its teams, if the model ever pre-empts.
    pub rank: Option<(Order, u64)>,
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

/// The commitments of every agent, by kind and slot.
#[derive(Clone, Default)]
pub(super) struct CommitmentTable {
    rows: Vec<Vec<Option<Box<Commitments>>>>,
    /// Those of removed agents, emptied, so that a new agent allocates nothing.
    #[expect(clippy::vec_box, reason = "the boxes are what is reused")]
    spare: Vec<Box<Commitments>>,
}

impl CommitmentTable {
    #[inline]
    pub fn get(&self, agent: AgentKey) -> Option<&Commitments> {
        self.rows
            .get(usize::from(agent.kind))?
            .get(agent.slot as usize)?
            .as_deref()
    }

    #[inline]
    fn place(&mut self, agent: AgentKey) -> Option<&mut Option<Box<Commitments>>> {
        self.rows
            .get_mut(usize::from(agent.kind))?
            .get_mut(agent.slot as usize)
    }

    #[inline]
    pub fn get_mut(&mut self, agent: AgentKey) -> Option<&mut Commitments> {
        self.place(agent)?.as_deref_mut()
    }

    /// An agent's commitments, which are empty if it had none.
    #[inline]
    pub fn entry(&mut self, agent: AgentKey) -> &mut Commitments {
        if self.get(agent).is_none() {
            self.add(agent);
        }
        self.get_mut(agent).expect("they were just added")
    }

    #[inline(never)]
    fn add(&mut self, agent: AgentKey) {
        let (kind, slot) = (usize::from(agent.kind), agent.slot as usize);
        self.rows
            .resize_with(self.rows.len().max(kind + 1), Vec::new);
        let row = &mut self.rows[kind];
        row.resize_with(row.len().max(slot + 1), || None);
        row[slot] = Some(self.spare.pop().unwrap_or_default());
    }

    pub fn remove(&mut self, agent: AgentKey) {
        let Some(mut old) = self.place(agent).and_then(Option::take) else {
            return;
        };
        old.receipts.clear();
        *old = Commitments {
            loans: std::mem::take(&mut old.loans),
            receipts: std::mem::take(&mut old.receipts),
            ..Commitments::default()
        };
        self.spare.push(old);
    }

    /// How many agents there is room for.
    pub fn places(&self) -> usize {
        self.rows.iter().map(Vec::len).sum()
    }

    /// In order of kind and slot.
    pub fn iter(&self) -> impl Iterator<Item = (AgentKey, &Commitments)> {
        (0..).zip(&self.rows).flat_map(|(kind, row)| {
            let slots = (0..).zip(row);
            slots.filter_map(move |(slot, own)| Some((AgentKey { kind, slot }, own.as_deref()?)))
        })
    }
}
