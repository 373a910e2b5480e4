//! A read-only handle to an agent.

use std::ops::Deref;

use super::{Id, Population, World};
use crate::action::state::{ActionRef, ActionState};
use crate::declare::{Agent, StepOf};

/// A look at an agent, which cannot change it. It derefs to the struct, and a space takes it as it
/// does a [`Live`](super::Live): `roads.neighbours(&town)`.
pub struct AgentRef<'w, A: Agent> {
    pub(super) world: &'w World<A::Model>,
    pub(crate) slot: u32,
}

impl<'w, A: Agent> AgentRef<'w, A> {
    #[inline]
    pub(crate) fn new(world: &'w World<A::Model>, slot: u32) -> Self {
        Self { world, slot }
    }

    #[inline]
    fn population(self) -> &'w Population<A> {
        self.world.population()
    }

    /// The agent's id.
    #[must_use]
    pub fn id(&self) -> Id<A> {
        self.population().id(self.slot)
    }

    /// The struct, for a borrow that outlasts this value.
    #[must_use]
    pub fn data(&self) -> &'w A {
        self.population().slot(self.slot).data()
    }

    /// Whether it has an action, active or waiting.
    #[must_use]
    pub fn is_busy(&self) -> bool {
        self.population().activity(self.slot).is_busy()
    }

    /// Whether a `T` is under way. It is not while it waits: see [`is_waiting_to`](Self::is_waiting_to).
    #[must_use]
    pub fn is_doing<T: StepOf<A>>(&self) -> bool {
        self.population()
            .activity(self.slot)
            .has::<T>(ActionState::Active)
    }

    /// Whether the agent waits for what a `T` needs.
    #[must_use]
    pub fn is_waiting_to<T: StepOf<A>>(&self) -> bool {
        self.population()
            .activity(self.slot)
            .has::<T>(ActionState::Waiting)
    }

    /// The action that it is doing or waiting to do.
    #[must_use]
    pub fn current_action(&self) -> Option<ActionRef<'w, A>> {
        self.world.current_action(self.slot)
    }
}

impl<A: Agent> Deref for AgentRef<'_, A> {
    type Target = A;

    #[inline]
    fn deref(&self) -> &A {
        self.data()
    }
}

impl<A: Agent> Clone for AgentRef<'_, A> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<A: Agent> Copy for AgentRef<'_, A> {}
