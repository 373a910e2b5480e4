//! Which parts belong to agents, and the places that those of removed agents have left.

use std::collections::BTreeSet;

use super::AgentKey;
use crate::checkpoint::format::stored_enum;

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Lifetime {
    /// As long as the simulation. Such a part never reuses a place.
    #[default]
    Lasting,
    Owned(AgentKey),
    /// Its owner has been removed, but something may still refer to it.
    Gone,
    /// The first of this many free places, or 0 for the second of two.
    Vacant(u8),
}

/// The lifetimes of one table's parts. It stays empty until an agent owns one.
#[derive(Clone, Default)]
pub(crate) struct Lifetimes {
    by_index: Vec<Lifetime>,
    owned: BTreeSet<(AgentKey, u32)>,
    gone: Vec<u32>,
    /// The free places for one part, and for the two halves of a store or container.
    vacant: [Vec<u32>; 2],
}

impl Lifetimes {
    #[inline(always)]
    pub fn of(&self, index: u32) -> Lifetime {
        (self.by_index.get(index as usize).copied()).unwrap_or_default()
    }

    pub fn set(&mut self, index: u32, lifetime: Lifetime) {
        let at = index as usize;
        if self.by_index.len() <= at {
            self.by_index.resize(at + 1, Lifetime::Lasting);
        }
        self.by_index[at] = lifetime;
        match lifetime {
            Lifetime::Owned(agent) => _ = self.owned.insert((agent, index)),
            Lifetime::Gone => self.gone.push(index),
            Lifetime::Vacant(width @ 1..=2) => self.vacant[usize::from(width) - 1].push(index),
            Lifetime::Lasting | Lifetime::Vacant(_) => {}
        }
    }

    pub(super) fn take_vacant(&mut self, width: usize) -> Option<u32> {
        self.vacant[width - 1].pop()
    }

    /// Takes one of a removed agent's parts from it. The caller must `set` what becomes of that.
    pub fn disown(&mut self, agent: AgentKey) -> Option<u32> {
        let entry = *self.owned.range((agent, 0)..=(agent, u32::MAX)).next()?;
        self.owned.remove(&entry);
        Some(entry.1)
    }

    pub fn gone_count(&self) -> usize {
        self.gone.len()
    }

    /// The parts that are `Gone`. The caller must `set` each again.
    pub fn take_gone(&mut self) -> Vec<u32> {
        std::mem::take(&mut self.gone)
    }

    #[cfg(feature = "checkpoints")]
    pub fn all(&self) -> &[Lifetime] {
        &self.by_index
    }
}

stored_enum! { Lifetime as StoredLifetime { Lasting, Owned(agent), Gone, Vacant(width) } }
