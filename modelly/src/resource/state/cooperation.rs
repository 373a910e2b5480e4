//! The ledger's part in work that takes several agents: joint actions and teams.

use super::{ClaimId, Job, Ledger, UnitContent};
use crate::support::{AgentKey, AgentName, AnyId, PartKey};

impl Ledger {
    /// Begins the joint action of a granted claim, and returns how many others take part.
    pub fn begin_joint_action(&mut self, id: ClaimId) -> usize {
        let claim = &mut self.claims[id];
        let details = claim.request.details_mut();
        let partners = details.partners.iter().map(|partner| partner.agent);
        details.joined.extend(partners);
        let leader = self.commitments.entry(claim.agent);
        (leader.leads, leader.left) = (Some(id), None);
        claim.request.joined().len()
    }

    /// Records that the participant at `position` has joined, and returns it.
    pub fn add_participant(&mut self, id: ClaimId, position: usize) -> AgentKey {
        let agent = self.claims[id].request.joined()[position];
        let commitments = self.commitments_mut(agent);
        (commitments.joined, commitments.left) = (Some(id), None);
        agent
    }

    /// The claim of the other agent's action that this one takes part in.
    pub fn joined_action(&self, agent: AgentKey) -> Option<ClaimId> {
        self.commitments.get(agent)?.joined
    }

    /// The claim of the joint action that an agent leads or takes part in.
    pub fn joint_action(&self, agent: AgentKey) -> Option<ClaimId> {
        let commitments = self.commitments.get(agent)?;
        commitments.joined.or(commitments.leads)
    }

    pub fn remove_participant(&mut self, id: ClaimId, agent: AgentKey) {
        let joined = &mut self.claims[id].request.details_mut().joined;
        joined.retain(|&other| other != agent);
        self.commitments_mut(agent).joined = None;
    }

    /// Records for everyone in a joint action who broke it up, unless that is recorded already.
    pub fn note_leaver(&mut self, id: ClaimId, leaver: Option<AgentName>) {
        let claim = &self.claims[id];
        if claim.request.joined().is_empty() {
            return;
        }
        for agent in claim.request.joined().iter().chain([&claim.agent]) {
            let left = &mut self.commitments.entry(*agent).left;
            *left = left.or(leaver);
        }
    }

    pub fn who_left(&self, agent: AgentKey) -> Option<AgentName> {
        self.commitments.get(agent)?.left
    }

    /// Remembers the kind of the action that an agent is leaving for another agent's.
    pub fn call_away(&mut self, agent: AgentKey, action: u16) {
        self.commitments_mut(agent).called_from = Some(action);
    }

    pub fn is_called_away(&self, agent: AgentKey) -> bool {
        let commitments = self.commitments.get(agent);
        commitments.is_some_and(|commitments| commitments.called_from.is_some())
    }

    /// The kind of the action that the agent was called away from, which is then forgotten.
    pub fn take_call(&mut self, agent: AgentKey) -> Option<u16> {
        self.commitments.get_mut(agent)?.called_from.take()
    }

    /// Sets whether the agent's interrupted action is to go first, and returns what that was.
    pub fn set_handing_back(&mut self, agent: AgentKey, is_handing_back: bool) -> bool {
        let own = self.commitments.get_mut(agent);
        own.is_some_and(|own| std::mem::replace(&mut own.is_handing_back, is_handing_back))
    }

    /// Asks for a free agent to be given its next queued action.
    pub fn request_queued_action(&mut self, agent: AgentKey) {
        self.jobs.push_back(Job::Freed(agent));
    }

    /// Adds an agent to a team, unless it is a member already. `claim` is the agent's own claim, whose
    /// class may change as a result.
    pub fn enlist(&mut self, team: PartKey, member: AnyId, claim: Option<ClaimId>, now: f64) {
        let commitments = self.commitments_mut(member.agent);
        if commitments.teams.iter().any(|&(other, _)| other == team) {
            return;
        }
        let available = commitments.available;
        let rank = commitments.rank;
        let unit = self.add_unit(team, UnitContent::Member(member), available, now);
        (self.stocks.get_mut(team).units.busy)
            .extend(rank.map(|(order, started)| (order, started, !unit)));
        self.commitments_mut(member.agent).teams.push((team, unit));
        if let Some(claim) = claim {
            self.reclassify(claim);
        }
    }

    pub fn dismiss(&mut self, team: PartKey, agent: AgentKey, now: f64) {
        let Some(commitments) = self.commitments.get_mut(agent) else {
            return;
        };
        let place = (commitments
            .teams
            .extract_if(.., |(other, _)| *other == team))
        .next();
        if let Some((_, unit)) = place {
            let rank = commitments.rank;
            self.remove_unit(team, unit, rank, now);
        }
    }

    /// Takes back what a removed agent keeps, and takes it off its teams. Returns the claims that
    /// name it as a partner, each with its serial number.
    pub fn forget_agent(&mut self, agent: AgentKey, now: f64) -> Vec<(ClaimId, u64)> {
        self.end_loans(agent, |_| true, now);
        let Some(commitments) = self.commitments.get_mut(agent) else {
            return Vec::new();
        };
        let (claims, rank) = (
            std::mem::take(&mut commitments.awaited_by).into_values(),
            commitments.rank,
        );
        for (team, unit) in std::mem::take(&mut commitments.teams) {
            self.remove_unit(team, unit, rank, now);
        }
        self.commitments.remove(agent);
        claims.map(|id| (id, self.claims[id].serial)).collect()
    }
}
