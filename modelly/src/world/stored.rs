//! The world's part of a checkpoint.

mod hosts;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Id, Population, Select, Selection};
use crate::declare::{Agent, Host};

impl<A: Agent> Serialize for Selection<A> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.ids().collect::<Vec<_>>().serialize(serializer)
    }
}

impl<'de, A: Agent> Deserialize<'de> for Selection<A> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Vec::<Id<A>>::deserialize(deserializer)?
            .into_iter()
            .select())
    }
}

impl<H: Host> Population<H> {
    /// Whether a host is in this slot. A slot that was read from a file may be out of range.
    pub(crate) fn has(&self, slot: u32) -> bool {
        (self.slots.get(slot as usize)).is_some_and(super::Slot::exists)
    }
}
