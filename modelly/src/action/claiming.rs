//! Actions that wait: making the claim, and what follows a grant, a refusal or the end of patience.

use std::mem;

use crate::error::ErrorKind;
use crate::table::PartKey;
use crate::time::Rank;
use crate::trace::TraceKind;
use crate::waiting::{ClaimId, Party, Request, Stage, Verb};
use crate::world::{
    ActionSet, ActionState, Deferred, Due, Failure, Host, Incoming, Live, Model, Purpose, Record,
    Seniority, Summons, Task, View, WAIT,
};

impl<H: Host> Live<'_, H> {
    #[inline]
    pub(crate) fn party(&self) -> Party {
        Party {
            kind: H::KIND,
            slot: self.slot,
        }
    }

    #[inline]
    pub(crate) fn claim(&self) -> Option<ClaimId> {
        *self.population().claims.get(self.slot as usize)?
    }

    #[inline]
    pub(crate) fn set_claim(&mut self, id: ClaimId) {
        let slot = self.slot as usize;
        let claims = &mut self.population_mut().claims;
        if claims.len() <= slot {
            claims.resize(slot + 1, None);
        }
        claims[slot] = Some(id);
    }

    /// Writes out an action's claim, which nobody knows of yet. None if it names an agent that is gone.
    #[inline]
    pub(super) fn draft_claim(
        &mut self,
        incoming: &Incoming<H>,
    ) -> Result<Option<ClaimId>, ErrorKind> {
        let id = self.world.parts.desk.claims.vacancy();
        let mut request = mem::take(&mut self.world.parts.desk.claims[id].request);
        self.write_request(&incoming.data, incoming.record, &mut request);
        let checked = self.check_request(&mut request);
        let preempts = incoming.data.preempts(self);
        let party = self.party();
        let claim = &mut self.world.parts.desk.claims[id];
        mem::swap(&mut claim.request, &mut request);
        (claim.party, claim.preempts) = (party, preempts);
        (claim.priority, claim.interruptible) =
            (incoming.record.priority, incoming.record.is_interruptible());
        (claim.has_condition, claim.has_evicted) = (incoming.data.outline().has_condition, false);
        claim.is_returning = incoming.seniority.is_some();

        let seniority =
            checked.and_then(|possible| possible.then(|| self.seniority(incoming)).transpose());
        let claims = &mut self.world.parts.desk.claims;
        match seniority {
            Ok(Some(Seniority {
                serial,
                since,
                deadline,
            })) => {
                (claims[id].serial, claims[id].since, claims[id].deadline) =
                    (serial, since, deadline);
            }
            _ => claims.recycle(id),
        }
        Ok(seniority?.map(|_| id))
    }

    /// Never inlined: a checkpoint asks again and compares the filters' addresses, of which each copy
    /// of this code could have its own.
    #[inline(never)]
    pub(crate) fn write_request(&self, data: &H::Actions, record: Record, request: &mut Request) {
        data.needs(self, request);
        if record.has_begun() {
            // What it keeps, took or put, it did the first time.
            request.needs.retain(|need| need.verb == Verb::Use);
        }
    }

    /// False if a partner is gone.
    #[inline]
    fn check_request(&self, request: &mut Request) -> Result<bool, ErrorKind> {
        let mut has_empty_need = false;
        for need in &request.needs {
            has_empty_need |= ErrorKind::check_amount("amount", need.amount)? == 0.0;
        }
        if has_empty_need {
            request.needs.retain(|need| need.amount > 0.0);
        }
        request.add_up();
        let stocks = &self.world.parts.desk.stocks;
        if let Some((key, amount)) = request
            .totals()
            .find(|&(key, amount)| !stocks.get(key).could_ever_give(amount))
        {
            let (resource, most) = (stocks.name(key).to_owned(), stocks.get(key).most);
            return Err(ErrorKind::NeverEnough {
                resource,
                amount,
                most,
            });
        }
        Ok(request.partners.is_empty() || self.check_partners(request))
    }

    /// Drops repeats and the agent itself. False if a partner is gone.
    #[inline(never)]
    fn check_partners(&self, request: &mut Request) -> bool {
        let exist = request.partners.iter().all(|partner| {
            H::Model::with_host(partner.party.kind, |host| host.exists(self.world, *partner))
        });
        let mut seen = vec![self.party()];
        request.partners.retain(|partner| {
            !seen.contains(&partner.party) && {
                seen.push(partner.party);
                true
            }
        });
        exist
    }

    #[inline]
    fn seniority(&mut self, incoming: &Incoming<H>) -> Result<Seniority, ErrorKind> {
        if let Some(seniority) = &incoming.seniority {
            return Ok(**seniority);
        }
        let (now, stream) = (
            self.world.now(),
            self.stream_for(Purpose::Patience(incoming.record.kind)),
        );
        let patience = self.draw_time("patience", stream, |agent, rng| {
            incoming.data.draw_patience(agent, rng)
        })?;
        Ok(Seniority {
            serial: self.world.parts.desk.stamp(),
            since: now,
            deadline: now + patience,
        })
    }

    /// Starts the action if its claim can be granted on the spot, and otherwise has it wait.
    #[inline]
    #[track_caller]
    pub(super) fn submit(&mut self, id: ClaimId, incoming: Incoming<H>) -> ActionState {
        let now = self.world.now();
        self.set_claim(id);
        let activity = self.activity_mut();
        activity.record = incoming.record;
        activity.record.state = ActionState::Waiting;
        activity.record.since = now;
        activity.task = Task::Waiting(incoming.data);
        if self.world.parts.desk.is_uncontested(id) {
            self.world.parts.desk.grant(id, &[], now);
            self.world.heed_desk();
            return self.begin_granted();
        }

        self.trace_action(TraceKind::Waiting);
        let tied = self.activity().tied;
        self.world.parts.desk.submit(id, tied, now);
        let claim = &self.world.parts.desk.claims[id];
        let (deadline, has_condition) = (claim.deadline.max(now), claim.has_condition);
        for index in 0..claim.request.partners.len() {
            let partner = self.world.parts.desk.claims[id].request.partners[index].party;
            self.world.summon(partner, Summons::Tie);
        }
        if let Some(ended) = self.announce_wait(id) {
            return ended;
        }
        let target = self.target(Due::Completion);
        self.activity_mut().completion = self.world.queue(deadline, Rank::Last, target);
        if has_condition {
            self.request_review_of(WAIT);
        }
        self.note_transition();
        self.world.heed_desk();
        ActionState::Waiting
    }

    /// Starts a waiting action whose claim has been granted.
    #[inline]
    #[track_caller]
    pub(crate) fn begin_granted(&mut self) -> ActionState {
        let (Some(id), Some(data)) = (self.claim(), self.take_task()) else {
            return ActionState::Pending;
        };
        let claim = &self.world.parts.desk.claims[id];
        let is_joint = !claim.joined.is_empty() || !claim.request.partners.is_empty();
        if claim.request.is_choosy()
            || claim
                .request
                .needs
                .iter()
                .any(|need| need.verb != Verb::Use)
        {
            self.activity_mut().tied = true;
        }
        self.stop_watching_wait(&data);
        self.trace_action(TraceKind::Granted);
        let mut record = self.activity().record;
        let drawn = self.draw_duration(&mut record, &data);
        if is_joint {
            self.activity_mut().record = record.started(self.world.now());
            self.world.gather(id, self.shared_record());
        }
        if let Err(cause) = drawn {
            let error = self
                .error_at(cause, data.outline().location)
                .about(H::Actions::NAMES[usize::from(record.kind)]);
            self.world.report(error);
            self.activity_mut().record = record;
            return self.end(data, Deferred::MakeWay);
        }
        self.begin(record, data)
    }

    /// Fails a waiting action.
    pub(crate) fn refuse(&mut self, reason: Failure) {
        let Some(data) = self.take_task() else { return };
        if let Some(id) = self.claim().filter(|_| reason == Failure::Reneged) {
            let desk = &mut self.world.parts.desk;
            for stock in desk.claims[id].request.stocks() {
                desk.stocks.get_mut(stock).statistics.reneged += 1;
            }
        }
        self.stop_watching_wait(&data);
        self.fail(data, reason);
    }

    /// Puts a waiting action first in the agent's own queue, so that the agent can join another's.
    pub(super) fn postpone(&mut self) {
        let (Some(id), Some(data)) = (self.claim(), self.take_task()) else {
            return;
        };
        let claim = &self.world.parts.desk.claims[id];
        let seniority = Seniority {
            serial: claim.serial,
            since: claim.since,
            deadline: claim.deadline,
        };
        self.stop_watching_wait(&data);
        self.close_claim();
        let mut record = self.activity().record;
        record.state = if record.has_begun() {
            ActionState::Interrupted
        } else {
            ActionState::Pending
        };
        let location = data.outline().location;
        let incoming = Incoming {
            record,
            data,
            ranked: true,
            seniority: Some(Box::new(seniority)),
        };
        self.add_to_backlog(incoming, f64::INFINITY, location);
    }

    /// Ends the claim of an action that has ended as the record says, if it has one.
    #[inline]
    pub(super) fn close_claim(&mut self) {
        let slot = self.slot as usize;
        let Some(id) = self
            .population_mut()
            .claims
            .get_mut(slot)
            .and_then(Option::take)
        else {
            return;
        };
        let claim = &self.world.parts.desk.claims[id];
        if !claim.joined.is_empty() {
            let record = self.shared_record();
            if record.state == ActionState::Interrupted {
                self.world.note_leaver(id, self.state().name());
            }
            self.world.disband(id, record);
        }
        self.world.parts.desk.close(id, self.world.list.now());
        self.world.heed_desk();
    }

    /// Gives back what the action `releases`.
    #[inline]
    pub(super) fn release_for(&mut self, data: &H::Actions) {
        if !data.outline().releases {
            return;
        }
        let mut request = Request::default();
        data.releases(self, &mut request);
        for need in request.needs {
            self.release_stock(need.stock);
        }
    }

    pub(crate) fn release_stock(&mut self, stock: PartKey) -> bool {
        let (party, now) = (self.party(), self.world.now());
        let (claim, desk) = (self.claim(), &mut self.world.parts.desk);
        let released = desk.release(party, Some(stock), now);
        if let Some(id) = claim.filter(|&id| released && desk.claims[id].is_waiting()) {
            desk.reclassify(id);
        }
        self.world.heed_desk();
        released
    }

    /// Keeps a waiting action in its queues only while its condition holds.
    pub(crate) fn review_wait(&mut self) {
        let Some(id) = self.claim().filter(|_| self.is_waiting_for_condition()) else {
            return;
        };
        let holds = self.track(WAIT, self.slot, Self::wait_condition);
        let desk = &mut self.world.parts.desk;
        match (desk.claims[id].stage, holds) {
            (Stage::Parked, true) => desk.wake_up(id),
            (Stage::Queued(_), false) => desk.set_ready(id, false),
            _ => {}
        }
        self.world.heed_desk();
    }

    pub(crate) fn wait_is_over(&mut self) -> bool {
        self.peek(WAIT, Self::wait_condition)
    }

    fn wait_condition(agent: &View<'_, H>) -> bool {
        matches!(&agent.activity().task, Task::Waiting(data) if data.is_ready(agent))
    }

    fn is_waiting_for_condition(&self) -> bool {
        matches!(&self.activity().task, Task::Waiting(data) if data.outline().has_condition)
    }

    #[inline]
    pub(super) fn stop_watching_wait(&mut self, data: &H::Actions) {
        if data.outline().has_condition {
            self.untrack(WAIT, self.slot);
        }
    }
}
