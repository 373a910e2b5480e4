//! Working through the desk's jobs. Each job makes at most one grant or eviction, and then queues
//! its own sequel, since the hooks that it sets off may change anything.

use super::assessment::Verdict;
use super::matching::Victim;
use crate::action::state::Failure;
use crate::condition::state::Source;
use crate::declare::Model;
use crate::resource::state::{ClaimId, Job, Party, Stage};
use crate::support::PartKey;
use crate::world::{Standing, Summons, World};

impl<M: Model> World<M> {
    /// Has whatever the desk now wants done attended to after this event.
    #[inline(always)]
    pub(crate) fn heed_desk(&mut self) {
        let desk = &mut self.parts.desk;
        *self.alert.get_mut() |= !desk.jobs.is_empty();
        if !desk.news.is_empty() {
            self.tell_readers();
        }
    }

    #[inline(never)]
    fn tell_readers(&mut self) {
        while let Some(stock) = self.parts.desk.news.pop() {
            self.subscriptions.notify(Source::stock(stock.index));
            self.unreviewed = true;
        }
    }

    #[inline]
    pub(crate) fn work(&mut self, job: Job) {
        match job {
            Job::Admit(id, serial) | Job::Retry(id, serial) => {
                let claim = &self.parts.desk.claims[id];
                // The claim may have ended since, and its place gone to another.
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
            Job::Freed(party) => self.employ(party),
        }
        self.heed_desk();
    }

    #[inline(always)]
    fn admit(&mut self, id: ClaimId, job: Job) {
        if !self.parts.desk.admit_plain(id) {
            self.admit_any(id, job);
        }
    }

    #[inline(never)]
    fn admit_any(&mut self, id: ClaimId, job: Job) {
        let ready = self.condition_holds(id);
        self.parts.desk.set_ready(id, ready);
        if ready && self.attempt(id, job) {
            // If it was a rival that went, this one may yet be one too many.
            if self.parts.desk.claims[id].is_waiting() {
                self.parts.desk.follow_up(job);
            }
            return;
        }
        let desk = &mut self.parts.desk;
        let claim = &desk.claims[id];
        let full = claim
            .request
            .stocks()
            .find(|&stock| desk.stocks.get(stock).is_full() && !claim.is_returning);
        if let Some(full) = full {
            desk.stocks.get_mut(full).statistics.balked += 1;
            let party = claim.party;
            desk.claims[id].is_excused = true;
            self.summon(party, Summons::Fail(Failure::Balked));
        }
    }

    #[inline(always)]
    fn serve(&mut self, key: PartKey) {
        let Some(party) = self.parts.desk.serve_plain(key, self.list.now()) else {
            return self.serve_any(key);
        };
        self.begin_granted(party);
        self.parts.desk.offer_first(key);
    }

    #[inline(never)]
    fn serve_any(&mut self, key: PartKey) {
        self.parts.desk.stocks.get_mut(key).is_on_offer = false;
        if self.parts.desk.stocks.get(key).is_overdrawn()
            && let Some(holder) = self.parts.desk.weakest_holder(key, self.ends())
        {
            self.parts.desk.offer_first(key);
            // Work that ends with the shift must not wait for the next one with nothing left to do.
            let desk = &self.parts.desk;
            return match desk.holder_out_of_time(key, self.now(), self.ends()) {
                Some(finished) => self.summon(finished, Summons::Finish),
                None => self.evict(Victim::Holder(holder, key)),
            };
        }
        let mut after = None;
        while let stock = self.parts.desk.stocks.get(key)
            && stock.could_serve()
            && let Some((order, id)) = stock.queue.head_after(after)
        {
            if self.attempt(id, Job::Serve(key)) {
                // What was granted may have been a rival's claim on another stock.
                return self.parts.desk.offer_first(key);
            }
            after = Some(order);
        }
        let units = &mut self.parts.desk.stocks.get_mut(key).units;
        units.offered = units.stamp;
    }

    /// Gives a free agent the next action of its own queue, or else to a claim that names it.
    #[inline(never)]
    fn employ(&mut self, party: Party) {
        if !self.parts.desk.ties.contains_key(&party) {
            return;
        }
        if self.standing(party) == Standing::Backlogged {
            return self.summon(party, Summons::Drain);
        }
        let (job, mut after) = (Job::Freed(party), None);
        while let Some((order, id)) = self.parts.desk.next_in(job, after) {
            if self.attempt(id, job) {
                return self.parts.desk.follow_up(job);
            }
            after = Some(order);
        }
    }

    /// Serves a queued claim, or one that it must let go first. True if anything came of it.
    #[inline(always)]
    fn attempt(&mut self, id: ClaimId, job: Job) -> bool {
        let Some((id, verdict)) = self.first_able(id, job) else {
            return false;
        };
        self.carry_out(id, verdict);
        true
    }

    fn carry_out(&mut self, id: ClaimId, verdict: Verdict) {
        if !self.condition_holds(id) {
            self.parts.desk.set_ready(id, false);
        } else if !self.requirement_holds(id) {
            let party = self.parts.desk.claims[id].party;
            self.summon(party, Summons::Fail(Failure::StartRequirement));
        } else if let Verdict::Evict(victim) = verdict {
            let serial = self.parts.desk.claims[id].serial;
            self.parts.desk.claims[id].has_evicted = true;
            self.evict(victim);
            self.parts.desk.jobs.push_front(Job::Retry(id, serial));
        } else if let Verdict::Able(picks) = verdict {
            self.grant(id, &picks);
        }
    }

    /// Conditions are reviewed after the desk's work, so one that matters is looked at afresh.
    #[inline(always)]
    fn condition_holds(&mut self, id: ClaimId) -> bool {
        let claim = &self.parts.desk.claims[id];
        let party = claim.party;
        !claim.has_condition || M::with_host(party.kind, |host| host.wait_is_over(self, party.slot))
    }

    /// What an action `requires` may have changed while it waited.
    #[inline(always)]
    fn requirement_holds(&mut self, id: ClaimId) -> bool {
        let claim = &self.parts.desk.claims[id];
        let party = claim.party;
        !claim.has_requirement
            || M::with_host(party.kind, |host| {
                host.still_meets_requirement(self, party.slot)
            })
    }

    #[inline]
    fn grant(&mut self, id: ClaimId, picks: &[u32]) {
        let now = self.now();
        self.parts.desk.grant(id, picks, now);
        let party = self.parts.desk.claims[id].party;
        self.begin_granted(party);
    }

    #[inline(always)]
    fn begin_granted(&mut self, party: Party) {
        M::with_host(
            party.kind,
            #[inline(always)]
            |host| host.begin_granted(self, party.slot),
        );
    }

    #[inline(never)]
    fn evict(&mut self, victim: Victim) {
        let (party, stock, summons) = match victim {
            Victim::Holder(party, stock) => (party, Some(stock), Summons::Displace),
            Victim::Wanted(party, team) => (party, team, Summons::CallAway),
        };
        if let Some(stock) = stock {
            self.parts.desk.stocks.get_mut(stock).statistics.preempted += 1;
        }
        self.summon(party, summons);
    }

    #[inline]
    pub(crate) fn summon(&mut self, party: Party, summons: Summons) {
        M::with_host(party.kind, |host| host.summon(self, party.slot, summons));
    }
}
