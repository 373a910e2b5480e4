use std::num::NonZeroU64;
use std::sync::Arc;

use super::queue::Class;
use super::{Item, Matcher};
use crate::table::PartKey;

/// An agent that exists, of any type.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "checkpoints", derive(serde::Serialize, serde::Deserialize))]
pub struct Party {
    pub(crate) kind: u16,
    pub(crate) slot: u32,
}

/// An id without its type. The agent may have been removed.
#[derive(Clone, Copy)]
#[cfg_attr(feature = "checkpoints", derive(serde::Serialize, serde::Deserialize))]
pub struct Person {
    pub(crate) party: Party,
    pub(crate) number: NonZeroU64,
}

/// What an action does with a stock.
#[derive(Clone, Copy, PartialEq)]
#[cfg_attr(feature = "checkpoints", derive(serde::Serialize, serde::Deserialize))]
pub enum Verb {
    /// Holds it until the action ends.
    Use,
    /// Holds it until it is released.
    Keep,
    /// Consumes it: the contents of a store or container, or the room in one.
    Consume,
}

/// So much of one stock.
#[derive(Clone)]
pub(crate) struct Need {
    pub stock: PartKey,
    pub verb: Verb,
    pub amount: f64,
    /// With one, units are picked by it, and the claim blocks nobody.
    pub matcher: Option<Arc<dyn Matcher>>,
    /// What goes into the room of a store.
    pub item: Option<Item>,
    /// No unit that has not changed since this stamp matches.
    pub tested: u64,
    /// The claim's place among the stock's holders.
    pub place: usize,
    /// If this is the request's first need of its stock: the amount over all of them, and whether
    /// any units will do for one of them.
    pub total: Option<(f64, bool)>,
}

impl Need {
    #[inline]
    pub fn new(stock: PartKey, verb: Verb, amount: f64) -> Self {
        Self {
            stock,
            verb,
            amount,
            matcher: None,
            item: None,
            tested: 0,
            place: 0,
            total: None,
        }
    }

    /// Whether a grant makes the claim one of the stock's holders.
    #[inline]
    pub fn is_held(&self) -> bool {
        self.verb == Verb::Use && self.matcher.is_none()
    }
}

/// Everything that an action must have at once.
#[derive(Clone, Default)]
pub struct Request {
    pub(crate) needs: Vec<Need>,
    pub(crate) partners: Vec<Person>,
    has_matcher: bool,
}

impl Request {
    #[inline]
    pub(crate) fn push(&mut self, need: Need) {
        // Most requests have one need, and a vector would otherwise start with room for four.
        if self.needs.capacity() == 0 {
            self.needs.reserve_exact(1);
        }
        self.needs.push(need);
    }

    /// Works out what the methods below give, once the needs are all there.
    #[inline]
    pub(crate) fn add_up(&mut self) {
        self.has_matcher = false;
        for index in 0..self.needs.len() {
            let need = &self.needs[index];
            let (stock, amount, is_counted) = (need.stock, need.amount, need.matcher.is_none());
            self.has_matcher |= !is_counted;
            if let Some(first) = self.needs.iter_mut().find(|need| need.stock == stock) {
                let (sum, any_counted) = first.total.unwrap_or_default();
                first.total = Some((sum + amount, any_counted || is_counted));
            }
        }
    }

    /// Each stock once.
    #[inline]
    pub(crate) fn stocks(&self) -> impl Iterator<Item = PartKey> {
        self.totals().map(|(stock, _)| stock)
    }

    /// Each stock, with the amount over all needs.
    #[inline]
    pub(crate) fn totals(&self) -> impl Iterator<Item = (PartKey, f64)> {
        self.needs
            .iter()
            .filter_map(|need| Some((need.stock, need.total?.0)))
    }

    /// The totals of the stocks from which any units will do.
    #[inline]
    pub(crate) fn amounts(&self) -> impl Iterator<Item = (PartKey, f64)> {
        self.needs.iter().filter_map(|need| match need.total {
            Some((amount, true)) => Some((need.stock, amount)),
            _ => None,
        })
    }

    /// Whether it asks for particular units or agents.
    #[inline]
    pub(crate) fn is_choosy(&self) -> bool {
        self.has_matcher || !self.partners.is_empty()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct ClaimId(pub(super) u32);

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Stage {
    /// The place is free for another claim.
    #[default]
    Closed,
    /// Counted as waiting, but not yet looked at.
    New,
    /// Its condition is false, so it is in no line.
    Parked,
    /// In line, in the entries that bear this stamp.
    Queued(u64),
    /// It has what it asked for. The stamp orders grants.
    Granted(u64),
}

/// One action's request, from when it is made until the action ends.
#[derive(Clone, Default)]
#[expect(clippy::struct_excessive_bools, reason = "they are independent")]
pub(crate) struct Claim {
    pub request: Request,
    pub party: Party,
    pub stage: Stage,
    pub priority: f64,
    pub interruptible: bool,
    pub preempts: bool,
    pub has_condition: bool,
    /// Whether a victim has just made way for it, so that what was freed is its own.
    pub has_evicted: bool,
    /// Whether it is taking up a place that it had before, which no queue limit denies it.
    pub is_returning: bool,
    /// Its place in the order of arrival.
    pub serial: u64,
    pub since: f64,
    /// When its patience ends.
    pub deadline: f64,
    pub(super) class: Class,
    /// The units of pools and teams that it holds for the action.
    pub picks: Vec<(PartKey, u32)>,
    /// The other agents in the action.
    pub joined: Vec<Party>,
}

impl Claim {
    /// Its place in the order of grants.
    pub fn started(&self) -> u64 {
        match self.stage {
            Stage::Granted(stamp) => stamp,
            _ => 0,
        }
    }

    #[inline]
    pub fn is_waiting(&self) -> bool {
        matches!(self.stage, Stage::New | Stage::Parked | Stage::Queued(_))
    }
}

/// The claims of one simulation. A closed one keeps its vectors for the next.
#[derive(Clone, Default)]
pub(crate) struct Claims {
    all: Vec<Claim>,
    free: Vec<ClaimId>,
}

impl Claims {
    #[inline]
    pub fn vacancy(&mut self) -> ClaimId {
        self.free.pop().unwrap_or_else(|| {
            let id = u32::try_from(self.all.len()).expect("fewer than 2^32 agents wait");
            self.all.push(Claim::default());
            ClaimId(id)
        })
    }

    #[inline]
    pub fn recycle(&mut self, id: ClaimId) {
        let claim = &mut self[id];
        claim.stage = Stage::Closed;
        claim.request.needs.clear();
        claim.request.partners.clear();
        self.free.push(id);
    }

    pub fn open(&self) -> usize {
        self.all.len() - self.free.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = (ClaimId, &Claim)> {
        let all = (0..).map(ClaimId).zip(&self.all);
        all.filter(|(_, claim)| claim.stage != Stage::Closed)
    }
}

impl std::ops::Index<ClaimId> for Claims {
    type Output = Claim;

    #[inline]
    fn index(&self, id: ClaimId) -> &Claim {
        &self.all[id.0 as usize]
    }
}

impl std::ops::IndexMut<ClaimId> for Claims {
    #[inline]
    fn index_mut(&mut self, id: ClaimId) -> &mut Claim {
        &mut self.all[id.0 as usize]
    }
}
