//! Carries out the ledger's jobs. A job makes at most one grant or eviction and then queues a follow-up
//! job, because the hooks that it runs may change anything.

use super::assessment::Verdict;
use crate::action::state::Failure;
use crate::condition::state::Source;
use crate::declare::Model;
use crate::resource::state::{ClaimId, Job, Stage};
use crate::support::{AgentKey, PartKey};
use crate::world::{Availability, Directive, World};

impl<M: Model> World<M> {
    /// Alerts the run loop to any pending jobs, and notifies the conditions that read a changed stock.
    /// It must be called after a change to the ledger.
    #[inline(always)]
    pub(crate) fn flag_ledger_work(&mut self) {
        let ledger = &self.parts.ledger;
        *self.alert.get_mut() |= ledger.has_jobs();
        if ledger.has_changed_stocks() {
            self.tell_readers();
        }
    }

    #[inline(never)]
    fn tell_readers(&mut self) {
        while let Some(stock) = self.parts.ledger.next_changed_stock() {
            self.subscriptions.notify(Source::stock(stock.index));
            self.unreviewed = true;
        }
    }

    #[inline]
    pub(crate) fn work(&mut self, job: Job) {
        match job {
            Job::Admit(id, serial) | Job::Retry(id, serial) => {
                let claim = &self.parts.ledger.claims[id];
                // The claim may have closed since the job was queued, and its id been reused.
                if claim.serial != serial {
                    return;
                }
                match (job, claim.stage) {
                    (Job::Admit(..), Stage::New | Stage::Queued(_)) => self.admit(id, job),
                    (_, Stage::Queued(_)) => _ = self.attempt_any(id, job),
                    _ => {}
                }
            }
            Job::Serve(stock) => self.serve(stock),
            Job::Freed(agent) => self.serve_freed_agent(agent),
            Job::Retime(timer) => self.retime(timer),
        }
        self.flag_ledger_work();
    }

    /// Puts a new claim in line and tries to serve it. If it must wait in a full queue, it balks.
    #[inline(never)]
    fn admit(&mut self, id: ClaimId, job: Job) {
        let ready = self.parts.ledger.claims[id].terms.is_gated || self.condition_holds(id);
        self.parts.ledger.set_ready(id, ready);
        for index in 0..self.parts.ledger.claims[id].request.shares().len() {
            let key = self.parts.ledger.claims[id].request.shares()[index].stock;
            if self.parts.ledger.stocks.get(key).batching().is_some() {
                self.parts.ledger.request_scan(key);
            }
        }
        if ready && self.attempt_any(id, job) {
            // If another claim was served instead, this one has still to face the queue limit.
            if self.parts.ledger.claims[id].is_waiting() {
                self.parts.ledger.follow_up(job);
            }
            return;
        }
        let ledger = &mut self.parts.ledger;
        let claim = &ledger.claims[id];
        let full = claim
            .request
            .stocks()
            .find(|&stock| ledger.stocks.get(stock).is_full() && !claim.is_returning);
        if let Some(full) = full {
            ledger.stocks.get_mut(full).statistics.balked += 1;
            let agent = claim.agent;
            ledger.claims[id].is_excused = true;
            self.direct(agent, Directive::Fail(Failure::Balked));
        }
    }

    /// Tries the head of each line, in queue order, until something comes of one.
    #[inline(always)]
    fn serve(&mut self, key: PartKey) {
        let stock = self.parts.ledger.stocks.get_mut(key);
        stock.is_scan_pending = false;
        if stock.tracking.is_some() && self.make_room(key) {
            return;
        }
        let mut after = None;
        while let stock = self.parts.ledger.stocks.get(key)
            && stock.could_serve()
            && let Some((order, id)) = stock.queue.head_after(after)
        {
            let has_acted = if self.parts.ledger.claims[id].is_simple {
                self.attempt::<true>(id, Job::Serve(key))
            } else {
                self.attempt_any(id, Job::Serve(key))
            };
            if has_acted {
                // The claim served may have been on another stock, so this queue needs another scan.
                return self.parts.ledger.request_scan_first(key);
            }
            after = Some(order);
        }
        let now = self.now();
        self.parts.ledger.end_scan(key, now);
    }

    /// Starts the next action of a free agent's own queue, or else serves a claim that names the agent.
    #[inline(never)]
    fn serve_freed_agent(&mut self, agent: AgentKey) {
        if self.parts.ledger.commitments(agent).is_none() {
            return;
        }
        if self.availability(agent) == Availability::Backlogged {
            return self.direct(agent, Directive::StartQueued);
        }
        let (job, mut after) = (Job::Freed(agent), None);
        while let Some((order, id)) = self.parts.ledger.next_in(job, after) {
            if self.attempt_any(id, job) {
                return self.parts.ledger.follow_up(job);
            }
            after = Some(order);
        }
    }

    /// Acts on a queued claim, or on one that takes precedence over it. False if neither can be served.
    #[inline(always)]
    fn attempt<const SIMPLE: bool>(&mut self, id: ClaimId, job: Job) -> bool {
        let verdict = self.assess::<SIMPLE>(id);
        let has_evicted = !SIMPLE && std::mem::take(&mut self.parts.ledger.claims[id].has_evicted);
        if matches!(verdict, Verdict::Unable) {
            return false;
        }
        if has_evicted || self.is_first::<SIMPLE>(id, &verdict, job) {
            self.carry_out::<SIMPLE>(id, verdict);
            return true;
        }
        self.attempt_in_turn(id, verdict, job)
    }

    #[inline(never)]
    fn attempt_any(&mut self, id: ClaimId, job: Job) -> bool {
        self.attempt::<false>(id, job)
    }

    #[inline(never)]
    fn attempt_in_turn(&mut self, id: ClaimId, verdict: Verdict, job: Job) -> bool {
        let first = self.give_way(id, verdict, job, &mut Vec::new());
        first
            .map(|(id, verdict)| self.carry_out::<false>(id, verdict))
            .is_some()
    }

    /// Grants a claim whose patience has run out as many units as there are, if that will do and there
    /// are some.
    #[inline(never)]
    pub(crate) fn serve_with_fewer(&mut self, id: ClaimId) {
        if !matches!(self.parts.ledger.claims[id].stage, Stage::Queued(_)) {
            return;
        }
        for index in 0..self.parts.ledger.claims[id].request.needs().len() {
            let need = &mut self.parts.ledger.claims[id].request.details_mut().needs[index];
            need.tested = 0;
            if let (true, count) = (need.or_fewer, need.count as usize) {
                let found = self
                    .shortlist(id, index, count)
                    .iter()
                    .map(|_| 1)
                    .sum::<u32>();
                self.parts.ledger.claims[id]
                    .request
                    .lower(index, found.max(1));
            }
        }
        if let verdict @ Verdict::Able(_) = self.assess::<false>(id) {
            self.carry_out::<false>(id, verdict);
        }
        self.flag_ledger_work();
    }

    /// Grants a claim or evicts a victim for it, unless its `waits_for` or `requires` no longer holds.
    #[inline(always)]
    fn carry_out<const SIMPLE: bool>(&mut self, id: ClaimId, verdict: Verdict) {
        let agent = self.parts.ledger.claims[id].agent;
        if !SIMPLE && !self.condition_holds(id) {
            self.parts.ledger.set_ready(id, false);
        } else if !SIMPLE && !self.requirement_holds(id) {
            self.direct(agent, Directive::Fail(Failure::StartRequirement));
        } else if let Verdict::Evict(victim) = verdict {
            let serial = self.parts.ledger.claims[id].serial;
            self.parts.ledger.claims[id].has_evicted = true;
            self.preempt(victim);
            self.parts.ledger.retry_first(id, serial);
        } else if let Verdict::Able(picks) = verdict {
            let now = self.now();
            self.parts.ledger.grant::<SIMPLE>(id, &picks, now);
            M::with_host(
                agent.kind,
                #[inline(always)]
                |host| host.begin_granted(self, agent.slot),
            );
        }
    }

    /// Evaluates `waits_for` afresh, because conditions are reviewed only after the ledger's jobs.
    #[inline(always)]
    pub(super) fn condition_holds(&mut self, id: ClaimId) -> bool {
        let claim = &self.parts.ledger.claims[id];
        let agent = claim.agent;
        !claim.terms.has_condition
            || M::with_host(agent.kind, |host| host.wait_is_over(self, agent.slot))
    }

    /// Evaluates `requires` again, because it may have become false during the wait.
    #[inline(always)]
    fn requirement_holds(&mut self, id: ClaimId) -> bool {
        let claim = &self.parts.ledger.claims[id];
        let agent = claim.agent;
        !claim.terms.has_requirement
            || M::with_host(agent.kind, |host| {
                host.still_meets_requirement(self, agent.slot)
            })
    }

    #[inline]
    pub(crate) fn direct(&mut self, agent: AgentKey, directive: Directive) {
        M::with_host(agent.kind, |host| host.direct(self, agent.slot, directive));
    }
}
