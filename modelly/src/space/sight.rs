//! The traits that say which handles may query a space about agents.

use std::panic::Location;

use super::state::Spaces;
use crate::condition::state::Source;
use crate::declare::{Agent, Host, Model};
use crate::error::ErrorKind;
use crate::world::{AgentRef, Context, Deciding, Live, Look, Roster, Trackable, View, World};

/// What can read a space: a [`Look`], or an agent that is [`Deciding`].
#[diagnostic::on_unimplemented(
    message = "a space cannot be read through `{Self}`",
    note = "pass the simulation, or the parameter of the hook or the condition"
)]
pub trait Survey: Misreads + Sized {
    /// The model being simulated.
    type Model: Model;

    /// Whether this is a condition's view, which must subscribe to what it reads.
    #[doc(hidden)]
    const FOLLOWS: bool;

    #[doc(hidden)]
    fn spaces(&self) -> &Spaces;

    #[doc(hidden)]
    fn roster<A: Agent<Model = Self::Model>>(&self) -> Roster<'_, A>;

    #[doc(hidden)]
    fn clock(&self) -> f64;

    /// The world, unless other threads are reading too.
    #[doc(hidden)]
    fn whole(&self) -> Option<&World<Self::Model>>;

    #[doc(hidden)]
    fn follow(&self, source: Source);

    /// Has a condition looked at again at this time.
    #[doc(hidden)]
    fn follow_until(&self, time: f64);

    /// Returns a query's value, or records its error for the run to return and gives `None`.
    #[doc(hidden)]
    #[inline(always)]
    #[track_caller]
    fn or_misread<T>(&self, result: Result<T, ErrorKind>) -> Option<T> {
        let location = Location::caller();
        result.map_err(|cause| self.misread(cause, location)).ok()
    }
}

#[doc(hidden)]
pub trait Misreads {
    fn misread(&self, cause: ErrorKind, location: &'static Location<'static>);
}

impl<L: Look> Survey for L {
    type Model = L::Model;
    const FOLLOWS: bool = L::IS_VIEW;

    #[inline(always)]
    fn spaces(&self) -> &Spaces {
        &self.look().parts.spaces
    }

    #[inline(always)]
    fn roster<A: Agent<Model = L::Model>>(&self) -> Roster<'_, A> {
        Roster(&self.look().population::<A>().slots)
    }

    #[inline(always)]
    fn clock(&self) -> f64 {
        self.look().now()
    }

    #[inline(always)]
    fn whole(&self) -> Option<&World<L::Model>> {
        Some(self.look())
    }

    #[inline(always)]
    fn follow(&self, source: Source) {
        self.depend_on(source);
    }

    #[inline(always)]
    fn follow_until(&self, time: f64) {
        self.look_again_at(time);
    }
}

impl<L: Look> Misreads for L {
    #[inline(always)]
    fn misread(&self, cause: ErrorKind, location: &'static Location<'static>) {
        self.look().misread(cause, location);
    }
}

impl<A: Agent> Survey for Deciding<'_, A> {
    type Model = A::Model;
    const FOLLOWS: bool = false;

    #[inline(always)]
    fn spaces(&self) -> &Spaces {
        self.frozen.spaces
    }

    #[inline(always)]
    fn roster<B: Agent<Model = A::Model>>(&self) -> Roster<'_, B> {
        self.frozen.roster()
    }

    #[inline(always)]
    fn clock(&self) -> f64 {
        self.now()
    }

    #[inline(always)]
    fn whole(&self) -> Option<&World<A::Model>> {
        None
    }

    #[inline(always)]
    fn follow(&self, _: Source) {}

    #[inline(always)]
    fn follow_until(&self, _: f64) {}
}

impl<A: Agent> Misreads for Deciding<'_, A> {
    #[inline(always)]
    fn misread(&self, cause: ErrorKind, location: &'static Location<'static>) {
        self.blame(cause, location);
    }
}

/// A [`Survey`] through which agents of type `A` can be read.
#[diagnostic::on_unimplemented(
    message = "agents of type `{A}` cannot be read through `{Self}`",
    note = "pass the simulation, or the parameter of the hook or the condition"
)]
pub trait Sees<A: Agent>: Survey<Model = A::Model> {}

impl<A: Agent, C: Context<Model = A::Model>> Sees<A> for C {}

impl<A: Agent, B: Agent<Model = A::Model>> Sees<A> for AgentRef<'_, B> {}

impl<A: Agent, B: Agent<Model = A::Model>> Sees<A> for Deciding<'_, B> {}

impl<A: Agent + Trackable, H: Host<Model = A::Model>> Sees<A> for View<'_, H> {}

/// An agent of type `A` that asks about its own surroundings: a [`Live`], an [`AgentRef`], a [`View`] or
/// one that is [`Deciding`].
#[diagnostic::on_unimplemented(
    message = "this space holds agents of type `{A}`, and `{Self}` is not one",
    note = "to look into it from outside, ask about a cell or a position, or pass the agent that `get` finds"
)]
pub trait Subject<A: Agent>: Sees<A> {
    #[doc(hidden)]
    fn own_slot(&self) -> u32;

    /// Has a condition follow this agent's close neighbours on a grid, if it can do so with no subscription.
    #[doc(hidden)]
    #[inline(always)]
    fn follow_surroundings(&self) -> bool {
        false
    }
}

impl<A: Agent> Subject<A> for Live<'_, A> {
    #[inline]
    fn own_slot(&self) -> u32 {
        self.slot
    }
}

impl<A: Agent> Subject<A> for AgentRef<'_, A> {
    #[inline]
    fn own_slot(&self) -> u32 {
        self.slot
    }
}

impl<A: Agent> Subject<A> for Deciding<'_, A> {
    #[inline]
    fn own_slot(&self) -> u32 {
        self.slot
    }
}

impl<A: Agent + Trackable> Subject<A> for View<'_, A> {
    #[inline]
    fn own_slot(&self) -> u32 {
        self.slot
    }

    #[inline(always)]
    fn follow_surroundings(&self) -> bool {
        self.note_surroundings()
    }
}
