//! Each host's instances of its type's conditional events.

use std::marker::PhantomData;

use crate::condition::state::{Instance, Status};
use crate::declare::{Host, HostFeatures, Rule};
use crate::support::prefetch;

/// Both tables are indexed by slot and then by event, so that one host's instances are adjacent.
pub(crate) struct Instances<H> {
    /// Those that the rate sampler draws. They are never in the event list, so half the room will do.
    drawn: Vec<Status>,
    queued: Vec<Instance>,
    host: PhantomData<H>,
}

impl<H> Default for Instances<H> {
    fn default() -> Self {
        Self {
            drawn: Vec::new(),
            queued: Vec::new(),
            host: PhantomData,
        }
    }
}

impl<H> Clone for Instances<H> {
    fn clone(&self) -> Self {
        Self {
            drawn: self.drawn.clone(),
            queued: self.queued.clone(),
            host: PhantomData,
        }
    }
}

impl<H: Host> Instances<H> {
    const DRAWN: usize = HostFeatures::of::<H>().rates;
    const QUEUED: usize = HostFeatures::of::<H>().rules - Self::DRAWN;

    #[inline(always)]
    pub fn get(&self, event: u8, slot: u32) -> Instance {
        let (slot, rank) = (slot as usize, Rule::<H>::rank(event));
        if Rule::<H>::is_drawn(event) {
            Instance::Unqueued(self.drawn[slot * Self::DRAWN + rank])
        } else {
            self.queued[slot * Self::QUEUED + rank]
        }
    }

    #[inline(always)]
    pub fn set(&mut self, event: u8, slot: u32, instance: Instance) {
        let (slot, rank) = (slot as usize, Rule::<H>::rank(event));
        if Rule::<H>::is_drawn(event) {
            self.drawn[slot * Self::DRAWN + rank] = instance.status();
        } else {
            self.queued[slot * Self::QUEUED + rank] = instance;
        }
    }

    /// Gives every instance of a new host this status. Its slot is vacant, or else the next one.
    #[inline]
    pub fn reset(&mut self, slot: u32, status: Status) {
        fill(&mut self.drawn, slot, Self::DRAWN, status);
        let instance = Instance::Unqueued(status);
        fill(&mut self.queued, slot, Self::QUEUED, instance);
    }

    #[inline(always)]
    pub fn prefetch(&self, slot: u32) {
        let row = |width: usize| slot as usize * width..(slot as usize + 1) * width;
        if Self::DRAWN > 0 {
            prefetch(self.drawn.get(row(Self::DRAWN)));
        }
        if Self::QUEUED > 0 {
            prefetch(self.queued.get(row(Self::QUEUED)));
        }
    }
}

#[inline(always)]
fn fill<T: Copy>(table: &mut Vec<T>, row: u32, width: usize, value: T) {
    let start = row as usize * width;
    match table.get_mut(start..start + width) {
        Some(row) => row.fill(value),
        None => table.extend(std::iter::repeat_n(value, width)),
    }
}
