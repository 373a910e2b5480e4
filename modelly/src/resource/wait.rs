//! What a model sees of a wait: the `on_wait` hook, `time_waited` and `requeue`.

use std::mem;

use super::state::ClaimId;
use super::state::Request;
use crate::action::state::{ActionState, Failure, Task};
use crate::action::state::{Incoming, Seniority, Sequel, Standing};
use crate::declare::ActionSet;
use crate::declare::{Agent, Hook, Host, Model};
use crate::world::Live;
use std::panic::Location;

impl<A: Agent> Live<'_, A> {
    /// How long the current action has been waiting or, once it has started, how long it waited.
    /// For a resumed action that is its latest wait, and for a part in another agent's it is zero.
    /// None if the agent is idle, as it is in the hook of an ending.
    #[must_use]
    pub fn time_waited(&self) -> Option<f64> {
        let activity = self.activity();
        let until = match activity.record.state {
            ActionState::Waiting => self.world.now(),
            _ => activity.record.since,
        };
        let claims = &self.ledger().claims;
        let waited = self.claim().map_or(0.0, |id| until - claims[id].since);
        activity.is_busy().then_some(waited)
    }

    /// Has a waiting action evaluate its `priority` and its needs again, as when a patient gets worse or
    /// a customer sees a shorter queue. False if the agent is not waiting.
    ///
    /// The time that it has waited and the end of its patience stay as they are. If its priority or its
    /// queue has changed, it goes behind those who have that priority there already.
    #[track_caller]
    pub fn requeue(&mut self) -> bool {
        let (Some(id), Task::Waiting(data)) = (self.claim(), &self.activity().task) else {
            return false;
        };
        let (record, mut again) = (self.activity().record, Request::default());
        self.write_request(data, record, &mut again);
        self.ledger().ask_for_owed(self.agent_key(), &mut again);
        let is_moved = !again.stocks().eq(self.ledger().claims[id].request.stocks());
        let keeps_place = !is_moved && data.priority(self) == { record.priority };
        let Some(mut incoming) = self.withdraw() else {
            return false;
        };
        incoming.ranked = false;
        incoming.sequel = if is_moved {
            Sequel::Moved
        } else {
            Sequel::Requeued
        };
        if let Some(seniority) = incoming.seniority.as_mut().filter(|_| !keeps_place) {
            seniority.serial = self.ledger_mut().stamps.issue();
        }
        let started = self.start(incoming, Location::caller());
        self.or_report(started).is_some()
    }
}

impl<H: Host> Live<'_, H> {
    /// Takes a waiting action out of its queues, with all that it needs to go back to its place.
    pub(super) fn withdraw(&mut self) -> Option<Incoming<H>> {
        let (id, data) = (self.claim()?, self.take_task()?);
        let claim = &mut self.ledger_mut().claims[id];
        claim.is_excused = true;
        let seniority = Seniority {
            serial: claim.serial,
            since: claim.since,
            deadline: claim.deadline,
        };
        let standing = claim.goes_first.then(|| {
            Box::new(Standing {
                goes_first: true,
                ..Standing::default()
            })
        });
        self.stop_watching_wait(&data);
        self.close_claim();
        let mut record = self.activity().record;
        record.state = if record.has_begun() {
            ActionState::Interrupted
        } else {
            ActionState::Pending
        };
        Some(Incoming {
            record,
            data,
            ranked: true,
            sequel: Sequel::Step,
            seniority: Some(Box::new(seniority)),
            standing,
        })
    }

    /// Calls the action's `on_wait`. Returns the action's state if the hook ended the wait.
    #[inline(always)]
    #[track_caller]
    pub(super) fn announce_wait(&mut self, id: ClaimId) -> Option<ActionState> {
        let task = &mut self.activity_mut().task;
        let Task::Waiting(mut data) = mem::replace(task, Task::Starting(None)) else {
            unreachable!("the action has just been made to wait");
        };
        self.call_hook(&mut data, Hook::Wait);
        match self.activity().task {
            Task::Starting(Some(ending)) => Some(self.end(data, ending)),
            Task::Starting(None) if self.has_lost_partner(id) => {
                Some(self.fail(data, Failure::PartnerGone))
            }
            Task::Starting(None) => {
                self.activity_mut().task = Task::Waiting(data);
                None
            }
            // The hook removed the agent.
            _ => Some(ActionState::Interrupted),
        }
    }

    /// Whether `on_wait` removed a partner. The removal could not fail the action at the time, because
    /// the action's data was lent to the hook.
    #[inline]
    fn has_lost_partner(&self, id: ClaimId) -> bool {
        let (ledger, request) = (self.ledger(), &self.ledger().claims[id].request);
        request.stocks().any(|key| ledger.stocks.is_gone(key))
            || request.partners().iter().any(|&partner| {
                !H::Model::with_host(partner.agent.kind, |host| host.exists(self.world, partner))
            })
    }
}
