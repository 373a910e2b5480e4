//! What a condition is given: only things whose changes the runtime sees.

use std::ops::Deref;

use super::{ActionOf, ActionRef, Agent, Host, Id, World};

/// The host of a conditional event, as its condition sees it. It derefs to the struct.
///
/// It offers nothing that can change unnoticed, so a condition cannot go stale.
pub struct View<'w, H: Host> {
    world: &'w World<H::Model>,
    slot: u32,
}

impl<'w, H: Host> View<'w, H> {
    #[inline]
    pub(crate) fn new(world: &'w World<H::Model>, slot: u32) -> Self {
        Self { world, slot }
    }
}

impl<'w, A: Agent> View<'w, A> {
    #[must_use]
    pub fn id(&self) -> Id<A> {
        self.world.population().id(self.slot)
    }

    #[must_use]
    pub fn is_busy(&self) -> bool {
        self.current_action().is_some()
    }

    /// Whether the current action is a `T`.
    #[must_use]
    pub fn is_doing<T: ActionOf<A>>(&self) -> bool {
        self.current_action().is_some_and(|action| action.is::<T>())
    }

    #[must_use]
    pub fn current_action(&self) -> Option<Doing<'w, A>> {
        let activity = &self.world.population().slot(self.slot).activity;
        activity.current(activity.record.since).map(Doing)
    }
}

impl<H: Host> Deref for View<'_, H> {
    type Target = H;

    #[inline]
    fn deref(&self) -> &H {
        self.world.population().slot(self.slot).data()
    }
}

/// An agent's current action as a condition sees it: without its progress.
pub struct Doing<'w, A: Host>(ActionRef<'w, A>);

impl<'w, A: Host> Doing<'w, A> {
    /// Whether the action is a `T`.
    #[must_use]
    pub fn is<T: ActionOf<A>>(&self) -> bool {
        self.0.is::<T>()
    }

    /// The action's own struct, if it is a `T`.
    #[must_use]
    pub fn data<T: ActionOf<A>>(&self) -> Option<&'w T> {
        self.0.data()
    }

    #[must_use]
    pub fn name(&self) -> &'static str {
        self.0.name()
    }

    #[must_use]
    pub fn priority(&self) -> f64 {
        self.0.priority()
    }
}
