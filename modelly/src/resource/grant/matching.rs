//! Chooses particular units for a claim. Where several needs could want the same unit, this is
//! bipartite matching between seats (one for each unit asked for) and candidates.

use crate::declare::Model;
use crate::resource::state::{ClaimId, Matcher, Need, Unit, UnitContent, whole};
use crate::support::{AgentKey, AnyId, PartKey};
use crate::world::{Availability, World};

/// An agent that must be interrupted before a claim can be granted.
#[derive(Clone, Copy)]
pub(super) enum Victim {
    /// The agent's action holds units of this stock.
    Holder(AgentKey, PartKey),
    /// The agent itself is wanted, as a named partner or as a member of this team.
    Wanted(AgentKey, Option<PartKey>),
}

#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub unit: u32,
    pub victim: Option<Victim>,
    identity: Identity,
}

/// What makes two candidates the same. An agent in several teams can still fill only one seat.
#[derive(Clone, Copy, PartialEq)]
enum Identity {
    Item(PartKey, u32),
    Agent(AgentKey),
}

impl<M: Model> World<M> {
    /// Picks distinct units for the claim's needs that have a matcher, in the order of the needs. None
    /// if there are not enough.
    pub(super) fn pick_units(&mut self, id: ClaimId) -> Option<Vec<Candidate>> {
        let needs = self.parts.ledger.claims[id].request.needs();
        let wanted = |need: &Need| {
            if need.matcher.is_some() {
                whole(need.amount)
            } else {
                0
            }
        };
        let mut choosy = needs
            .iter()
            .enumerate()
            .filter(|(_, need)| wanted(need) > 0);
        if let (Some((index, need)), None) = (choosy.next(), choosy.next()) {
            // A single need competes with no other, so it simply takes its best candidates.
            let count = wanted(need);
            return Some(self.shortlist(id, index, count)).filter(|best| best.len() == count);
        }
        let seats: Vec<_> = (0..)
            .zip(needs)
            .flat_map(|(index, need)| std::iter::repeat_n(index, wanted(need)))
            .collect();
        let mut shortlists = vec![Vec::new(); needs.len()];
        for &need in &seats {
            if shortlists[need].is_empty() {
                // With as many candidates as seats, one is left however the other seats are filled.
                shortlists[need] = self.shortlist(id, need, seats.len());
                shortlists[need].first()?;
            }
        }
        let lists: Vec<_> = seats.iter().map(|&need| &shortlists[need][..]).collect();
        let mut seated = Vec::new();
        for _ in &lists {
            seated.push(None);
            seat(seated.len() - 1, &lists, &mut seated, &mut Vec::new()).then_some(())?;
        }
        seated.into_iter().collect()
    }

    /// The best units for one need: free ones by preference and then idleness, then any that the
    /// claim could pre-empt.
    fn shortlist(&mut self, id: ClaimId, index: usize, length: usize) -> Vec<Candidate> {
        let claim = &self.parts.ledger.claims[id];
        let need = &claim.request.needs()[index];
        let Some(matcher) = need.matcher.as_deref() else {
            return Vec::new();
        };
        let units = &self.parts.ledger.stocks.get(need.stock).units;
        let consider = |unit| self.consider(id, need.stock, unit, matcher);
        let enough = if matcher.prefers() {
            usize::MAX
        } else {
            length
        };
        let mut accepted: Vec<_> = match need.tested {
            0 => units.free().filter_map(consider).take(enough).collect(),
            tested => units
                .changed_since(tested)
                .into_iter()
                .filter_map(consider)
                .take(enough)
                .collect(),
        };
        accepted.sort_by(|(a, _), (b, _)| a.total_cmp(b));
        let mut shortlist: Vec<_> = accepted
            .into_iter()
            .map(|(_, candidate)| candidate)
            .take(length)
            .collect();

        let (stamp, preempts) = (units.stamp, claim.preempts);
        if shortlist.is_empty() {
            self.parts.ledger.claims[id].request.details_mut().needs[index].tested = stamp;
        }
        if preempts && shortlist.len() < length {
            shortlist.extend(self.preemptable(id, index, length - shortlist.len()));
        }
        shortlist
    }

    /// The unit's cost, if the matcher accepts it. The claim's own agent and its partners are refused,
    /// since they are in the action already.
    fn consider(
        &self,
        id: ClaimId,
        stock: PartKey,
        unit: u32,
        matcher: &dyn Matcher,
    ) -> Option<(f64, Candidate)> {
        let claim = &self.parts.ledger.claims[id];
        let (cost, identity) = match &self.parts.ledger.stocks.get(stock).units.get(unit)?.content {
            UnitContent::Item(item) => (matcher.cost(&**item)?, Identity::Item(stock, unit)),
            UnitContent::Member(member) => {
                let agent = member.agent;
                if agent == claim.agent
                    || claim
                        .request
                        .partners()
                        .iter()
                        .any(|partner| partner.agent == agent)
                {
                    return None;
                }
                let data = M::with_host(agent.kind, |host| host.data(self, agent.slot));
                (matcher.cost(data)?, Identity::Agent(agent))
            }
        };
        if cost.is_nan() {
            self.parts.ledger.bad_cost.set(Some(claim.agent));
            return None;
        }
        let victim = None;
        Some((
            // Adding zero turns -0.0 into 0.0, which `total_cmp` would otherwise tell apart.
            cost + 0.0,
            Candidate {
                unit,
                victim,
                identity,
            },
        ))
    }

    /// Up to `count` matching units that are busy at a lower priority: the lowest priority first, and
    /// then the latest to start.
    fn preemptable(&mut self, id: ClaimId, index: usize, count: usize) -> Vec<Candidate> {
        let ledger = &self.parts.ledger;
        let (claim, need) = (
            &ledger.claims[id],
            &ledger.claims[id].request.needs()[index],
        );
        let (stock, matcher) = (need.stock, need.matcher.as_deref());
        let rank = |(index, unit): (u32, &Unit)| {
            let (agent, victim, holder) = match unit.content {
                UnitContent::Member(AnyId { agent, .. }) => (
                    agent,
                    Victim::Wanted(agent, Some(stock)),
                    ledger.joint_action(agent),
                ),
                UnitContent::Item(_) => {
                    let holder =
                        Some(&ledger.claims[unit.holder?]).filter(|holder| holder.interruptible)?;
                    (
                        holder.agent,
                        Victim::Holder(holder.agent, stock),
                        unit.holder,
                    )
                }
            };
            let (priority, since, victim) = match self.availability(agent) {
                Availability::Busy { priority, since } if priority < claim.priority => {
                    (priority + 0.0, since, Some(victim))
                }
                // A member's own queue comes first, unless this claim has just pre-empted to get it.
                Availability::Backlogged if claim.has_evicted => (f64::NEG_INFINITY, 0.0, None),
                _ => return None,
            };
            let (_, candidate) = self.consider(id, stock, index, matcher?)?;
            let started = holder.map_or(0, |holder| ledger.claims[holder].grant_stamp());
            Some((
                priority,
                since,
                started,
                Candidate {
                    victim,
                    ..candidate
                },
            ))
        };
        let mut ranked: Vec<_> = ledger
            .stocks
            .get(stock)
            .units
            .taken()
            .filter_map(rank)
            .collect();
        ranked.sort_by(|a, b| {
            a.0.total_cmp(&b.0)
                .then(b.1.total_cmp(&a.1))
                .then(b.2.cmp(&a.2))
        });
        let agrees = |candidate: &Candidate| match candidate.victim {
            Some(Victim::Wanted(member, _)) => self.would_yield(member, id),
            _ => true,
        };
        let candidates = ranked.into_iter().map(|(.., candidate)| candidate);
        candidates.filter(agrees).take(count).collect()
    }
}

/// Fills a seat from its list, moving others to their next choice if need be: an augmenting path.
fn seat(
    place: usize,
    lists: &[&[Candidate]],
    seated: &mut [Option<Candidate>],
    tried: &mut Vec<Identity>,
) -> bool {
    let sitter = |seated: &[Option<Candidate>], candidate: &Candidate| {
        seated
            .iter()
            .position(|other| other.is_some_and(|other| other.identity == candidate.identity))
    };
    let untaken = lists[place]
        .iter()
        .find(|candidate| sitter(seated, candidate).is_none());
    let found = untaken.or_else(|| {
        lists[place].iter().find(|candidate| {
            let is_new = !tried.contains(&candidate.identity);
            tried.push(candidate.identity);
            is_new
                && sitter(seated, candidate)
                    .is_some_and(|other| other != place && seat(other, lists, seated, tried))
        })
    });
    found
        .inspect(|&&candidate| seated[place] = Some(candidate))
        .is_some()
}
