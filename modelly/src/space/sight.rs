//! The traits that say which handles may query a space about agents.

use crate::declare::{Agent, Host};
use crate::world::{AgentRef, Context, Live, Look, Trackable, View};

/// A [`Look`] through which agents of type `A` can be read.
#[diagnostic::on_unimplemented(
    message = "agents of type `{A}` cannot be read through `{Self}`",
    note = "pass the simulation, or the parameter of the hook or the condition"
)]
pub trait Sees<A: Agent>: Look<Model = A::Model> {
    /// Whether this is a condition's view, which must subscribe to what it reads.
    #[doc(hidden)]
    const FOLLOWS: bool;
}

impl<A: Agent, C: Context<Model = A::Model>> Sees<A> for C {
    const FOLLOWS: bool = false;
}

impl<A: Agent, B: Agent<Model = A::Model>> Sees<A> for AgentRef<'_, B> {
    const FOLLOWS: bool = false;
}

impl<A: Agent + Trackable, H: Host<Model = A::Model>> Sees<A> for View<'_, H> {
    const FOLLOWS: bool = true;
}

/// An agent of type `A` that asks about its own surroundings: a [`Live`], an [`AgentRef`] or a
/// [`View`].
#[diagnostic::on_unimplemented(
    message = "this space holds agents of type `{A}`, and `{Self}` is not one",
    note = "to look into it from outside, ask about a cell or a position, or pass the agent that `get` finds"
)]
pub trait Subject<A: Agent>: Sees<A> {
    #[doc(hidden)]
    fn own_slot(&self) -> u32;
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

impl<A: Agent + Trackable> Subject<A> for View<'_, A> {
    #[inline]
    fn own_slot(&self) -> u32 {
        self.id().slot
    }
}
