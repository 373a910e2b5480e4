//! Taking units from their holders: for a claim that pre-empts, when capacity falls, and at a hand-over.

use super::matching::Victim;
use crate::declare::Model;
use crate::error::ErrorKind;
use crate::resource::state::{Loan, Tenure, Yielding};
use crate::support::{AgentKey, PartKey};
use crate::world::{Directive, World};

impl<M: Model> World<M> {
    #[inline(never)]
    pub(super) fn preempt(&mut self, victim: Victim) {
        let ledger = &mut self.parts.ledger;
        match victim {
            Victim::Holder(agent, stamp) => {
                if let Some(loan) = ledger.loan(agent, stamp) {
                    ledger.stocks.get_mut(loan.stock).statistics.preempted += 1;
                    self.evict(agent, loan, false);
                }
            }
            Victim::Wanted(agent, team) => {
                if let Some(team) = team {
                    ledger.stocks.get_mut(team).statistics.preempted += 1;
                }
                self.direct(agent, Directive::CallAway);
            }
        }
    }

    /// Takes a loan back. If the work `goes_first`, it will be ahead of all that has not begun.
    pub(super) fn evict(&mut self, agent: AgentKey, loan: Loan, goes_first: bool) {
        let (now, ledger) = (self.now(), &mut self.parts.ledger);
        if let (Tenure::Kept(kind), Yielding::Unsaid) = (loan.tenure, loan.yielding) {
            let cause = ErrorKind::NoEviction {
                resource: ledger.stocks.name(loan.stock).to_owned(),
            };
            return M::with_host(agent.kind, |host| {
                host.blame_action(self, agent.slot, Some(kind), cause);
            });
        }
        ledger.set_handing_back(agent, goes_first);
        if loan.tenure != Tenure::Action {
            ledger.end_loans(agent, |own| own.stamp == loan.stamp, now);
            ledger.owe(agent, [loan]);
        }
        self.direct(
            agent,
            match loan.tenure {
                Tenure::Kept(kind) => Directive::Evict(kind),
                Tenure::Action | Tenure::Block(_) => Directive::Displace,
            },
        );
        self.parts.ledger.set_handing_back(agent, false);
    }

    /// What a tracked stock does before its queue is scanned. True if that has put a holder out, and so
    /// the scan must wait for the next job.
    #[inline(never)]
    pub(super) fn make_room(&mut self, key: PartKey) -> bool {
        let (now, ledger) = (self.now(), &mut self.parts.ledger);
        ledger.review_batch(key, false, now);
        if !ledger.stocks.get(key).is_overdrawn() {
            return false;
        }
        let weakest = |yielding| ledger.holders(key, yielding).next();
        let Some((order, agent, _)) =
            weakest(Yielding::Always).or_else(|| weakest(Yielding::Unsaid))
        else {
            return false;
        };
        ledger.request_scan_first(key);
        // An action whose time is up at this instant completes. If it were evicted, it would wait for
        // the next shift with nothing left to do.
        match self.next_to_finish(key) {
            Some(finished) => self.direct(finished, Directive::Finish),
            None => self.preempt(Victim::Holder(agent, order.arrival())),
        }
        true
    }

    /// A holder whose time is up. They are listed once in an instant, so that putting many out is not
    /// quadratic.
    fn next_to_finish(&mut self, key: PartKey) -> Option<AgentKey> {
        let (now, ledger) = (self.now(), &self.parts.ledger);
        if ledger.stocks.get(key).tracking.as_ref()?.finishing.0 != Some(now) {
            let holders = [Yielding::Never, Yielding::Unsaid, Yielding::Always].into_iter();
            let holders = holders.flat_map(|yielding| ledger.holders(key, yielding));
            let due = holders.filter(|&(_, agent, _)| self.is_out_of_time(agent));
            let mut due: Vec<_> = due
                .map(|(order, agent, _)| (agent, order.arrival()))
                .collect();
            due.sort_unstable_by_key(|&(_, stamp)| !stamp);
            self.parts
                .ledger
                .stocks
                .get_mut(key)
                .tracking
                .as_mut()?
                .finishing = (Some(now), due);
        }
        loop {
            let (agent, stamp) = self
                .parts
                .ledger
                .stocks
                .get_mut(key)
                .tracking
                .as_mut()?
                .finishing
                .1
                .pop()?;
            if self.parts.ledger.loan(agent, stamp).is_some() && self.is_out_of_time(agent) {
                return Some(agent);
            }
        }
    }

    /// Has the holders of the shift that is ending hand their work back, the most urgent first.
    pub(super) fn hand_back(&mut self, key: PartKey) {
        let ledger = &self.parts.ledger;
        let holders = [Yielding::Always, Yielding::Unsaid].into_iter();
        let mut holders: Vec<_> = holders
            .flat_map(|yielding| ledger.holders(key, yielding))
            .collect();
        // Those who are just finishing come last, so that what they do next is behind the rest.
        holders.sort_by_cached_key(|&(order, agent, _)| (self.is_out_of_time(agent), order));
        for (order, agent, _) in holders {
            if let Some(loan) = self.finish_or_keep(agent, order.arrival()) {
                self.parts.ledger.stocks.get_mut(key).statistics.preempted += 1;
                self.evict(agent, loan, true);
            }
        }
    }

    /// Completes a holder's action if its time is up, and returns the loan if the holder still has it.
    pub(super) fn finish_or_keep(&mut self, agent: AgentKey, stamp: u64) -> Option<Loan> {
        self.parts.ledger.loan(agent, stamp)?;
        if self.is_out_of_time(agent) {
            self.direct(agent, Directive::Finish);
        }
        self.parts.ledger.loan(agent, stamp)
    }
}
