//! Finding agents that each wait for units that the others keep.
//!
//! The method is graph reduction. Whoever could be served once everything else has been given back is
//! struck off, and is taken to give back what it keeps in turn. Those who remain are in deadlock.

use std::collections::{BTreeMap, BTreeSet};

use super::{Claim, ClaimId, Ledger, StockKind, UnitContent};
use crate::support::PartKey;

#[derive(Clone, Default)]
pub(crate) struct DeadlockWatch {
    /// Whether the model has asked to go on through deadlocks.
    pub is_off: bool,
    /// Whether a deadlock may have formed since the last search that found none.
    pub is_due: bool,
    /// The claims of agents that kept something when they began to wait. Those whose wait is over are
    /// removed lazily, and so are repeats.
    keepers: Vec<ClaimId>,
    /// How long that list was when it was last tidied.
    tidied: usize,
}

/// The units kept by the agents that have yet to be struck off.
#[derive(Default)]
struct Kept {
    amounts: BTreeMap<PartKey, f64>,
    pool_units: BTreeSet<(PartKey, u32)>,
}

impl Ledger {
    /// Notes a claim that has begun to wait.
    pub(super) fn watch_for_deadlock(&mut self, id: ClaimId) {
        if !self.keeps_without_limit(&self.claims[id]) {
            return;
        }
        if self.deadlocks.keepers.len() > 2 * self.deadlocks.tidied + 16 {
            self.tidy_keepers();
        }
        self.deadlocks.keepers.push(id);
        self.deadlocks.is_due = true;
    }

    /// Notes that the model is about to set a capacity. If a hook lowers it, as for a breakdown, a later
    /// one may well raise it again, so a wait for the missing units is no deadlock.
    pub fn note_capacity_change(&mut self, key: PartKey, is_in_hook: bool) {
        let stock = self.stocks.get_mut(key);
        stock.lowered_from = if is_in_hook {
            stock.usual_capacity()
        } else {
            0.0
        };
        self.deadlocks.is_due = true;
    }

    /// Whether the claim's agent keeps something, and has no `patience` to end its wait.
    fn keeps_without_limit(&self, claim: &Claim) -> bool {
        claim.deadline == f64::INFINITY && self.kept(claim.agent).next().is_some()
    }

    fn tidy_keepers(&mut self) {
        let mut keepers = std::mem::take(&mut self.deadlocks.keepers);
        keepers.retain(|&id| {
            self.claims[id].is_waiting() && self.keeps_without_limit(&self.claims[id])
        });
        keepers.sort_unstable_by_key(|&id| self.claims[id].serial);
        keepers.dedup();
        (self.deadlocks.tidied, self.deadlocks.keepers) = (keepers.len(), keepers);
    }

    /// The claims that are in deadlock, the earliest first, each with the stocks that it cannot get.
    pub fn deadlocked(&mut self) -> Vec<(ClaimId, Vec<PartKey>)> {
        if self.deadlocks.is_off || !self.deadlocks.is_due {
            return Vec::new();
        }
        self.tidy_keepers();
        let mut stuck: Vec<_> = self
            .deadlocks
            .keepers
            .iter()
            .map(|&id| (id, Vec::new()))
            .collect();
        loop {
            let (kept, before) = (self.kept_by(stuck.iter().map(|&(id, _)| id)), stuck.len());
            stuck.retain_mut(|(id, lacking)| {
                *lacking = self.lacking(&self.claims[*id], &kept);
                !lacking.is_empty()
            });
            if stuck.len() == before {
                self.deadlocks.is_due = before > 0;
                return stuck;
            }
        }
    }

    fn kept_by(&self, claims: impl Iterator<Item = ClaimId>) -> Kept {
        let mut kept = Kept::default();
        for loan in claims.flat_map(|id| self.kept(self.claims[id].agent)) {
            // A batch holds one unit however many are in it, and it is back only when they all have left.
            let is_shared = self.stocks.get(loan.stock).batching().is_some();
            let is_new = kept
                .pool_units
                .insert((loan.stock, loan.unit.unwrap_or(u32::MAX)));
            *kept.amounts.entry(loan.stock).or_default() +=
                f64::from(loan.units * u32::from(is_new || !is_shared));
        }
        kept
    }

    /// The stocks that have enough for a claim, but not without the units that are `kept`.
    fn lacking(&self, claim: &Claim, kept: &Kept) -> Vec<PartKey> {
        let lacks = |key: PartKey, amount: f64| {
            let (stock, kept) = (self.stocks.get(key), kept.amounts.get(&key));
            let capacity = stock.usual_capacity();
            kept.is_some_and(|kept| amount <= capacity && amount > capacity - kept)
        };
        let lacks_a_match = |key: PartKey| {
            let stock = self.stocks.get(key);
            let mut needs = claim
                .request
                .needs()
                .iter()
                .filter(|need| need.stock == key);
            stock.kind == StockKind::Pool
                && needs.any(|need| {
                    let matches = stock.units.iter().filter(|(index, unit)| {
                        need.owed.is_none_or(|owed| owed == *index) && {
                            match (&need.matcher, &unit.content) {
                                (Some(matcher), UnitContent::Item(item)) => {
                                    matcher.cost(&**item).is_some()
                                }
                                _ => true,
                            }
                        }
                    });
                    let (mut all, mut loose) = (0.0, 0.0);
                    for (unit, _) in matches {
                        all += 1.0;
                        loose += f64::from(!kept.pool_units.contains(&(key, unit)));
                    }
                    f64::from(need.count) <= all && f64::from(need.count) > loose
                })
        };
        let shares = claim.request.shares().iter();
        let lacking =
            shares.filter(|share| lacks(share.stock, share.amount) || lacks_a_match(share.stock));
        lacking.map(|share| share.stock).collect()
    }
}
