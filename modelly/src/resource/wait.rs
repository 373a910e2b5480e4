//! What a model sees of a wait: the `on_wait` hook and `time_waited`.

use std::mem;

use super::state::ClaimId;
use crate::action::state::{ActionState, Failure, Task};
use crate::declare::{Agent, Hook, Host, Model};
use crate::world::Live;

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
}

impl<H: Host> Live<'_, H> {
    /// Calls the action's `on_wait`. Returns the action's state if the hook ended the wait.
    #[inline]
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
        let partners = self.ledger().claims[id].request.partners();
        partners.iter().any(|&partner| {
            !H::Model::with_host(partner.agent.kind, |host| host.exists(self.world, partner))
        })
    }
}
