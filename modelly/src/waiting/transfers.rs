//! Giving units to claims, and taking them back exactly once.

use super::desk::{note, offer, offer_first};
use super::{ClaimId, Desk, Item, Job, Party, Receipt, Sort, Stage, Thing, Verb};
use crate::table::PartKey;

impl Desk {
    /// Gives a claim what it asked for. `picks` are the units chosen for its needs that have a
    /// matcher, in order.
    #[inline]
    pub fn grant(&mut self, id: ClaimId, picks: &[u32], now: f64) {
        let stage = Stage::Granted(self.stamp());
        self.stop_waiting(id, stage, now);
        let claim = &mut self.claims[id];
        let (wait, mut only_uses) = (now - claim.since, true);
        for need in &mut claim.request.needs {
            if need.is_held() {
                let stock = self.stocks.get_mut(need.stock);
                need.place = stock.holders.len();
                stock.holders.push(id);
                stock.change(now, 0.0, need.amount, 0);
            } else {
                only_uses = false;
            }
        }
        if !only_uses {
            self.transfer(id, picks, now);
        }
        for key in self.claims[id].request.stocks() {
            let stock = self.stocks.get_mut(key);
            stock.statistics.waits.add(wait, 1.0);
            note(&mut self.news, key, stock);
            // Those next in line were waiting before whoever has asked since.
            offer_first(&mut self.jobs, &self.claims, key, stock);
        }
    }

    /// The part of a grant that outlasts the action, or that is of particular units.
    #[inline(never)]
    fn transfer(&mut self, id: ClaimId, picks: &[u32], now: f64) {
        let mut request = std::mem::take(&mut self.claims[id].request);
        let party = self.claims[id].party;
        if let Some(ties) = self.ties.get_mut(&party) {
            ties.receipts
                .retain(|(stock, _)| request.stocks().all(|asked| asked != *stock));
        }
        // Picked units go first, or a need that takes any could take one of them.
        let mut picks = picks.iter();
        for need in request.needs.iter().filter(|need| need.matcher.is_some()) {
            for &unit in picks.by_ref().take(whole(need.amount)) {
                self.hand_over(id, need.stock, need.verb, unit, now);
            }
        }
        for need in request
            .needs
            .iter_mut()
            .filter(|need| need.matcher.is_none())
        {
            match need.verb {
                Verb::Use => {}
                Verb::Keep => {
                    self.stocks
                        .get_mut(need.stock)
                        .change(now, 0.0, need.amount, 0);
                    self.ties_mut(party)
                        .kept
                        .push((need.stock, need.amount, None));
                }
                Verb::Consume => self.consume(id, need.stock, need.amount, need.item.take(), now),
            }
        }
        self.claims[id].request = request;
    }

    fn consume(&mut self, id: ClaimId, key: PartKey, amount: f64, item: Option<Item>, now: f64) {
        let stock = self.stocks.get(key);
        if stock.units.free_count() == 0 {
            return self.shift(key, amount, item, now);
        }
        let oldest: Vec<_> = stock.units.free().take(whole(amount)).collect();
        for unit in oldest {
            self.hand_over(id, key, Verb::Consume, unit, now);
        }
    }

    fn hand_over(&mut self, id: ClaimId, key: PartKey, verb: Verb, unit: u32, now: f64) {
        let party = self.claims[id].party;
        if verb == Verb::Consume {
            let item = self.take_item(key, unit, now);
            return self
                .ties_mut(party)
                .receipts
                .extend(item.map(|item| (key, Receipt::Item(item))));
        }
        let stock = self.stocks.get_mut(key);
        stock.change(now, 0.0, 1.0, 0);
        stock.units.set_free(unit, false);
        let Some(lent) = stock.units.get_mut(unit) else {
            return;
        };
        let receipt = match lent.thing {
            Thing::Member(member) => {
                self.claims[id].joined.push(member.party);
                Receipt::Member(member)
            }
            Thing::Item(_) => {
                lent.holder = (verb == Verb::Use).then_some(id);
                Receipt::Unit(unit)
            }
        };
        let ties = self.ties.entry(party).or_default();
        ties.receipts.push((key, receipt));
        match verb {
            Verb::Keep => ties.kept.push((key, 1.0, Some(unit))),
            _ => self.claims[id].picks.push((key, unit)),
        }
    }

    pub fn take_item(&mut self, key: PartKey, unit: u32, now: f64) -> Option<Item> {
        let Thing::Item(item) = self.stocks.get_mut(key).units.remove(unit)? else {
            return None;
        };
        self.shift(key, 1.0, None, now);
        Some(item)
    }

    /// Turns contents into room, or room into contents, with the item if that is a store's.
    pub fn shift(&mut self, from: PartKey, amount: f64, item: Option<Item>, now: f64) {
        let source = self.stocks.get_mut(from);
        let (Sort::Contents(to) | Sort::Room(to)) = source.sort else {
            return;
        };
        // Rounding must leave neither below empty nor above full.
        source.set_capacity(now, (source.capacity() - amount).max(0.0));
        note(&mut self.news, from, source);
        let target = self.stocks.get_mut(to);
        target.set_capacity(now, (target.capacity() + amount).min(target.most));
        if let Some(item) = item {
            let unit = target.units.insert(Thing::Item(item));
            target.units.set_free(unit, true);
        }
        self.offer(to);
    }

    /// Ends a claim, waiting or granted, and takes back what it used.
    #[inline]
    pub fn close(&mut self, id: ClaimId, now: f64) {
        let granted = matches!(self.claims[id].stage, Stage::Granted(_));
        let makes_room = granted || !self.claims[id].class.lets_pass;
        self.stop_waiting(id, Stage::Closed, now);
        for index in 0..self.claims[id].request.needs.len() {
            let need = &self.claims[id].request.needs[index];
            let (key, amount, place) = (need.stock, need.amount, need.place);
            if granted && need.is_held() {
                let stock = self.stocks.get_mut(key);
                stock.change(now, 0.0, -amount, 0);
                stock.holders.swap_remove(place);
                if let Some(&moved) = stock.holders.get(place) {
                    let last = stock.holders.len();
                    let mut needs = self.claims[moved].request.needs.iter_mut();
                    let held = needs.rfind(|need| {
                        (need.stock, need.verb, need.place) == (key, Verb::Use, last)
                    });
                    held.expect("a holder knows its place").place = place;
                }
            }
            if makes_room {
                self.offer(key);
            } else {
                note(&mut self.news, key, self.stocks.get(key));
            }
        }
        while let Some((key, unit)) = self.claims[id].picks.pop() {
            self.give_back(key, 1.0, Some(unit), now);
        }
        if !self.ties.is_empty()
            && let Some(ties) = self.ties.get_mut(&self.claims[id].party)
        {
            ties.leads = None;
        }
        self.claims.recycle(id);
    }

    /// Takes back what an agent keeps of one stock, or of all. False if that was nothing.
    pub fn release(&mut self, party: Party, only: Option<PartKey>, now: f64) -> bool {
        let Some(ties) = self.ties.get_mut(&party) else {
            return false;
        };
        let released: Vec<_> = ties
            .kept
            .extract_if(.., |(key, ..)| only.is_none_or(|only| only == *key))
            .collect();
        for &(key, amount, unit) in &released {
            self.give_back(key, amount, unit, now);
        }
        !released.is_empty()
    }

    fn give_back(&mut self, key: PartKey, amount: f64, unit: Option<u32>, now: f64) {
        let stock = self.stocks.get_mut(key);
        stock.change(now, 0.0, -amount, 0);
        // A team's member is free when the agent is, which it reports itself.
        if let Some(unit) = unit.filter(|_| stock.sort == Sort::Pool) {
            stock
                .units
                .get_mut(unit)
                .expect("a pool keeps its items")
                .holder = None;
            stock.units.set_free(unit, true);
        }
        self.offer(key);
    }

    pub fn set_capacity(&mut self, key: PartKey, capacity: f64, now: f64) {
        let stock = self.stocks.get_mut(key);
        stock.most = stock.most.max(capacity);
        stock.set_capacity(now, capacity);
        self.offer(key);
    }

    /// Adds an item to a pool or a member to a team, and returns its unit.
    pub fn add_unit(&mut self, key: PartKey, thing: Thing, free: bool, now: f64) -> u32 {
        let stock = self.stocks.get_mut(key);
        stock.change(now, 1.0, 0.0, 0);
        let unit = stock.units.insert(thing);
        stock.units.set_free(unit, free);
        self.offer(key);
        unit
    }

    pub fn remove_unit(&mut self, key: PartKey, unit: u32, now: f64) {
        let stock = self.stocks.get_mut(key);
        stock.change(now, -1.0, 0.0, 0);
        stock.units.remove(unit);
        self.offer(key);
    }

    /// Tells an agent's teams whether it can be drawn in, or that it has changed.
    pub fn set_available(&mut self, party: Party, available: bool) {
        let ties = self.ties.entry(party).or_default();
        let was_available = std::mem::replace(&mut ties.available, available);
        if ties.is_sought() {
            self.jobs.push_back(Job::Freed(party));
        }
        for &(key, unit) in &ties.teams {
            let stock = self.stocks.get_mut(key);
            if available || was_available {
                stock.units.set_free(unit, available);
                note(&mut self.news, key, stock);
            }
            // One that stays busy may have gone on to work that can be pre-empted.
            offer(&mut self.jobs, key, stock);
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
