//! The world's part of a checkpoint.

mod action;
mod hosts;
mod parts;
mod schedule;

use super::{Host, Population};
use crate::data::{Saved, SavedSet};

pub(crate) use hosts::StoredHosts;
pub(crate) use parts::StoredParts;

/// A host whose struct, actions and events can all be stored.
pub trait SavedHost: Host<Actions: SavedSet, Events: SavedSet> + Saved {}

impl<H: Host<Actions: SavedSet, Events: SavedSet> + Saved> SavedHost for H {}

impl<H: Host> Population<H> {
    /// For a slot that may be out of range.
    pub(crate) fn has(&self, slot: u32) -> bool {
        (self.slots.get(slot as usize)).is_some_and(super::Slot::exists)
    }
}
