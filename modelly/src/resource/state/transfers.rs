//! Giving units to claims, and taking them back exactly once.

use super::ledger::{mark_changed, next_is_preemption_retry, request_scan, request_scan_first};
use super::{AnyItem, ClaimId, Job, Ledger, Receipt, Stage, StockKind, UnitContent, Verb};
use crate::support::{AgentKey, PartKey, decimal};

impl Ledger {
    /// Gives a claim what it asked for. `picks` are the units chosen for its needs that have a
    /// matcher, in order.
    #[inline]
    pub fn grant(&mut self, id: ClaimId, picks: &[u32], now: f64) {
        let stage = Stage::Granted(self.stamps.issue());
        self.stop_waiting(id, stage, now);
        if !self.claims[id].request.needs().is_empty() {
            self.transfer(id, picks, now);
        }
        let after_retry = next_is_preemption_retry(&self.jobs, &self.claims);
        let claim = &mut self.claims[id];
        let wait = now - claim.since;
        for share in claim.request.shares_mut() {
            let stock = self.stocks.get_mut(share.stock);
            stock.give(id, share, wait, now);
            mark_changed(&mut self.changed_stocks, share.stock, stock);
            // Those next in line go before any claim whose job was queued meanwhile.
            request_scan_first(&mut self.jobs, after_retry, share.stock, stock);
        }
    }

    /// The part of a grant beyond lending servers: what is kept, consumed or picked.
    #[inline(never)]
    fn transfer(&mut self, id: ClaimId, picks: &[u32], now: f64) {
        let claim = &mut self.claims[id];
        let mut needs = std::mem::take(&mut claim.request.details_mut().needs);
        let agent = claim.agent;
        if let Some(commitments) = self.commitments.get_mut(&agent) {
            commitments
                .receipts
                .retain(|(stock, _)| claim.request.stocks().all(|asked| asked != *stock));
        }
        // Picked units go first, or a need that takes any could take one of them.
        let mut picks = picks.iter();
        for need in needs.iter().filter(|need| need.matcher.is_some()) {
            for &unit in picks.by_ref().take(whole(need.amount)) {
                self.hand_over(id, need.stock, need.verb, unit, now);
            }
        }
        for need in needs.iter_mut().filter(|need| need.matcher.is_none()) {
            match need.verb {
                Verb::Use => {}
                Verb::Keep => {
                    self.stocks
                        .get_mut(need.stock)
                        .change_used(now, units(need.amount));
                    self.commitments_mut(agent)
                        .kept
                        .push((need.stock, need.amount, None));
                }
                Verb::Consume => self.consume(id, need.stock, need.amount, need.item.take(), now),
            }
        }
        self.claims[id].request.details_mut().needs = needs;
    }

    fn consume(&mut self, id: ClaimId, key: PartKey, amount: f64, item: Option<AnyItem>, now: f64) {
        let stock = self.stocks.get(key);
        if stock.units.free_count() == 0 {
            return self.move_contents(key, amount, item, now);
        }
        for _ in 0..whole(amount) {
            let oldest = self.stocks.get(key).units.free().next();
            if let Some(unit) = oldest {
                self.hand_over(id, key, Verb::Consume, unit, now);
            }
        }
    }

    fn hand_over(&mut self, id: ClaimId, key: PartKey, verb: Verb, unit: u32, now: f64) {
        let agent = self.claims[id].agent;
        if verb == Verb::Consume {
            let item = self.take_item(key, unit, now);
            return self
                .commitments_mut(agent)
                .receipts
                .extend(item.map(|item| (key, Receipt::Item(item))));
        }
        let stock = self.stocks.get_mut(key);
        stock.change_used(now, 1);
        stock.units.set_free(unit, false);
        let Some(lent) = stock.units.get_mut(unit) else {
            return;
        };
        let receipt = match lent.content {
            UnitContent::Member(member) => {
                self.claims[id]
                    .request
                    .details_mut()
                    .joined
                    .push(member.agent);
                Receipt::Member(member)
            }
            UnitContent::Item(_) => {
                lent.holder = (verb == Verb::Use).then_some(id);
                Receipt::Unit(unit)
            }
        };
        let commitments = self.commitments.entry(agent).or_default();
        commitments.receipts.push((key, receipt));
        match verb {
            Verb::Keep => commitments.kept.push((key, 1.0, Some(unit))),
            _ => self.claims[id]
                .request
                .details_mut()
                .picks
                .push((key, unit)),
        }
    }

    pub fn receipts_mut(&mut self, agent: AgentKey) -> Option<&mut Vec<(PartKey, Receipt)>> {
        Some(&mut self.commitments.get_mut(&agent)?.receipts)
    }

    pub fn take_item(&mut self, key: PartKey, unit: u32, now: f64) -> Option<AnyItem> {
        let UnitContent::Item(item) = self.stocks.get_mut(key).units.remove(unit)? else {
            return None;
        };
        self.move_contents(key, 1.0, None, now);
        Some(item)
    }

    /// Turns contents into room, or room into contents, with the item if that is a store's.
    pub fn move_contents(&mut self, from: PartKey, amount: f64, item: Option<AnyItem>, now: f64) {
        let source = self.stocks.get_mut(from);
        let (StockKind::Contents(to) | StockKind::Room(to)) = source.kind else {
            return;
        };
        // Rounding must leave neither below empty nor above full.
        source.set_capacity(now, decimal::sum(source.capacity(), -amount).max(0.0));
        mark_changed(&mut self.changed_stocks, from, source);
        let target = self.stocks.get_mut(to);
        target.set_capacity(
            now,
            decimal::sum(target.capacity(), amount).min(target.most),
        );
        if let Some(item) = item {
            let unit = target.units.insert(UnitContent::Item(item));
            target.units.set_free(unit, true);
        }
        self.request_scan(to);
    }

    /// Ends a claim, waiting or granted, and takes back what it used.
    #[inline]
    pub fn close(&mut self, id: ClaimId, now: f64) {
        let former = self.stop_waiting(id, Stage::Closed, now);
        let claim = &self.claims[id];
        let granted = matches!(former, Stage::Granted(_));
        let (makes_room, is_choosy) =
            (granted || !claim.class.lets_pass, claim.request.is_choosy());
        for index in 0..claim.request.shares().len() {
            let share = self.claims[id].request.shares()[index];
            let stock = self.stocks.get_mut(share.stock);
            if granted {
                stock.take_back(share, &mut self.claims, now);
            } else if !self.claims[id].is_excused {
                let (count, time) = &mut stock.statistics.gave_up;
                (*count, *time) = (*count + 1, *time + (now - self.claims[id].since));
            }
            if makes_room {
                request_scan(&mut self.jobs, share.stock, stock);
            }
            mark_changed(&mut self.changed_stocks, share.stock, stock);
        }
        if is_choosy {
            while let Some((key, unit)) = self.claims[id].request.details_mut().picks.pop() {
                self.give_back(key, 1.0, Some(unit), now);
            }
            if let Some(commitments) = self.commitments.get_mut(&self.claims[id].agent) {
                commitments.leads = None;
            }
        }
        self.claims.recycle(id);
    }

    /// Takes back what an agent keeps of one stock, or of all. False if that was nothing.
    pub fn release(&mut self, agent: AgentKey, only: Option<PartKey>, now: f64) -> bool {
        let Some(commitments) = self
            .commitments
            .get_mut(&agent)
            .filter(|commitments| !commitments.kept.is_empty())
        else {
            return false;
        };
        let (mut kept, mut released) = (std::mem::take(&mut commitments.kept), false);
        for (key, amount, unit) in
            kept.extract_if(.., |(key, ..)| only.is_none_or(|only| only == *key))
        {
            self.give_back(key, amount, unit, now);
            released = true;
        }
        self.commitments_mut(agent).kept = kept;
        released
    }

    fn give_back(&mut self, key: PartKey, amount: f64, unit: Option<u32>, now: f64) {
        let stock = self.stocks.get_mut(key);
        stock.change_used(now, -units(amount));
        // A team member's unit is freed by `set_available`, when the agent reports that it is free.
        if let Some(unit) = unit.filter(|_| stock.kind == StockKind::Pool) {
            stock
                .units
                .get_mut(unit)
                .expect("a pool keeps its items")
                .holder = None;
            stock.units.set_free(unit, true);
        }
        self.request_scan(key);
    }

    pub fn set_capacity(&mut self, key: PartKey, capacity: f64, now: f64) {
        let stock = self.stocks.get_mut(key);
        stock.most = stock.most.max(capacity);
        stock.set_capacity(now, capacity);
        self.request_scan(key);
    }

    /// Adds an item to a pool or a member to a team, and returns its unit.
    pub fn add_unit(&mut self, key: PartKey, content: UnitContent, free: bool, now: f64) -> u32 {
        let stock = self.stocks.get_mut(key);
        stock.set_capacity(now, stock.capacity() + 1.0);
        let unit = stock.units.insert(content);
        stock.units.set_free(unit, free);
        self.request_scan(key);
        unit
    }

    pub fn remove_unit(&mut self, key: PartKey, unit: u32, now: f64) {
        let stock = self.stocks.get_mut(key);
        stock.set_capacity(now, stock.capacity() - 1.0);
        stock.units.remove(unit);
        self.request_scan(key);
    }

    /// Records whether an agent can be drawn into an action, and updates its teams. An agent that stays
    /// available counts as changed, so that filters test it again.
    pub fn set_available(&mut self, agent: AgentKey, available: bool) {
        let commitments = self.commitments.entry(agent).or_default();
        let was_available = std::mem::replace(&mut commitments.available, available);
        if commitments.is_sought() {
            self.jobs.push_back(Job::Freed(agent));
        }
        for &(key, unit) in &commitments.teams {
            let stock = self.stocks.get_mut(key);
            if available || was_available {
                stock.units.set_free(unit, available);
                mark_changed(&mut self.changed_stocks, key, stock);
            }
            // Even a member that stays busy may have moved on to work that can be pre-empted.
            request_scan(&mut self.jobs, key, stock);
        }
    }
}

#[expect(
    clippy::cast_possible_truncation,
    clippy::cast_sign_loss,
    reason = "units are counted in a u32"
)]
#[inline]
pub(crate) fn whole(amount: f64) -> usize {
    amount as usize
}

/// An amount of servers, or of a pool or team.
#[expect(clippy::cast_possible_truncation, reason = "it is whole")]
#[inline]
pub(super) fn units(amount: f64) -> i64 {
    amount as i64
}
