//! The stocks of agents that have been removed. Each stays, closed to new claims, until nothing in the
//! ledger refers to it. A sweep finds those that are free, when there are enough to pay for it.

use rustc_hash::FxHashSet;

use super::{ClaimId, Discipline, Job, Ledger, Stock, StockKind};
use crate::support::{AgentKey, Lifetime, PartKey};
use crate::time::Ticket;

impl Ledger {
    pub fn set_owner(&mut self, owner: Option<AgentKey>) {
        self.stocks.owner = owner;
    }

    #[cfg(feature = "checkpoints")]
    pub fn stocks_mut(&mut self) -> &mut crate::support::PartTable<Stock> {
        &mut self.stocks
    }

    /// Closes the stocks of a removed agent. Returns the claims that wait for them, with their serials.
    pub fn disown(&mut self, agent: AgentKey) -> Vec<(ClaimId, u64)> {
        let mut waiters = Vec::new();
        while let Some(index) = self.stocks.lifetimes.disown(agent) {
            self.stocks.lifetimes.set(index, Lifetime::Gone);
            waiters.extend(
                self.waiters(self.stocks.key(index))
                    .into_iter()
                    .map(|id| (id, self.claims[id].serial)),
            );
        }
        waiters.sort_unstable_by_key(|&(_, serial)| serial);
        waiters
    }

    fn waiters(&self, key: PartKey) -> Vec<ClaimId> {
        let stock = self.stocks.get(key);
        let queued = stock.queue.claims(&self.claims);
        if queued.len() == stock.waiting() {
            return queued;
        }
        // A claim that is new, or whose condition is false, is in no line.
        let waiting = self.claims.iter().filter(|(_, claim)| claim.is_waiting());
        let here = waiting.filter(|(_, claim)| claim.request.stocks().any(|own| own == key));
        here.map(|(id, _)| id).collect()
    }

    /// Frees the stocks that are gone and unused, if it is time to. Returns the tickets of their events.
    pub fn sweep(&mut self) -> Vec<Ticket> {
        const LEAST: usize = 32;
        if self.stocks.lifetimes.gone_count() < self.next_sweep.max(LEAST) {
            return Vec::new();
        }
        // The set is never iterated, so its order cannot affect a result.
        let used: FxHashSet<u32> = self
            .stocks_in_use()
            .map(|key| self.first_half(key.index))
            .collect();
        let gone = self.stocks.lifetimes.take_gone().into_iter();
        let (kept, free): (Vec<_>, Vec<_>) =
            gone.partition(|&index| used.contains(&self.first_half(index)));
        for &index in &kept {
            self.stocks.lifetimes.set(index, Lifetime::Gone);
        }
        let mut tickets = Vec::new();
        for index in free {
            let stock = self.stocks.get(self.stocks.key(index));
            let width = match stock.kind {
                StockKind::Contents(_) => 2,
                StockKind::Room(_) => 0,
                _ => 1,
            };
            tickets.extend(stock.shifts.as_ref().and_then(|(_, ticket)| *ticket));
            let machines = stock
                .machines()
                .into_iter()
                .flat_map(|machines| &machines.all);
            let timers = (machines.map(|machine| machine.timer))
                .chain(stock.batching().map(|batching| batching.timer));
            tickets.extend(timers.filter_map(|timer| Some(self.timers.remove(timer)?.queued?.1)));
            let blank = Stock::new(StockKind::Servers, Discipline::default(), 0.0, 0.0, 0.0);
            self.stocks.vacate(index, width, blank);
        }
        self.next_sweep = 2 * kept.len() + (self.claims.places() + self.commitments.places()) / 4;
        tickets
    }

    /// The two halves of a store or container are freed together.
    fn first_half(&self, index: u32) -> u32 {
        match self.stocks.get(self.stocks.key(index)).kind {
            StockKind::Room(contents) => contents.index,
            _ => index,
        }
    }

    fn stocks_in_use(&self) -> impl Iterator<Item = PartKey> {
        let claimed = self
            .claims
            .iter()
            .flat_map(|(_, claim)| claim.request.stocks());
        let held = self.commitments.iter().flat_map(|(_, own)| {
            let lent = own.loans.iter().chain(&own.owed).map(|loan| loan.stock);
            let granted = own.receipts.iter().map(|&(key, _)| key);
            lent.chain(granted)
                .chain(own.teams.iter().map(|&(key, _)| key))
        });
        let scanned = self.jobs.iter().filter_map(|job| match job {
            Job::Serve(key) => Some(*key),
            _ => None,
        });
        let noted = self
            .changed_stocks
            .iter()
            .chain(&self.blocked_queues)
            .copied();
        let all = claimed.chain(held).chain(scanned).chain(noted);
        all.filter(|key| self.stocks.lifetimes.of(key.index) == Lifetime::Gone)
    }
}
