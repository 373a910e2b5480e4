//! The agent's side of a claim: making it, beginning the action at the grant, and closing it.

use rustc_hash::FxHashSet;

use super::state::{ClaimId, Ledger, Request, Stage};
use crate::action::state::{ActionState, EarlyEnd, Failure, Incoming, Record, Seniority, Task};
use crate::declare::{ActionSet, Host, Model, Outline, WAIT};
use crate::error::ErrorKind;
use crate::support::{AnyId, PartKey};
use crate::time::Rank;
use crate::trace::state::TraceKind;
use crate::world::{Directive, Due, Live, StreamRole, View};

impl<H: Host> Live<'_, H> {
    #[inline(always)]
    pub(crate) fn ledger(&self) -> &Ledger {
        &self.world.parts.ledger
    }

    #[inline(always)]
    pub(super) fn ledger_mut(&mut self) -> &mut Ledger {
        &mut self.world.parts.ledger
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

    /// Fills in a claim for an action, without yet submitting it. None if a partner has been removed.
    // Here and below, inlining in a debug build would swell the stack frame of every nested hook.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn draft_claim(
        &mut self,
        incoming: &Incoming<H>,
    ) -> Result<Option<ClaimId>, ErrorKind> {
        let claims = &mut self.ledger_mut().claims;
        let id = claims.vacancy();
        let mut request = claims[id].request.recycled();
        self.write_request(&incoming.data, incoming.record, &mut request);
        let checked = self.check_request(&mut request);
        let preempts = incoming.data.preempts(self);
        let seniority =
            checked.and_then(|possible| possible.then(|| self.seniority(incoming)).transpose());
        let agent = self.agent_key();
        let claims = &mut self.ledger_mut().claims;
        let Ok(Some(seniority)) = seniority else {
            claims.recycle(id);
            return seniority.map(|_| None);
        };
        let claim = &mut claims[id];
        claim.request.restore(request);
        (claim.agent, claim.preempts) = (agent, preempts);
        (claim.has_evicted, claim.is_excused) = (false, false);
        claim.is_returning = incoming.seniority.is_some() || incoming.place.is_some();
        (claim.serial, claim.since, claim.deadline) =
            (seniority.serial, seniority.since, seniority.deadline);
        self.describe_action(id, incoming.record, incoming.data.outline());
        Ok(Some(id))
    }

    /// Copies an action's settings into its claim, since the ledger cannot reach the action.
    #[inline(always)]
    pub(crate) fn describe_action(&mut self, id: ClaimId, record: Record, outline: &Outline) {
        let claim = &mut self.ledger_mut().claims[id];
        (claim.priority, claim.interruptible) = (record.priority, record.is_interruptible());
        (claim.has_condition, claim.has_requirement) =
            (outline.has_condition, outline.has_requirement);
    }

    #[inline(always)]
    pub(crate) fn write_request(&self, data: &H::Actions, record: Record, request: &mut Request) {
        request.is_resumed = record.has_begun();
        if data.outline().may_filter {
            self.write_filters(data, request);
        } else {
            data.needs(self, request);
        }
    }

    /// This is never inlined, because a checkpoint writes the request again and compares the addresses
    /// of its filters, and each inlined copy could give different addresses.
    #[inline(never)]
    fn write_filters(&self, data: &H::Actions, request: &mut Request) {
        data.needs(self, request);
    }

    /// Rejects an amount that is invalid or can never be met. False if a partner has been removed.
    #[inline(always)]
    fn check_request(&self, request: &mut Request) -> Result<bool, ErrorKind> {
        for need in request.needs() {
            ErrorKind::check_amount("amount", need.amount)?;
        }
        let stocks = &self.ledger().stocks;
        for share in request.shares() {
            let stock = stocks.get(share.stock);
            if !stock.could_ever_give(share.amount) {
                return Err(ErrorKind::NeverEnough {
                    resource: stocks.name(share.stock).to_owned(),
                    amount: share.amount,
                    most: stock.most,
                });
            }
        }
        Ok(match &mut request.details {
            Some(details) if !details.partners.is_empty() => {
                self.check_partners(&mut details.partners)
            }
            _ => true,
        })
    }

    /// Drops repeated partners and the agent itself. False if a partner has been removed.
    #[inline(never)]
    fn check_partners(&self, partners: &mut Vec<AnyId>) -> bool {
        let exist = partners.iter().all(|partner| {
            H::Model::with_host(partner.agent.kind, |host| host.exists(self.world, *partner))
        });
        let (own, mut seen) = (self.agent_key(), FxHashSet::default());
        seen.reserve(partners.len());
        partners.retain(|partner| partner.agent != own && seen.insert(partner.agent));
        exist
    }

    /// The claim's place in the order of arrival, and the start and deadline of its wait. A postponed
    /// action keeps all three, and a pre-empted one keeps only its place.
    #[inline(always)]
    fn seniority(&mut self, incoming: &Incoming<H>) -> Result<Seniority, ErrorKind> {
        if let Some(seniority) = &incoming.seniority {
            return Ok(**seniority);
        }
        let mut deadline = f64::INFINITY;
        if incoming.data.outline().has_patience {
            let stream = self.stream_for(StreamRole::Patience(incoming.record.kind));
            let patience = self.draw_time("patience", stream, |agent, rng| {
                incoming.data.draw_patience(agent, rng)
            })?;
            deadline = self.world.time_after(patience);
        }
        let stamps = &mut self.ledger_mut().stamps;
        Ok(Seniority {
            serial: incoming.place.map_or_else(|| stamps.issue(), u64::from),
            since: self.world.now(),
            deadline,
        })
    }

    /// Starts the action if its claim can be granted on the spot, and otherwise has it wait.
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[track_caller]
    pub(crate) fn submit(&mut self, id: ClaimId, incoming: Incoming<H>) -> ActionState {
        let now = self.world.now();
        self.set_claim(id);
        let &Outline {
            has_patience,
            has_condition,
            ..
        } = incoming.data.outline();
        let activity = self.activity_mut();
        activity.record = incoming.record;
        activity.record.state = ActionState::Waiting;
        activity.record.since = now;
        activity.task = Task::Waiting(incoming.data);
        let (is_committed, ledger) = (activity.is_committed, &mut self.world.parts.ledger);
        let simply = if is_committed {
            None
        } else {
            ledger.submit_simple(id, now)
        };
        if simply.unwrap_or_else(|| ledger.grant_if_uncontested(id, now)) {
            self.world.flag_ledger_work();
            return self.begin_granted();
        }

        self.trace_action(TraceKind::Waiting);
        if simply.is_none() {
            self.submit_general(id, is_committed);
        }
        if let Some(ended) = self.announce_wait(id) {
            return ended;
        }
        if has_condition {
            self.request_review_of(WAIT);
        }
        if has_patience {
            let deadline = self.ledger().claims[id].deadline;
            let target = self.target(Due::Completion);
            self.activity_mut().completion =
                self.world.queue(deadline.max(now), Rank::Last, target);
        }
        self.note_transition(self.activity().is_committed);
        self.world.flag_ledger_work();
        ActionState::Waiting
    }

    /// The general path, for a claim that has to wait and that `submit_simple` declined.
    #[inline(never)]
    fn submit_general(&mut self, id: ClaimId, is_committed: bool) {
        self.world
            .parts
            .ledger
            .submit(id, is_committed, self.world.list.now());
        let claim = &self.ledger().claims[id];
        for index in 0..claim.request.partners().len() {
            let partner = self.ledger().claims[id].request.partners()[index].agent;
            self.world.direct(partner, Directive::TrackAvailability);
        }
    }

    /// Starts a waiting action whose claim has been granted.
    #[inline]
    #[track_caller]
    pub(crate) fn begin_granted(&mut self) -> ActionState {
        let (Some(id), Some(data)) = (self.claim(), self.take_task()) else {
            return ActionState::Pending;
        };
        let request = &self.ledger().claims[id].request;
        let is_joint = !request.joined().is_empty() || !request.partners().is_empty();
        if is_joint || !request.needs().is_empty() {
            self.activity_mut().is_committed = true;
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
            self.blame_action(record.kind, cause);
            self.activity_mut().record = record;
            return self.end(data, EarlyEnd::MakeWay);
        }
        self.begin(record, data)
    }

    /// Fails a waiting action.
    pub(crate) fn refuse(&mut self, reason: Failure) {
        let Some(data) = self.take_task() else { return };
        if let Some(id) = self.claim().filter(|_| reason == Failure::Reneged) {
            let ledger = self.ledger_mut();
            for stock in ledger.claims[id].request.stocks() {
                ledger.stocks.get_mut(stock).statistics.reneged += 1;
            }
        }
        self.stop_watching_wait(&data);
        self.fail(data, reason);
    }

    /// Moves a waiting action to the front of the agent's own queue, so that the agent can join another
    /// agent's action. It keeps its place in line and its deadline.
    pub(super) fn postpone(&mut self) {
        let (Some(id), Some(data)) = (self.claim(), self.take_task()) else {
            return;
        };
        let claim = &mut self.ledger_mut().claims[id];
        claim.is_excused = true;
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
            place: None,
        };
        self.add_to_backlog(incoming, location);
    }

    /// Closes the agent's claim, if it has one. The record must already say how the action ended,
    /// because any participants are given a copy of it.
    #[inline]
    pub(crate) fn close_claim(&mut self) {
        let slot = self.slot as usize;
        let Some(id) = self
            .population_mut()
            .claims
            .get_mut(slot)
            .and_then(Option::take)
        else {
            return;
        };
        if !self
            .world
            .parts
            .ledger
            .close_simple(id, self.world.list.now())
        {
            self.close_general(id);
        }
        self.world.flag_ledger_work();
    }

    /// The general path, for a claim that `close_simple` declined.
    #[inline(never)]
    fn close_general(&mut self, id: ClaimId) {
        let claim = &self.ledger().claims[id];
        if !claim.request.joined().is_empty() {
            let record = self.shared_record();
            if record.state == ActionState::Interrupted {
                let name = self.state().name();
                self.ledger_mut().note_leaver(id, name);
            }
            self.world.disband(id, record);
        }
        self.world.parts.ledger.close(id, self.world.list.now());
    }

    /// Gives back what the action `releases`.
    #[inline]
    pub(crate) fn release_for(&mut self, data: &H::Actions) {
        if !data.outline().releases {
            return;
        }
        let mut request = Request::default();
        data.releases(self, &mut request);
        for stock in request.stocks() {
            self.release_stock(stock);
        }
    }

    pub(crate) fn release_stock(&mut self, stock: PartKey) -> bool {
        let (agent, now) = (self.agent_key(), self.world.now());
        let (claim, ledger) = (self.claim(), &mut self.world.parts.ledger);
        let released = ledger.release(agent, Some(stock), now);
        if let Some(id) = claim.filter(|&id| released && ledger.claims[id].is_waiting()) {
            ledger.reclassify(id);
        }
        self.world.flag_ledger_work();
        released
    }

    /// Keeps a waiting action in its queues only while its condition holds.
    pub(crate) fn review_wait(&mut self) {
        let Some(id) = self.claim().filter(|_| self.is_waiting_for_condition()) else {
            return;
        };
        let holds = self.track(WAIT, self.slot, Self::wait_condition);
        let ledger = self.ledger_mut();
        match (ledger.claims[id].stage, holds) {
            (Stage::Parked, true) => ledger.unpark(id),
            (Stage::Queued(_), false) => ledger.set_ready(id, false),
            _ => {}
        }
        self.world.flag_ledger_work();
    }

    /// Whether the `requires` of the waiting action still holds.
    pub(crate) fn still_meets_requirement(&self) -> bool {
        matches!(&self.activity().task, Task::Waiting(data) if data.can_start(self))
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
    pub(crate) fn stop_watching_wait(&mut self, data: &H::Actions) {
        if data.outline().has_condition {
            self.untrack(WAIT, self.slot);
        }
    }
}
