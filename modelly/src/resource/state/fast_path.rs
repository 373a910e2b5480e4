//! The fast path for a simple claim: one that only `uses` the servers of one stock, and has no
//! `waits_for`, `requires` or `preempts`.
//!
//! Each method takes the same steps at the stock as the general path, but looks up the claim and the
//! stock only once. If there is anything more to decide, it changes nothing and returns `None` or
//! `false`, and the caller takes the general path.

use super::claim::Class;
use super::ledger::{mark_changed, next_is_preemption_retry, request_scan, request_scan_first};
use super::{ClaimId, Job, Ledger, Stage};
use crate::support::{AgentKey, PartKey};

impl Ledger {
    /// Grants a new claim on the spot or counts it as waiting, and returns whether it was granted. Its
    /// agent must have no commitments.
    // In a debug build, inlining would swell the stack frame of every nested hook.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn submit_simple(&mut self, id: ClaimId, now: f64) -> Option<bool> {
        let claim = &mut self.claims[id];
        let (wait, serial) = (now - claim.since, claim.serial);
        let share = claim.simple_share()?;
        let (key, stock) = (share.stock, self.stocks.get_mut(share.stock));
        if stock.discipline.overtaking || !self.blocked_queues.is_empty() {
            return None;
        }
        let is_granted = stock.has_to_spare(share.amount);
        if is_granted {
            stock.give(id, share, wait, now);
            claim.stage = Stage::Granted(self.stamps.issue());
        } else {
            (claim.stage, claim.class) = (Stage::New, Class::default());
            self.jobs.push_back(Job::Admit(id, serial));
            stock.add_waiter(claim, now);
        }
        mark_changed(&mut self.changed_stocks, key, stock);
        Some(is_granted)
    }

    /// Puts a new claim in line, if there is too little for it and no limit to the queue.
    #[inline(always)]
    pub fn admit_simple(&mut self, id: ClaimId) -> bool {
        let claim = &mut self.claims[id];
        let Some(&mut share) = claim.simple_share() else {
            return false;
        };
        let stock = self.stocks.get_mut(share.stock);
        let only_waits = claim.stage == Stage::New
            && stock.shortfall(share.amount) > 0.0
            && stock.discipline.limit.is_none()
            && self.blocked_queues.is_empty();
        if only_waits {
            let stamp = self.stamps.issue();
            claim.stage = Stage::Queued(stamp);
            stock.admitted += 1;
            stock.line_up(id, claim, stamp);
        }
        only_waits
    }

    /// Grants the claim at the head of a stock's only line, if there is enough, and returns its agent.
    #[inline(always)]
    pub fn serve_simple(&mut self, key: PartKey, now: f64) -> Option<AgentKey> {
        let stock = self.stocks.get_mut(key);
        let id = stock.queue.sole_head()?;
        let claim = &mut self.claims[id];
        let (agent, wait) = (claim.agent, now - claim.since);
        let share = claim.simple_share()?;
        if stock.shortfall(share.amount) > 0.0 || !self.blocked_queues.is_empty() {
            return None;
        }
        stock.is_scan_pending = false;
        stock.give(id, share, wait, now);
        let former = std::mem::replace(&mut claim.stage, Stage::Granted(self.stamps.issue()));
        stock.remove_waiter(id, former, &self.claims, now);
        mark_changed(&mut self.changed_stocks, key, stock);
        let after_retry = next_is_preemption_retry(&self.jobs, &self.claims);
        request_scan_first(&mut self.jobs, after_retry, key, stock);
        Some(agent)
    }

    /// As `close`, for a claim that has been granted.
    #[inline(always)]
    pub fn close_simple(&mut self, id: ClaimId, now: f64) -> bool {
        let claim = &mut self.claims[id];
        if !matches!(claim.stage, Stage::Granted(_)) || !self.blocked_queues.is_empty() {
            return false;
        }
        let Some(&mut share) = claim.simple_share() else {
            return false;
        };
        self.claims.recycle(id);
        let stock = self.stocks.get_mut(share.stock);
        stock.take_back(share, &mut self.claims, now);
        request_scan(&mut self.jobs, share.stock, stock);
        mark_changed(&mut self.changed_stocks, share.stock, stock);
        true
    }
}
