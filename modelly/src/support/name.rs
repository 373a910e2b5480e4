//! How errors and traces name an agent.

use std::fmt;

#[cfg(feature = "checkpoints")]
use crate::checkpoint::format::{Loaded, Names, StoredName};

/// An agent as messages name it: its type and its number, such as `Sheep 3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AgentName {
    /// The name of its type.
    pub kind: &'static str,
    /// As [`Id::number`](crate::Id::number).
    pub number: u64,
}

impl fmt::Display for AgentName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.kind, self.number)
    }
}

#[cfg(feature = "checkpoints")]
impl Names {
    pub fn store(&self, agent: AgentName) -> StoredName {
        StoredName(self.position(agent.kind), agent.number)
    }

    pub fn load(&self, StoredName(kind, number): StoredName) -> Loaded<AgentName> {
        let kind = self.at(kind)?;
        Ok(AgentName { kind, number })
    }
}
