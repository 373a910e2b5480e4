//! How the engine refers to an agent whose type it does not know.

use super::AgentNumber;
use crate::checkpoint::format::stored_struct;

/// A host that exists, of any type. It is valid until the host's slot is freed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
// It is packed so that a small field beside it fits in the same eight bytes.
#[repr(Rust, packed(2))]
pub struct AgentKey {
    /// The position of its type in the model's list. The model itself is 0.
    pub(crate) kind: u16,
    pub(crate) slot: u32,
}

/// An [`Id`](crate::Id) without its type. Unlike a key, it can outlast its agent.
#[derive(Clone, Copy)]
pub struct AnyId {
    pub(crate) agent: AgentKey,
    pub(crate) number: AgentNumber,
}

stored_struct! { AgentKey as StoredAgent { kind, slot } }
stored_struct! { AnyId as StoredAnyId { agent, number } }
