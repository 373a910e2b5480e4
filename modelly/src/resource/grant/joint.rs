//! Gathering the participants of an action, and letting them go.

use crate::action::state::{Failure, Record};
use crate::declare::Model;
use crate::resource::state::ClaimId;
use crate::support::AgentKey;
use crate::world::{Directive, World};

impl<M: Model> World<M> {
    /// Makes a granted claim's partners and team members busy with the action of this record.
    #[inline(never)]
    pub(crate) fn gather(&mut self, id: ClaimId, record: Record) {
        for position in 0..self.parts.ledger.begin_joint_action(id) {
            let agent = self.parts.ledger.add_participant(id, position);
            self.direct(agent, Directive::Join(record));
        }
    }

    /// Frees and wakes the participants of an action that has ended as its record says.
    #[inline(never)]
    pub(crate) fn disband(&mut self, id: ClaimId, record: Record) {
        let details = self.parts.ledger.claims[id].request.details_mut();
        let mut joined = std::mem::take(&mut details.joined);
        for agent in joined.drain(..) {
            self.parts.ledger.remove_participant(id, agent);
            self.direct(agent, Directive::Leave(record));
        }
        // The empty vector goes back, so that the next claim with this id reuses its allocation.
        self.parts.ledger.claims[id].request.details_mut().joined = joined;
    }

    /// Closes the stocks of a removed agent, and fails the claims that wait for them.
    #[inline(never)]
    pub(crate) fn close_stocks(&mut self, agent: AgentKey) {
        let waiters = self.parts.ledger.disown(agent);
        self.fail_for_partner(waiters);
        for ticket in self.parts.ledger.sweep() {
            self.forget(Some(ticket));
        }
    }

    /// Ends the commitments of a removed agent, and fails the claims that name it as a partner. The
    /// agent must already have left any joint action.
    #[inline(never)]
    pub(crate) fn end_commitments(&mut self, agent: AgentKey) {
        let awaiting = self.parts.ledger.forget_agent(agent, self.list.now());
        self.flag_ledger_work();
        self.fail_for_partner(awaiting);
    }

    fn fail_for_partner(&mut self, claims: impl IntoIterator<Item = (ClaimId, u64)>) {
        for (id, serial) in claims {
            // A hook run earlier in this loop may have closed the claim.
            let claim = &self.parts.ledger.claims[id];
            if claim.is_waiting() && claim.serial == serial {
                self.direct(claim.agent, Directive::Fail(Failure::PartnerGone));
            }
        }
    }
}
