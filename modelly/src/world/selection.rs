//! Agents set aside from a query, so that they can be changed.

use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;

use super::{AgentRef, Context, Id, Live};
use crate::declare::Agent;
use crate::random::{below, shuffle};
use crate::support::{AgentNumber, Scratch};

/// Some agents, in an order. It borrows nothing, so they can be changed, moved and removed while
/// it is gone through. [`select`](Select::select) makes one from any query, in a buffer that is
/// used again.
///
/// ```
/// use modelly::prelude::*;
///
/// #[model(agents(Sheep))]
/// struct Farm;
///
/// #[agent]
/// struct Sheep {
///     age: u32,
/// }
///
/// let mut sim = Simulation::new(Farm, 1);
/// for age in 0..10 {
///     sim.spawn(Sheep { age });
/// }
/// let old = sim.agents::<Sheep>().filter(|sheep| sheep.age > 5).select();
/// old.shuffled(&mut sim).take(3).for_each(&mut sim, |sheep| sheep.remove());
/// assert_eq!(sim.count::<Sheep>(), 7);
/// ```
#[must_use]
pub struct Selection<A> {
    /// The number and the slot of each agent.
    members: Scratch,
    agent: PhantomData<fn() -> A>,
}

impl<A: Agent> Selection<A> {
    fn new() -> Self {
        Self {
            members: Scratch::new(),
            agent: PhantomData,
        }
    }

    fn push(&mut self, id: Id<A>) {
        self.members.0.push(({ id.number }.to_bits(), id.slot));
    }

    /// How many were selected, whether or not they have since been removed.
    #[must_use]
    pub fn len(&self) -> usize {
        self.members.0.len()
    }

    /// Whether none was selected.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.members.0.is_empty()
    }

    /// Their ids.
    pub fn ids(&self) -> impl Iterator<Item = Id<A>> + Clone {
        self.members.0.iter().copied().filter_map(Self::id)
    }

    fn id((number, slot): (u64, u32)) -> Option<Id<A>> {
        Some(Id::new(AgentNumber::from_bits(number)?, slot))
    }

    /// The same agents in a random order.
    pub fn shuffled(mut self, context: &mut impl Context) -> Self {
        shuffle(context.rng(), &mut self.members.0);
        self
    }

    /// The first `count`, or all if there are fewer. After `shuffled`, that is a random sample.
    pub fn take(mut self, count: usize) -> Self {
        self.members.0.truncate(count);
        self
    }

    /// One of those that have not been removed, at random.
    #[expect(clippy::cast_possible_truncation, reason = "slots fit a u32")]
    pub fn random<'c>(
        &self,
        context: &'c mut impl Context<Model = A::Model>,
    ) -> Option<Live<'c, A>> {
        // Random guesses usually succeed at once. After `len` misses nearly all must be gone, and a
        // scan costs no more than the guesses did.
        for _ in 0..self.len() {
            let guess = Self::id(self.members.0[below(context.rng(), self.len() as u32) as usize])?;
            if context.get(guess).is_some() {
                return context.get_mut(guess);
            }
        }
        let count = self.ids().filter(|&id| context.get(id).is_some()).count();
        let drawn = below(context.rng(), count as u32) as usize;
        let id = self
            .ids()
            .filter(|&id| context.get(id).is_some())
            .nth(drawn)?;
        context.get_mut(id)
    }

    /// Calls `visit` with each, but for those removed before their turn.
    pub fn for_each(
        &self,
        context: &mut impl Context<Model = A::Model>,
        mut visit: impl FnMut(&mut Live<'_, A>),
    ) {
        for id in self.ids() {
            if let Some(mut agent) = context.get_mut(id) {
                visit(&mut agent);
            }
        }
    }
}

/// The ids, in order, whether or not the agents have since been removed.
impl<A: Agent> IntoIterator for Selection<A> {
    type Item = Id<A>;
    type IntoIter = IntoIds<A>;

    fn into_iter(self) -> IntoIds<A> {
        IntoIds {
            selection: self,
            next: 0,
        }
    }
}

pub struct IntoIds<A> {
    selection: Selection<A>,
    next: usize,
}

impl<A> Clone for IntoIds<A> {
    fn clone(&self) -> Self {
        Self {
            selection: self.selection.clone(),
            next: self.next,
        }
    }
}

impl<A: Agent> Iterator for IntoIds<A> {
    type Item = Id<A>;

    fn next(&mut self) -> Option<Id<A>> {
        let member = *self.selection.members.0.get(self.next)?;
        self.next += 1;
        Selection::id(member)
    }
}

impl<A> Clone for Selection<A> {
    fn clone(&self) -> Self {
        Self {
            members: self.members.clone(),
            agent: PhantomData,
        }
    }
}

impl<A: Agent> fmt::Debug for Selection<A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.ids()).finish()
    }
}

/// What a query yields.
pub trait Found {
    type Agent: Agent;

    fn found(&self) -> Id<Self::Agent>;
}

impl<A: Agent> Found for Id<A> {
    type Agent = A;

    fn found(&self) -> Id<A> {
        *self
    }
}

impl<A: Agent> Found for AgentRef<'_, A> {
    type Agent = A;

    fn found(&self) -> Id<A> {
        self.id()
    }
}

/// Turns an iterator over agents, neighbours or ids into a [`Selection`].
pub trait Select<A: Agent>: Iterator<Item: Found<Agent = A>> + Sized {
    /// All of them, in this order.
    fn select(self) -> Selection<A> {
        let mut selection = Selection::new();
        self.for_each(|agent| selection.push(agent.found()));
        selection
    }

    /// A selection for each key that some of them have.
    fn group_by<K: Ord>(self, mut key: impl FnMut(&Self::Item) -> K) -> BTreeMap<K, Selection<A>> {
        let mut groups = BTreeMap::new();
        for agent in self {
            let group = groups.entry(key(&agent)).or_insert_with(Selection::new);
            group.push(agent.found());
        }
        groups
    }
}

impl<A: Agent, I: Iterator<Item: Found<Agent = A>>> Select<A> for I {}
