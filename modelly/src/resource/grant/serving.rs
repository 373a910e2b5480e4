//! Carries out the ledger's jobs. A job makes at most one grant or eviction and then queues a follow-up
//! job, because the hooks that it runs may change anything.

use super::assessment::Verdict;
use super::matching::Victim;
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
                    (_, Stage::Queued(_)) => _ = self.attempt(id, job),
                    _ => {}
                }
            }
            Job::Serve(stock) => self.serve(stock),
            Job::Freed(agent) => self.serve_freed_agent(agent),
        }
        self.flag_ledger_work();
    }

    #[inline(always)]
    fn admit(&mut self, id: ClaimId, job: Job) {
        if !self.parts.ledger.admit_simple(id) {
            self.admit_general(id, job);
        }
    }

    /// Puts a new claim in line and tries to serve it. If it must wait in a full queue, it balks.
    #[inline(never)]
    fn admit_general(&mut self, id: ClaimId, job: Job) {
        let ready = self.condition_holds(id);
        self.parts.ledger.set_ready(id, ready);
        if ready && self.attempt(id, job) {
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

    #[inline(always)]
    fn serve(&mut self, key: PartKey) {
        let Some(agent) = self.parts.ledger.serve_simple(key, self.list.now()) else {
            return self.serve_general(key);
        };
        self.begin_granted(agent);
        self.parts.ledger.request_scan_first(key);
    }

    /// Evicts a holder if an evicting stock is over capacity. Otherwise tries the head of each line, in
    /// queue order, until something comes of one.
    #[inline(never)]
    fn serve_general(&mut self, key: PartKey) {
        self.parts.ledger.stocks.get_mut(key).is_scan_pending = false;
        if self.parts.ledger.stocks.get(key).is_overdrawn()
            && let Some(holder) = self.parts.ledger.weakest_holder(key, self.ends())
        {
            self.parts.ledger.request_scan_first(key);
            // An action whose time is up at this instant completes. If it were evicted, it would wait
            // for the next shift with nothing left to do.
            let ledger = &self.parts.ledger;
            return match ledger.holder_out_of_time(key, self.now(), self.ends()) {
                Some(finished) => self.direct(finished, Directive::Finish),
                None => self.evict(Victim::Holder(holder, key)),
            };
        }
        let mut after = None;
        while let stock = self.parts.ledger.stocks.get(key)
            && stock.could_serve()
            && let Some((order, id)) = stock.queue.head_after(after)
        {
            if self.attempt(id, Job::Serve(key)) {
                // The claim served may have been on another stock, so this queue needs another scan.
                return self.parts.ledger.request_scan_first(key);
            }
            after = Some(order);
        }
        let units = &mut self.parts.ledger.stocks.get_mut(key).units;
        units.offered = units.stamp;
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
            if self.attempt(id, job) {
                return self.parts.ledger.follow_up(job);
            }
            after = Some(order);
        }
    }

    /// Acts on a queued claim, or on one that takes precedence over it. False if neither can be served.
    #[inline(always)]
    fn attempt(&mut self, id: ClaimId, job: Job) -> bool {
        let Some((id, verdict)) = self.first_able(id, job) else {
            return false;
        };
        self.carry_out(id, verdict);
        true
    }

    /// Grants a claim or evicts a victim for it, unless its `waits_for` or `requires` no longer holds.
    fn carry_out(&mut self, id: ClaimId, verdict: Verdict) {
        if !self.condition_holds(id) {
            self.parts.ledger.set_ready(id, false);
        } else if !self.requirement_holds(id) {
            let agent = self.parts.ledger.claims[id].agent;
            self.direct(agent, Directive::Fail(Failure::StartRequirement));
        } else if let Verdict::Evict(victim) = verdict {
            let serial = self.parts.ledger.claims[id].serial;
            self.parts.ledger.claims[id].has_evicted = true;
            self.evict(victim);
            self.parts.ledger.retry_first(id, serial);
        } else if let Verdict::Able(picks) = verdict {
            self.grant(id, &picks);
        }
    }

    /// Evaluates `waits_for` afresh, because conditions are reviewed only after the ledger's jobs.
    #[inline(always)]
    fn condition_holds(&mut self, id: ClaimId) -> bool {
        let claim = &self.parts.ledger.claims[id];
        let agent = claim.agent;
        !claim.has_condition || M::with_host(agent.kind, |host| host.wait_is_over(self, agent.slot))
    }

    /// Evaluates `requires` again, because it may have become false during the wait.
    #[inline(always)]
    fn requirement_holds(&mut self, id: ClaimId) -> bool {
        let claim = &self.parts.ledger.claims[id];
        let agent = claim.agent;
        !claim.has_requirement
            || M::with_host(agent.kind, |host| {
                host.still_meets_requirement(self, agent.slot)
            })
    }

    #[inline]
    fn grant(&mut self, id: ClaimId, picks: &[u32]) {
        let now = self.now();
        self.parts.ledger.grant(id, picks, now);
        let agent = self.parts.ledger.claims[id].agent;
        self.begin_granted(agent);
    }

    #[inline(always)]
    fn begin_granted(&mut self, agent: AgentKey) {
        M::with_host(
            agent.kind,
            #[inline(always)]
            |host| host.begin_granted(self, agent.slot),
        );
    }

    #[inline(never)]
    fn evict(&mut self, victim: Victim) {
        let (agent, stock, directive) = match victim {
            Victim::Holder(agent, stock) => (agent, Some(stock), Directive::Displace),
            Victim::Wanted(agent, team) => (agent, team, Directive::CallAway),
        };
        if let Some(stock) = stock {
            self.parts.ledger.stocks.get_mut(stock).statistics.preempted += 1;
        }
        self.direct(agent, directive);
    }

    #[inline]
    pub(crate) fn direct(&mut self, agent: AgentKey, directive: Directive) {
        M::with_host(agent.kind, |host| host.direct(self, agent.slot, directive));
    }
}
