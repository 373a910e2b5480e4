//! Gathering the participants of an action, and letting them go.

use crate::action::state::{Failure, Record};
use crate::declare::Model;
use crate::resource::state::{ClaimId, Party};
use crate::support::AgentName;
use crate::world::{Summons, World};

impl<M: Model> World<M> {
    /// Makes a granted claim's partners and team members busy with the action of this record.
    #[inline(never)]
    pub(crate) fn gather(&mut self, id: ClaimId, record: Record) {
        let claim = &mut self.parts.desk.claims[id];
        let details = claim.request.details_mut();
        let partners = details.partners.iter().map(|partner| partner.party);
        details.joined.extend(partners);
        let (leader, count) = (claim.party, details.joined.len());
        let ties = self.parts.desk.ties_mut(leader);
        (ties.leads, ties.left) = (Some(id), None);
        for index in 0..count {
            let party = self.parts.desk.claims[id].request.joined()[index];
            let ties = self.parts.desk.ties_mut(party);
            (ties.joined, ties.left) = (Some(id), None);
            self.summon(party, Summons::Join(record));
        }
    }

    /// Frees and wakes the participants of an action that has ended as its record says.
    #[inline(never)]
    pub(crate) fn disband(&mut self, id: ClaimId, record: Record) {
        let details = self.parts.desk.claims[id].request.details_mut();
        let mut joined = std::mem::take(&mut details.joined);
        for party in joined.drain(..) {
            self.parts.desk.ties_mut(party).joined = None;
            self.summon(party, Summons::Part(record));
        }
        // For the next claim in this place.
        self.parts.desk.claims[id].request.details_mut().joined = joined;
    }

    /// Tells everyone in a joint action who is breaking it up, unless another has already.
    pub(crate) fn note_leaver(&mut self, id: ClaimId, leaver: Option<AgentName>) {
        let desk = &mut self.parts.desk;
        let claim = &desk.claims[id];
        if claim.request.joined().is_empty() {
            return;
        }
        for party in claim.request.joined().iter().chain([&claim.party]) {
            let left = &mut desk.ties.entry(*party).or_default().left;
            *left = left.or(leaver);
        }
    }

    /// Undoes every tie of an agent that is being removed, and has left any joint action.
    pub(crate) fn untie(&mut self, party: Party) {
        let now = self.now();
        let desk = &mut self.parts.desk;
        desk.release(party, None, now);
        let Some(ties) = desk.ties.remove(&party) else {
            return;
        };
        for (team, unit) in ties.teams {
            desk.remove_unit(team, unit, now);
        }
        let awaiting: Vec<_> = ties
            .awaited_by
            .into_values()
            .map(|id| (id, desk.claims[id].serial))
            .collect();
        self.heed_desk();
        for (id, serial) in awaiting {
            // An earlier hook may have ended it.
            let claim = &self.parts.desk.claims[id];
            if claim.is_waiting() && claim.serial == serial {
                self.summon(claim.party, Summons::Fail(Failure::PartnerGone));
            }
        }
    }
}
