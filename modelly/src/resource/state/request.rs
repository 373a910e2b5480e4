//! What an action asks for.

use std::sync::Arc;
use std::{mem, slice};

use super::{AnyItem, Matcher};
use crate::checkpoint::format::stored_enum;
use crate::support::{AgentKey, AnyId, PartKey, decimal};

/// What an action does with a stock.
#[derive(Clone, Copy, PartialEq)]
pub enum Verb {
    /// Holds it until the action ends.
    Use,
    /// Holds it until it is released.
    Keep,
    /// Consumes it: the contents of a store or container, or the room in one.
    Consume,
}

/// An amount of one stock, as one option of an action asks for it.
#[derive(Clone)]
pub(crate) struct Need {
    pub stock: PartKey,
    pub verb: Verb,
    pub amount: f64,
    /// Picks particular units. Without one, only the amount matters.
    pub matcher: Option<Arc<dyn Matcher>>,
    /// What goes into the room of a store.
    pub item: Option<AnyItem>,
    /// The `UnitSet::stamp` at which no free unit last matched. Only units changed since need testing.
    pub tested: u64,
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
        }
    }
}

/// The sum of a request's needs of one stock.
#[derive(Clone, Copy)]
pub(crate) struct Share {
    pub stock: PartKey,
    pub amount: f64,
    /// Whether any of the needs has no matcher, so that the amount must be checked against what is
    /// free.
    pub is_counted: bool,
    /// How much of the amount is servers that are held only while the action lasts.
    pub used: i64,
    /// While it holds those, the claim's place among the stock's holders.
    pub place: u32,
}

#[derive(Clone, Default)]
enum Shares {
    #[default]
    None,
    One(Share),
    /// The shares are in `Details::shares`.
    Several,
}

/// Everything that an action must have at once.
#[derive(Clone, Default)]
pub struct Request {
    shares: Shares,
    /// Whether its action has begun before, and so has had whatever it keeps, takes or puts.
    pub(crate) is_resumed: bool,
    /// A request that only uses the servers of one stock, as most do, needs no details. It may still
    /// have an empty box, left by an earlier request for reuse.
    pub(crate) details: Option<Box<Details>>,
}

/// What only some requests ask for, and the units and agents that they have been given.
#[derive(Clone, Default)]
pub(crate) struct Details {
    shares: Vec<Share>,
    /// Every need except a `uses` of servers, which its share describes in full.
    pub needs: Vec<Need>,
    has_matcher: bool,
    pub partners: Vec<AnyId>,
    /// The units of pools and teams that it holds for the action.
    pub picks: Vec<(PartKey, u32)>,
    /// The other agents in the action.
    pub joined: Vec<AgentKey>,
}

impl Request {
    /// Adds a use of servers. Once this is inlined, the compiler knows the shape of most requests.
    #[inline(always)]
    pub(crate) fn use_servers(&mut self, stock: PartKey, units: i64) {
        if units != 0 {
            self.add_share(Share {
                stock,
                amount: units as f64,
                is_counted: true,
                used: units,
                place: 0,
            });
        }
    }

    /// Names a stock for `releases`, where the amount is ignored.
    #[inline(always)]
    pub(crate) fn name(&mut self, stock: PartKey) {
        self.use_servers(stock, 1);
    }

    /// Adds any other need.
    pub(crate) fn push(&mut self, need: Need) {
        if need.amount == 0.0 || self.is_resumed && need.verb != Verb::Use {
            return;
        }
        self.add_share(Share {
            stock: need.stock,
            amount: need.amount,
            is_counted: need.matcher.is_none(),
            used: 0,
            place: 0,
        });
        let details = self.details_mut();
        details.has_matcher |= need.matcher.is_some();
        // Most requests have one need, and a vector would otherwise start with room for four.
        if details.needs.capacity() == 0 {
            details.needs.reserve_exact(1);
        }
        details.needs.push(need);
    }

    #[inline(always)]
    fn add_share(&mut self, share: Share) {
        match self.shares {
            Shares::None => self.shares = Shares::One(share),
            _ => self.add_another(share),
        }
    }

    fn add_another(&mut self, share: Share) {
        if let Some(own) = self.share_mut(share.stock) {
            own.amount = decimal::sum(own.amount, share.amount);
            own.used += share.used;
            own.is_counted |= share.is_counted;
            return;
        }
        if let Shares::One(first) = mem::replace(&mut self.shares, Shares::Several) {
            self.details_mut().shares.push(first);
        }
        self.details_mut().shares.push(share);
    }

    #[inline(always)]
    pub(crate) fn details_mut(&mut self) -> &mut Details {
        self.details.get_or_insert_default()
    }

    /// Its share, if it asks for nothing but a use of one stock's servers.
    #[inline(always)]
    pub(super) fn sole_use(&mut self) -> Option<&mut Share> {
        let asks_more = !self.needs().is_empty() || !self.partners().is_empty();
        match &mut self.shares {
            Shares::One(share) if !asks_more => Some(share),
            _ => None,
        }
    }

    /// The shares, one for each stock.
    #[inline(always)]
    pub(crate) fn shares(&self) -> &[Share] {
        match (&self.shares, &self.details) {
            (Shares::One(share), _) => slice::from_ref(share),
            (_, Some(details)) => &details.shares,
            (_, None) => &[],
        }
    }

    #[inline(always)]
    pub(super) fn shares_mut(&mut self) -> &mut [Share] {
        match (&mut self.shares, &mut self.details) {
            (Shares::One(share), _) => slice::from_mut(share),
            (_, Some(details)) => &mut details.shares,
            (_, None) => &mut [],
        }
    }

    #[inline]
    pub(super) fn share_mut(&mut self, stock: PartKey) -> Option<&mut Share> {
        let mut shares = self.shares_mut().iter_mut();
        shares.find(|share| share.stock == stock)
    }

    #[inline(always)]
    pub(crate) fn stocks(&self) -> impl Iterator<Item = PartKey> {
        self.shares().iter().map(|share| share.stock)
    }

    /// The stock and amount of each share that is checked by amount, rather than by a matcher alone.
    #[inline(always)]
    pub(crate) fn amounts(&self) -> impl Iterator<Item = (PartKey, f64)> {
        let counted = self.shares().iter().filter(|share| share.is_counted);
        counted.map(|share| (share.stock, share.amount))
    }

    #[inline(always)]
    pub(crate) fn needs(&self) -> &[Need] {
        self.details.as_ref().map_or(&[], |details| &details.needs)
    }

    #[inline(always)]
    pub(crate) fn partners(&self) -> &[AnyId] {
        let details = self.details.as_ref();
        details.map_or(&[], |details| &details.partners)
    }

    #[inline(always)]
    pub(crate) fn joined(&self) -> &[AgentKey] {
        self.details.as_ref().map_or(&[], |details| &details.joined)
    }

    #[cfg(feature = "checkpoints")]
    pub(super) fn picks(&self) -> &[(PartKey, u32)] {
        self.details.as_ref().map_or(&[], |details| &details.picks)
    }

    /// Whether it asks for particular units or agents.
    #[inline(always)]
    pub(crate) fn is_choosy(&self) -> bool {
        let details = self.details.as_ref();
        details.is_some_and(|details| details.has_matcher || !details.partners.is_empty())
    }

    /// Takes the allocations of this empty request for a new one, which can then be written while the
    /// world is borrowed.
    #[inline(always)]
    pub(crate) fn recycled(&mut self) -> Self {
        Self {
            shares: Shares::None,
            is_resumed: false,
            details: self.details.take(),
        }
    }

    /// Puts back the request that `recycled` gave out. Assigning it whole would call a destructor.
    #[inline(always)]
    pub(crate) fn restore(&mut self, written: Self) {
        self.shares = written.shares;
        if let Some(details) = written.details {
            self.details = Some(details);
        }
    }

    #[inline(always)]
    pub(super) fn clear(&mut self) {
        self.shares = Shares::None;
        if let Some(details) = &mut self.details {
            details.clear();
        }
    }
}

impl Details {
    fn clear(&mut self) {
        self.shares.clear();
        self.needs.clear();
        self.has_matcher = false;
        self.partners.clear();
    }
}

stored_enum! { Verb as StoredVerb { Use, Keep, Consume } }
