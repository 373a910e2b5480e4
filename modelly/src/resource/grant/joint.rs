//! Gathering the participants of an action, and letting them go.

use crate::action::state::{Failure, Record};
use crate::declare::Model;
use crate::resource::state::{AgentKey, ClaimId};
use crate::support::AgentName;
use crate::world::{Directive, World};

impl<M: Model> World<M> {
    /// Makes a granted claim's partners and team members busy with the action of this record.
    #[inline(never)]
    pub(crate) fn gather(&mut self, id: ClaimId, record: Record) {
        let claim = &mut self.parts.ledger.claims[id];
        let details = claim.request.details_mut();
        let partners = details.partners.iter().map(|partner| partner.party);
        details.joined.extend(partners);
        let (leader, count) = (claim.party, details.joined.len());
        let commitments = self.parts.ledger.commitments_mut(leader);
        (commitments.leads, commitments.left) = (Some(id), None);
        for index in 0..count {
            let party = self.parts.ledger.claims[id].request.joined()[index];
            let commitments = self.parts.ledger.commitments_mut(party);
            (commitments.joined, commitments.left) = (Some(id), None);
            self.direct(party, Directive::Join(record));
        }
    }

    /// Frees and wakes the participants of an action that has ended as its record says.
    #[inline(never)]
    pub(crate) fn disband(&mut self, id: ClaimId, record: Record) {
        let details = self.parts.ledger.claims[id].request.details_mut();
        let mut joined = std::mem::take(&mut details.joined);
        for party in joined.drain(..) {
            self.parts.ledger.commitments_mut(party).joined = None;
            self.direct(party, Directive::Leave(record));
        }
        // For the next claim in this place.
        self.parts.ledger.claims[id].request.details_mut().joined = joined;
    }

    /// Tells everyone in a joint action who is breaking it up, unless another has already.
    pub(crate) fn note_leaver(&mut self, id: ClaimId, leaver: Option<AgentName>) {
        let ledger = &mut self.parts.ledger;
        let claim = &ledger.claims[id];
        if claim.request.joined().is_empty() {
            return;
        }
        for party in claim.request.joined().iter().chain([&claim.party]) {
            let left = &mut ledger.commitments.entry(*party).or_default().left;
            *left = left.or(leaver);
        }
    }

    /// Undoes every tie of an agent that is being removed, and has left any joint action.
    pub(crate) fn end_commitments(&mut self, party: AgentKey) {
        let now = self.now();
        let ledger = &mut self.parts.ledger;
        ledger.release(party, None, now);
        let Some(commitments) = ledger.commitments.remove(&party) else {
            return;
        };
        for (team, unit) in commitments.teams {
            ledger.remove_unit(team, unit, now);
        }
        let awaiting: Vec<_> = commitments
            .awaited_by
            .into_values()
            .map(|id| (id, ledger.claims[id].serial))
            .collect();
        self.flag_ledger_work();
        for (id, serial) in awaiting {
            // An earlier hook may have ended it.
            let claim = &self.parts.ledger.claims[id];
            if claim.is_waiting() && claim.serial == serial {
                self.direct(claim.party, Directive::Fail(Failure::PartnerGone));
            }
        }
    }
}
