//! Stocks, claims and what agents keep are stored. Queues and counts are rebuilt from the claims.

mod claims;
mod stocks;

use std::any::TypeId;

use super::commitments::Commitments;
use super::ledger::Stamps;
use super::transfers::units;
use super::{AnyItem, ClaimId, Ledger, Order, Stage, StockKind, Verb};
use crate::checkpoint::data::Blob;
use crate::checkpoint::format::{
    Loaded, Names, QueueHints, Stored, StoredResources, TypeName, damaged, ensure,
};
use crate::support::{AgentKey, PartKey};
use crate::time::Ticket;

/// Saves and loads the items of stores and pools, whose types are the model's own.
pub(crate) trait ItemCodec {
    fn name_of(&self, item: TypeId, stock: &str) -> Result<TypeName, String>;
    fn type_of(&self, name: &TypeName) -> Loaded<(TypeId, &'static str)>;
    fn save_item(&self, item: &AnyItem) -> Result<Blob, String>;
    fn load_item(&self, item: TypeId, blob: &Blob) -> Loaded<AnyItem>;
}

impl Ledger {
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
            .all_commitments()
            .filter(|(_, commitments)| commitments.outlast_the_action());
        let commitments =
            commitments.map(|(agent, commitments)| commitments.store(agent, codec, names));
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
            blocked: Some(self.blocked_queues.clone().store()),
        };
        Ok((stored, hints))
    }

    /// The caller must then link each claim with its action, and call `line_up`.
    pub fn load(
        stored: StoredResources,
        hints: QueueHints,
        codec: &dyn ItemCodec,
        names: &Names,
    ) -> Loaded<Self> {
        let mut ledger = Self {
            stamps: Stamps(stored.sequence),
            ..Self::default()
        };
        let (mut unit_hints, mut waiting_since) = (hints.units.into_iter(), Vec::new());
        for stock in stored.stocks {
            waiting_since.push(stock.statistics.waiting_since);
            ledger.load_stock(stock, unit_hints.next(), codec)?;
        }
        for commitments in stored.commitments {
            let (agent, commitments) = ledger.load_commitments(commitments, codec, names)?;
            for &(key, amount, _) in &commitments.kept {
                ledger.count_as_used(key, amount);
            }
            ledger.commitments.insert(agent, commitments);
        }
        let mut tested = hints.tested.into_iter();
        for claim in stored.claims {
            let (claim, id) = (
                ledger.load_claim(claim, &mut tested, codec)?,
                ledger.claims.vacancy(),
            );
            ledger.claims[id] = claim;
            if ledger.claims[id].is_waiting() {
                ledger.count_as_waiting(id);
            } else {
                ledger.count_as_granted(id)?;
            }
        }
        for (stock, sum) in ledger.stocks.states_mut().zip(waiting_since) {
            stock.waiting_since = sum.unwrap_or(stock.waiting_since);
        }
        let keys = |bits: Vec<u64>| {
            bits.into_iter()
                .map(|bits| ledger.load_key(bits).ok())
                .collect()
        };
        let all_queues = || {
            ledger
                .stocks
                .iter()
                .filter(|(.., stock)| stock.waiting > 0)
                .map(|(key, ..)| key)
                .collect()
        };
        ledger.blocked_queues = hints.blocked.and_then(keys).unwrap_or_else(all_queues);
        Ok(ledger)
    }

    /// The key of one of the stocks that have been loaded.
    fn load_key(&self, bits: u64) -> Loaded<PartKey> {
        let key = self.stocks.find(PartKey::load(bits)?);
        key.ok_or_else(|| damaged("a resource is unknown"))
    }

    fn load_item(&self, key: PartKey, blob: &Blob, codec: &dyn ItemCodec) -> Loaded<AnyItem> {
        let (item, _) = self
            .stocks
            .get(key)
            .item
            .ok_or_else(|| damaged("an item has no type"))?;
        codec.load_item(item, blob)
    }

    #[expect(clippy::disallowed_methods, reason = "they are sorted")]
    pub fn all_commitments(&self) -> impl Iterator<Item = (AgentKey, &Commitments)> {
        let mut all: Vec<_> = self
            .commitments
            .iter()
            .map(|(&agent, commitments)| (agent, commitments))
            .collect();
        all.sort_unstable_by_key(|(agent, _)| (agent.kind, agent.slot));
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
            self.commitments
                .entry(partner.agent)
                .or_default()
                .preempting += usize::from(claim.preempts);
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
                && stock.kind == StockKind::Pool
            {
                let unit = stock.units.get_mut(unit);
                unit.ok_or_else(|| damaged("a unit is unknown"))?.holder = Some(id);
            }
        }
        for &agent in claim.request.joined() {
            self.commitments.entry(agent).or_default().joined = Some(id);
            self.commitments.entry(claim.agent).or_default().leads = Some(id);
        }
        ensure(
            claim.grant_stamp() <= self.stamps.0,
            "a grant is out of order",
        )
    }

    /// Puts each loaded claim that is waiting in its lines.
    pub fn line_up(&mut self) {
        let (stamps, blocked_queues) = (
            std::mem::take(&mut self.stamps),
            std::mem::take(&mut self.blocked_queues),
        );
        for id in (0..).map(ClaimId).take(self.claims.open()) {
            let claim = &self.claims[id];
            if !claim.is_waiting() {
                continue;
            }
            for partner in claim.request.partners() {
                let awaited_by = &mut self
                    .commitments
                    .entry(partner.agent)
                    .or_default()
                    .awaited_by;
                awaited_by.insert(Order::by_priority(claim.priority, claim.serial), id);
            }
            self.claims[id].class = self.classify(id, true);
            self.watch_for_deadlock(id);
            if let Stage::Queued(_) = self.claims[id].stage {
                self.claims[id].stage = Stage::Parked;
                self.set_ready(id, true);
            }
        }
        (self.stamps, self.blocked_queues) = (Stamps(stamps.0.max(self.stamps.0)), blocked_queues);
    }
}

impl Ledger {
    pub fn allows_deadlock(&self) -> bool {
        self.deadlocks.is_off
    }

    /// Gives a stock the ticket of its next change of shift. None if it has no shifts.
    pub fn restore_shift(&mut self, stock: u32, ticket: Ticket) -> Option<()> {
        let stock = self.stocks.states_mut().nth(stock as usize)?;
        stock.shifts.as_mut()?.1 = Some(ticket);
        Some(())
    }

    /// Returns whether the agent is in any team.
    pub fn restore_availability(&mut self, agent: AgentKey, available: bool) -> bool {
        let commitments = self.commitments_mut(agent);
        commitments.available = available;
        !commitments.teams.is_empty()
    }
}
