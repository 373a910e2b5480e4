//! `Team`: a stock whose units are agents.

use std::marker::PhantomData;

use super::common::{change, join, queue_methods, read, receipts};
use super::needs::needs;
use super::pick::pick_methods;
use crate::checkpoint::format::{serialize_as_stored, stored_struct};
use crate::declare::Agent;
use crate::resource::state::Verb;
use crate::resource::state::{Discipline, Receipt, StockKind};
use crate::support::{Handle, PartKey, typed_handle};
use crate::world::{Directive, Id, Live, Look, Part, Parts};
use std::fmt::Arguments;

/// Agents who serve others, such as the operators of a call centre. One that an action `uses` takes
/// part in it, and is busy until it ends. It starts empty.
///
/// ```
/// use modelly::prelude::*;
///
/// #[model(agents(Nurse, Patient))]
/// struct Clinic {
///     nurses: Team<Nurse>,
/// }
///
/// #[agent]
/// struct Nurse {
///     grade: u8,
/// }
///
/// #[agent(actions(Suture), starts = Suture)]
/// struct Patient;
///
/// #[action(agent = Patient, duration = 10.0,
///          uses = nurses.matching(2, |least, nurse| nurse.grade >= *least))]
/// struct Suture;
///
/// let mut sim = Simulation::new(Clinic { nurses: Team::new() }, 1);
/// let nurses = sim.model().nurses;
/// for grade in [1, 3] {
///     nurses.enlist(&mut sim.spawn(Nurse { grade }));
///     sim.spawn(Patient);
/// }
/// sim.run()?;
/// assert_eq!(sim.now(), 20.0);
/// # Ok::<(), modelly::Error>(())
/// ```
#[must_use]
pub struct Team<A> {
    key: PartKey,
    discipline: Discipline,
    member: PhantomData<fn(A) -> A>,
}

typed_handle!(Team);

impl<A: Agent> Team<A> {
    /// A team with no members.
    pub fn new() -> Self {
        Self::default()
    }

    queue_methods!();
    pick_methods!(A);

    /// Makes the agent a member, if it is not one. It may be in several teams, and leaves them all
    /// when it is removed.
    #[track_caller]
    pub fn enlist(self, agent: &mut Live<'_, A>) {
        let exists = agent.check_exists();
        if agent.or_blame(exists).is_none() {
            return;
        }
        // Filters read the members' fields, so changes to agents of this type must be tracked.
        agent.population().is_read.set(true);
        agent.apply(Directive::TrackAvailability);
        agent.report_availability();
        let (member, claim) = (agent.id().untyped(), agent.claim());
        change(agent, self.key, |ledger, now| {
            ledger.enlist(self.key, member, claim, now);
        });
    }

    /// Takes the agent off the team. It finishes any action that it is in.
    #[track_caller]
    pub fn dismiss(self, agent: &mut Live<'_, A>) {
        let member = agent.agent_key();
        change(agent, self.key, |ledger, now| {
            ledger.dismiss(self.key, member, now);
        });
    }

    /// How many members could join an action now.
    #[track_caller]
    pub fn free_units(self, look: &impl Look) -> usize {
        read(look, self.key).units.free_count()
    }

    /// The members that the agent was last granted from this team.
    pub fn granted<B: Agent>(self, agent: &Live<'_, B>) -> impl Iterator<Item = Id<A>> + use<A, B> {
        // Collected, so that the caller can go on to change them.
        let members: Vec<_> = receipts(agent, self.key)
            .filter_map(|receipt| match receipt {
                Receipt::Member(member) => Some(Id::new(member.number, member.agent.slot)),
                _ => None,
            })
            .collect();
        members.into_iter()
    }
}

impl<A> Default for Team<A> {
    fn default() -> Self {
        Self {
            key: PartKey::loose(Handle::Team),
            discipline: Discipline::default(),
            member: PhantomData,
        }
    }
}

impl<A> Part for Team<A> {
    fn join(&mut self, parts: &mut Parts, name: Arguments<'_>) {
        let Some(name) = &parts.name_if_new(Handle::Team, self.key, name) else {
            return;
        };
        self.key = join(parts, name, StockKind::Team, self.discipline, 0.0);
    }
}

needs!([A: Agent] Team<A>: Uses => |team, request| team.units(1).ask(Verb::Use, request));

stored_struct! { [A] Team<A> as StoredPool { key, discipline; member } }
serialize_as_stored! { [A] Team<A> }
