//! What the `stored` modules share.
//!
//! Each of those defines its part of a checkpoint's format, and converts to and from it. They store
//! what a run depends on, and rebuild all that follows from it, so the engine can change under them.
//! Their types, and all others that derive serde's traits, are format 1: changing one takes a new
//! format number and a migration.

use std::panic::Location;

use serde::{Deserialize, Serialize};

use crate::name::AgentName;

/// The error says what is wrong with the file, as the end of a sentence about it.
pub(crate) type Loaded<T = ()> = Result<T, String>;

pub(crate) fn damaged(what: &str) -> String {
    format!("is damaged: {what}")
}

pub(crate) fn ensure(holds: bool, what: &str) -> Loaded {
    holds.then_some(()).ok_or_else(|| damaged(what))
}

pub(crate) fn unfit(why: impl std::fmt::Display) -> String {
    format!("does not fit this model: {why}")
}

/// Why a simulation cannot be saved, and the line to blame if that is not the caller's.
pub(crate) struct Unsaved(pub String, pub Option<&'static Location<'static>>);

impl From<String> for Unsaved {
    fn from(why: String) -> Self {
        Self(why, None)
    }
}

/// The names of a model's agents, actions and events, which a file gives by position.
pub(crate) struct Names(pub Vec<&'static str>);

#[derive(Serialize, Deserialize)]
pub(crate) struct StoredName(usize, u64);

impl Names {
    pub fn position(&self, name: &str) -> usize {
        let position = self.0.iter().position(|known| *known == name);
        position.expect("the name is one of the model's")
    }

    pub fn at(&self, position: usize) -> Loaded<&'static str> {
        let name = self.0.get(position).copied();
        name.ok_or_else(|| damaged("a name is unknown"))
    }

    pub fn store(&self, agent: AgentName) -> StoredName {
        StoredName(self.position(agent.kind), agent.number)
    }

    pub fn load(&self, StoredName(kind, number): StoredName) -> Loaded<AgentName> {
        let kind = self.at(kind)?;
        Ok(AgentName { kind, number })
    }
}
