//! The units of a stock that are told apart: the items of a store or pool, or the members of a team.

use std::any::Any;
use std::collections::BTreeMap;
use std::sync::Arc;

use super::ClaimId;
use crate::support::{AnyId, Slab};

/// Nothing changes an item while a stock has it, so forks share it until one takes it out.
pub(crate) type AnyItem = Arc<dyn Any + Send + Sync>;

#[derive(Clone)]
pub(crate) enum UnitContent {
    Item(AnyItem),
    Member(AnyId),
}

#[derive(Clone)]
pub(crate) struct Unit {
    pub content: UnitContent,
    /// The claim that uses it, if it is an item.
    pub holder: Option<ClaimId>,
    /// While it is free, this holds the stamps of when it became free and of its last change.
    pub(super) free: Option<(u64, u64)>,
}

#[derive(Clone, Default)]
pub(crate) struct UnitSet {
    pub(super) all: Slab<Option<Unit>>,
    /// The free units by each of their two stamps.
    pub(super) by_idleness: BTreeMap<u64, u32>,
    pub(super) by_change: BTreeMap<u64, u32>,
    /// A counter that advances whenever a unit changes.
    pub stamp: u64,
    /// The stamp at the last full scan of the queue. Only a unit changed since can suit a waiting
    /// claim.
    pub offered: u64,
}

impl UnitSet {
    pub fn get(&self, unit: u32) -> Option<&Unit> {
        self.all.entry(unit)
    }

    pub fn get_mut(&mut self, unit: u32) -> Option<&mut Unit> {
        self.all.entry_mut(unit)
    }

    /// Adds a unit that is not yet free.
    pub fn insert(&mut self, content: UnitContent) -> u32 {
        self.all.insert(Unit {
            content,
            holder: None,
            free: None,
        })
    }

    pub fn remove(&mut self, unit: u32) -> Option<UnitContent> {
        self.set_free(unit, false);
        Some(self.all.remove(unit)?.content)
    }

    /// Sets whether a unit is free. One that stays free counts as changed, and keeps its idle time.
    pub fn set_free(&mut self, index: u32, free: bool) {
        let Some(unit) = self.all.entry_mut(index) else {
            return;
        };
        self.stamp += 1;
        let former = unit.free.take();
        if let Some((idle, changed)) = former {
            self.by_idleness.remove(&idle);
            self.by_change.remove(&changed);
        }
        if free {
            let idle = former.map_or(self.stamp, |(idle, _)| idle);
            unit.free = Some((idle, self.stamp));
            self.by_idleness.insert(idle, index);
            self.by_change.insert(self.stamp, index);
        }
    }

    pub fn free_count(&self) -> usize {
        self.by_idleness.len()
    }

    /// The free units, the longest idle first.
    pub fn free(&self) -> impl Iterator<Item = u32> {
        self.by_idleness.values().copied()
    }

    /// The free units that changed after a stamp, the longest idle first.
    pub fn changed_since(&self, stamp: u64) -> Vec<u32> {
        let mut changed: Vec<_> = self
            .by_change
            .range(stamp + 1..)
            .map(|(_, &unit)| unit)
            .collect();
        changed.sort_unstable_by_key(|&unit| self.get(unit).and_then(|unit| unit.free));
        changed
    }

    /// Whether a free unit has changed since it was last offered to the queue.
    pub fn has_unoffered(&self) -> bool {
        self.by_change
            .last_key_value()
            .is_some_and(|(&stamp, _)| stamp > self.offered)
    }

    pub fn iter(&self) -> impl Iterator<Item = (u32, &Unit)> {
        (0..)
            .zip(self.all.iter())
            .filter_map(|(index, unit)| Some((index, unit.as_ref()?)))
    }

    pub fn taken(&self) -> impl Iterator<Item = (u32, &Unit)> {
        self.iter().filter(|(_, unit)| unit.free.is_none())
    }
}
