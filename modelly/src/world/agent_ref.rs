use std::ops::Deref;

use super::population::Slot;
use super::{ActionRef, Agent, Id, World};

/// A look at an agent, which cannot change it. It derefs to the struct.
pub struct AgentRef<'w, A: Agent> {
    state: &'w Slot<A>,
    slot: u32,
    now: f64,
}

impl<'w, A: Agent> AgentRef<'w, A> {
    #[inline]
    pub(crate) fn new(world: &'w World<A::Model>, slot: u32) -> Self {
        Self {
            state: world.population().slot(slot),
            slot,
            now: world.now(),
        }
    }

    #[must_use]
    pub fn id(&self) -> Id<A> {
        Id::new(self.state.number, self.slot)
    }

    /// The struct, for a borrow that outlasts this value.
    #[must_use]
    pub fn data(&self) -> &'w A {
        self.state.data()
    }

    #[must_use]
    pub fn is_busy(&self) -> bool {
        self.state.activity.is_busy()
    }

    #[must_use]
    pub fn current_action(&self) -> Option<ActionRef<'w, A>> {
        self.state.activity.current(self.now)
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
