//! Stocks, claims and what agents keep are stored. Queues and counts are rebuilt from the claims.

mod claims;
mod stocks;

use std::any::TypeId;

use super::commitments::Ties;
use super::ledger::Stamps;
use super::transfers::units;
use super::{ClaimId, Desk, Item, Order, Party, Sort, Stage, Verb};
use crate::checkpoint::data::Blob;
use crate::checkpoint::format::{
    Loaded, Names, QueueHints, Stored, StoredResources, TypeName, damaged, ensure,
};
use crate::support::PartKey;

/// Saves and loads the items of stores and pools, whose types are the model's own.
pub(crate) trait ItemCodec {
    fn name_of(&self, item: TypeId, stock: &str) -> Result<TypeName, String>;
    fn type_of(&self, name: &TypeName) -> Loaded<(TypeId, &'static str)>;
    fn save_item(&self, item: &Item) -> Result<Blob, String>;
    fn load_item(&self, item: TypeId, blob: &Blob) -> Loaded<Item>;
}

impl Desk {
    pub fn store(
        &self,
        codec: &dyn ItemCodec,
        names: &Names,
    ) -> Result<(StoredResources, QueueHints), String> {
        let stocks = self
            .stocks
            .iter()
            .map(|(_, name, stock)| stock.store(name, codec));
        let mut claims: Vec<_> = self.claims.iter().map(|(_, claim)| claim).collect();
        claims.sort_unstable_by_key(|claim| claim.serial);
        let commitments = self
            .all_ties()
            .filter(|(_, ties)| ties.outlast_the_action());
        let commitments = commitments.map(|(agent, ties)| ties.store(agent, codec, names));
        let stored = StoredResources {
            stocks: stocks.collect::<Result<_, _>>()?,
            claims: claims
                .iter()
                .map(|claim| claim.store(codec))
                .collect::<Result<_, _>>()?,
            commitments: commitments.collect::<Result<_, _>>()?,
            sequence: self.stamps.0,
        };
        let needs = claims.iter().flat_map(|claim| claim.request.needs());
        let hints = QueueHints {
            units: self
                .stocks
                .states()
                .map(|stock| stock.units.hints())
                .collect(),
            tested: needs.map(|need| need.tested).collect(),
            blocked: Some(self.held_up.clone().store()),
        };
        Ok((stored, hints))
    }

    /// The claims are yet to be linked with their actions, and then to [`line_up`](Self::line_up).
    pub fn load(
        stored: StoredResources,
        hints: QueueHints,
        codec: &dyn ItemCodec,
        names: &Names,
    ) -> Loaded<Self> {
        let mut desk = Self {
            stamps: Stamps(stored.sequence),
            ..Self::default()
        };
        let (mut unit_hints, mut waiting_since) = (hints.units.into_iter(), Vec::new());
        for stock in stored.stocks {
            waiting_since.push(stock.statistics.waiting_since);
            desk.load_stock(stock, unit_hints.next(), codec)?;
        }
        for commitments in stored.commitments {
            let (agent, ties) = desk.load_ties(commitments, codec, names)?;
            for &(key, amount, _) in &ties.kept {
                desk.count_as_used(key, amount);
            }
            desk.ties.insert(agent, ties);
        }
        let mut tested = hints.tested.into_iter();
        for claim in stored.claims {
            let (claim, id) = (
                desk.load_claim(claim, &mut tested, codec)?,
                desk.claims.vacancy(),
            );
            desk.claims[id] = claim;
            if desk.claims[id].is_waiting() {
                desk.count_as_waiting(id);
            } else {
                desk.count_as_granted(id)?;
            }
        }
        for (stock, sum) in desk.stocks.states_mut().zip(waiting_since) {
            stock.waiting_since = sum.unwrap_or(stock.waiting_since);
        }
        let keys = |bits: Vec<u64>| {
            bits.into_iter()
                .map(|bits| desk.load_key(bits).ok())
                .collect()
        };
        let all_queues = || {
            desk.stocks
                .iter()
                .filter(|(.., stock)| stock.waiting > 0)
                .map(|(key, ..)| key)
                .collect()
        };
        desk.held_up = hints.blocked.and_then(keys).unwrap_or_else(all_queues);
        Ok(desk)
    }

    /// The key of one of the stocks that have been loaded.
    fn load_key(&self, bits: u64) -> Loaded<PartKey> {
        let key = self.stocks.find(PartKey::load(bits)?);
        key.ok_or_else(|| damaged("a resource is unknown"))
    }

    fn load_item(&self, key: PartKey, blob: &Blob, codec: &dyn ItemCodec) -> Loaded<Item> {
        let (item, _) = self
            .stocks
            .get(key)
            .item
            .ok_or_else(|| damaged("an item has no type"))?;
        codec.load_item(item, blob)
    }

    #[expect(clippy::disallowed_methods, reason = "they are sorted")]
    pub fn all_ties(&self) -> impl Iterator<Item = (Party, &Ties)> {
        let mut all: Vec<_> = self
            .ties
            .iter()
            .map(|(&party, ties)| (party, ties))
            .collect();
        all.sort_unstable_by_key(|(party, _)| (party.kind, party.slot));
        all.into_iter()
    }

    fn count_as_used(&mut self, key: PartKey, amount: f64) {
        let used = &mut self.stocks.get_mut(key).used;
        *used = used.saturating_add(units(amount));
    }

    fn count_as_waiting(&mut self, id: ClaimId) {
        let claim = &self.claims[id];
        for key in claim.request.stocks() {
            let stock = self.stocks.get_mut(key);
            stock.waiting += 1;
            stock.waiting_since += claim.since;
            stock.admitted += 1;
            stock.preempting += usize::from(claim.preempts);
        }
        for partner in claim.request.partners() {
            self.ties.entry(partner.party).or_default().preempting += usize::from(claim.preempts);
        }
    }

    #[expect(
        clippy::cast_possible_truncation,
        reason = "claims are counted in a u32"
    )]
    fn count_as_granted(&mut self, id: ClaimId) -> Loaded {
        let request = &mut self.claims[id].request;
        for share in request
            .shares_mut()
            .iter_mut()
            .filter(|share| share.used > 0)
        {
            let stock = self.stocks.get_mut(share.stock);
            share.place = stock.holders.len() as u32;
            stock.holders.push(id);
            stock.used = stock.used.saturating_add(share.used);
        }
        let uses = request.needs().iter().filter(|need| need.verb == Verb::Use);
        for (key, amount) in uses
            .map(|need| (need.stock, need.amount))
            .collect::<Vec<_>>()
        {
            self.count_as_used(key, amount);
        }
        let claim = &self.claims[id];
        for &(key, unit) in claim.request.picks() {
            // A member may have left its team since, but a pool keeps its units.
            if let stock = self.stocks.get_mut(key)
                && stock.sort == Sort::Pool
            {
                let unit = stock.units.get_mut(unit);
                unit.ok_or_else(|| damaged("a unit is unknown"))?.holder = Some(id);
            }
        }
        for &party in claim.request.joined() {
            self.ties.entry(party).or_default().joined = Some(id);
            self.ties.entry(claim.party).or_default().leads = Some(id);
        }
        ensure(claim.started() <= self.stamps.0, "a grant is out of order")
    }

    /// Puts each loaded claim that is waiting in its lines.
    pub fn line_up(&mut self) {
        let (stamps, held_up) = (
            std::mem::take(&mut self.stamps),
            std::mem::take(&mut self.held_up),
        );
        for id in (0..).map(ClaimId).take(self.claims.open()) {
            let claim = &self.claims[id];
            if !claim.is_waiting() {
                continue;
            }
            for partner in claim.request.partners() {
                let awaited_by = &mut self.ties.entry(partner.party).or_default().awaited_by;
                awaited_by.insert(Order::by_priority(claim.priority, claim.serial), id);
            }
            self.claims[id].class = self.classify(id, true);
            self.watch_for_deadlock(id);
            if let Stage::Queued(_) = self.claims[id].stage {
                self.claims[id].stage = Stage::Parked;
                self.set_ready(id, true);
            }
        }
        (self.stamps, self.held_up) = (Stamps(stamps.0.max(self.stamps.0)), held_up);
    }
}
