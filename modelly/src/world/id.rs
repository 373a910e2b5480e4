//! The typed, lasting id of an agent.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;

use crate::checkpoint::format::{serialize_as_stored, stored_struct};
use crate::declare::Host;
use crate::support::{AgentKey, AgentName, AgentNumber, AnyId};

/// Names one agent of type `A`, for good. Once the agent is removed the id finds nobody, and nor does
/// it in another simulation, unless that is a later fork or was loaded from a checkpoint.
///
/// Ids sort in order of spawning, and print as `Sheep 3`.
#[repr(Rust, packed(4))]
pub struct Id<A> {
    /// The number is never reused, though the slot is.
    pub(super) number: AgentNumber,
    pub(crate) slot: u32,
    agent: PhantomData<fn() -> A>,
}

impl<A> Id<A> {
    #[inline]
    pub(crate) fn new(number: AgentNumber, slot: u32) -> Self {
        Self {
            number,
            slot,
            agent: PhantomData,
        }
    }

    /// 1 for the first agent of its type to be spawned, 2 for the next, and so on.
    #[inline]
    #[must_use]
    pub fn number(self) -> u64 {
        self.number.get()
    }
}

impl<A: Host> Id<A> {
    pub(crate) fn untyped(self) -> AnyId {
        let agent = AgentKey {
            kind: A::KIND,
            slot: self.slot,
        };
        AnyId {
            agent,
            number: self.number,
        }
    }
}

impl<A: Host> From<Id<A>> for AgentName {
    fn from(id: Id<A>) -> Self {
        Self {
            kind: A::NAME,
            number: id.number(),
        }
    }
}

impl<A: Host> PartialEq<Id<A>> for AgentName {
    fn eq(&self, id: &Id<A>) -> bool {
        *self == Self::from(*id)
    }
}

// These are written by hand because derived impls would require the same traits of `A`.
impl<A> Clone for Id<A> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<A> Copy for Id<A> {}

impl<A> PartialEq for Id<A> {
    fn eq(&self, other: &Self) -> bool {
        self.number() == other.number()
    }
}

impl<A> Eq for Id<A> {}

impl<A> PartialOrd for Id<A> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<A> Ord for Id<A> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.number().cmp(&other.number())
    }
}

impl<A> Hash for Id<A> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.number().hash(state);
    }
}

impl<A: Host> fmt::Display for Id<A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", A::NAME, self.number())
    }
}

impl<A: Host> fmt::Debug for Id<A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

stored_struct! { [A] Id<A> as StoredId { number, slot; agent } }
serialize_as_stored! { [A] Id<A> }
