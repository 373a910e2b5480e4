//! A timing wheel, which orders the entries of the near future without comparing them.
//!
//! Time is cut into slots so narrow that most are empty. An entry's home is the slot of its time. If that
//! is taken, the entry and its neighbours move up to make room, so the slots are always in order, and no
//! slot is empty between an entry and its home or the cursor. The wheel may refuse any entry.

use std::{iter, mem};

use super::{Entry, Key};

/// A block has a slot for each bit of a word.
pub(super) const SLOTS_PER_BLOCK: usize = u64::BITS as usize;
const BLOCK: u64 = SLOTS_PER_BLOCK as u64;

/// An entry is refused if this many slots from its home are taken, which bounds the cost of a crowd.
const LONGEST_PROBE: u64 = 16;

#[derive(Clone)]
struct SlotBlock<T> {
    /// A bit for each slot that holds an entry.
    used: u64,
    entries: [Entry<T>; SLOTS_PER_BLOCK],
}

/// The size of a wheel and of its slots.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct WheelShape {
    /// A power of two.
    pub blocks: usize,
    /// A slot spans the keys that differ only in this many low bits. It is at least one.
    pub shift: u32,
}

/// Slots are numbered from the least key, and wrap round only when they are looked up.
#[derive(Clone)]
pub(super) struct Wheel<T> {
    blocks: Vec<SlotBlock<T>>,
    mask: usize,
    shift: u32,
    /// Every entry is in this slot or a later one.
    cursor: u64,
    /// How many slots from the cursor may be used. It is a block short of the wheel, so that no block
    /// holds entries of two laps.
    reach: u64,
    len: usize,
}

impl<T: Copy + Default> Wheel<T> {
    /// A wheel with no slots, which must not be offered entries.
    pub fn closed() -> Self {
        Self {
            blocks: Vec::new(),
            mask: 0,
            shift: 1,
            cursor: 0,
            reach: 0,
            len: 0,
        }
    }

    /// Gives an empty wheel a new shape.
    pub fn open(&mut self, WheelShape { blocks, shift }: WheelShape, now: Key) {
        debug_assert!(self.is_empty());
        let empty = || SlotBlock {
            used: 0,
            entries: [Entry::filler(); SLOTS_PER_BLOCK],
        };
        self.blocks.resize_with(blocks, empty);
        (self.mask, self.shift) = (blocks - 1, shift);
        (self.cursor, self.reach) = (self.home(now), self.mask as u64 * BLOCK);
    }

    /// Closes an empty wheel. It keeps its memory, since it will be tried again.
    pub fn close(&mut self) {
        debug_assert!(self.is_empty());
        self.blocks.clear();
    }

    #[inline(always)]
    pub fn is_open(&self) -> bool {
        !self.blocks.is_empty()
    }

    pub fn shape(&self) -> Option<WheelShape> {
        self.is_open().then_some(WheelShape {
            blocks: self.blocks.len(),
            shift: self.shift,
        })
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    fn home(&self, key: Key) -> u64 {
        key.0 >> self.shift
    }

    #[inline(always)]
    fn block(&self, slot: u64) -> &SlotBlock<T> {
        &self.blocks[(slot / BLOCK) as usize & self.mask]
    }

    #[inline(always)]
    fn block_mut(&mut self, slot: u64) -> &mut SlotBlock<T> {
        &mut self.blocks[(slot / BLOCK) as usize & self.mask]
    }

    #[inline(always)]
    fn is_used(&self, slot: u64) -> bool {
        self.block(slot).used & bit(slot) != 0
    }

    #[inline(always)]
    pub fn entry(&self, slot: u64) -> &Entry<T> {
        &self.block(slot).entries[(slot % BLOCK) as usize]
    }

    #[inline(always)]
    fn set(&mut self, slot: u64, entry: Entry<T>) {
        let block = self.block_mut(slot);
        block.used |= bit(slot);
        block.entries[(slot % BLOCK) as usize] = entry;
    }

    /// Adds an entry if its home is free and within reach, as it usually is.
    #[inline(always)]
    pub fn insert_at_home(&mut self, entry: Entry<T>) -> bool {
        let home = self.home(entry.key);
        // A home behind the cursor wraps round, and so is out of reach too.
        let fits = home.wrapping_sub(self.cursor) < self.reach && !self.is_used(home);
        if fits {
            self.set(home, entry);
            self.len += 1;
        }
        fits
    }

    /// Adds an entry if there is room near its home.
    #[inline(always)]
    pub fn insert(&mut self, entry: Entry<T>) -> bool {
        let start = self.home(entry.key).max(self.cursor);
        let taken =
            |slot: u64| u64::from((self.block(slot).used >> (slot % BLOCK)).trailing_ones());
        let mut slot = start + taken(start);
        if slot.is_multiple_of(BLOCK) {
            slot += taken(slot);
        }
        if slot - start >= LONGEST_PROBE || slot - self.cursor >= self.reach {
            return false;
        }
        while slot > start && self.entry(slot - 1).order() > entry.order() {
            self.set(slot, *self.entry(slot - 1));
            slot -= 1;
        }
        self.set(slot, entry);
        self.len += 1;
        true
    }

    /// Moves the cursor up to the clock, which may have run on while nothing was taken from the wheel.
    #[inline]
    pub fn catch_up(&mut self, now: Key) {
        self.cursor = self.cursor.max(self.home(now));
    }

    /// The slot of the first entry. The wheel must not be empty. `on_step` is called for each empty
    /// block on the way.
    #[inline(always)]
    pub fn first(&self, mut on_step: impl FnMut()) -> u64 {
        let mut start = self.cursor - self.cursor % BLOCK;
        let mut used = self.block(start).used;
        while used == 0 {
            start += BLOCK;
            used = self.block(start).used;
            on_step();
        }
        start | u64::from(used.trailing_zeros())
    }

    /// The slot of the first entry, if that is at `key`. No entry may be earlier.
    #[inline(always)]
    pub fn first_at(&self, key: Key) -> Option<u64> {
        if self.is_empty() {
            return None;
        }
        let slot = self.home(key).max(self.cursor);
        (self.entry(slot).key == key && self.is_used(slot)).then_some(slot)
    }

    /// Removes the first entry, given its slot.
    #[inline(always)]
    pub fn take(&mut self, slot: u64) -> Entry<T> {
        let block = self.block_mut(slot);
        block.used &= block.used - 1;
        let entry = block.entries[(slot % BLOCK) as usize];
        self.cursor = slot + 1;
        self.len -= 1;
        entry
    }

    /// The first entry, if it is in the same block as `slot`. Otherwise it is a stale one or a filler,
    /// which does no harm to a prefetch and saves a branch.
    #[inline(always)]
    pub fn likely_first(&self, slot: u64) -> &Entry<T> {
        let block = self.block(slot);
        &block.entries[block.used.trailing_zeros() as usize % SLOTS_PER_BLOCK]
    }

    /// The entries in order.
    pub fn iter(&self) -> impl Iterator<Item = &Entry<T>> {
        let starts = (self.cursor / BLOCK..).map(|block| block * BLOCK);
        let slots = starts.flat_map(|start| slots_in(start, self.block(start).used));
        slots.take(self.len).map(|slot| self.entry(slot))
    }

    pub fn pop(&mut self) -> Option<Entry<T>> {
        (!self.is_empty()).then(|| self.take(self.first(|| {})))
    }

    /// Those that stay move down towards their homes, to close the gaps.
    pub fn retain(&mut self, mut keep: impl FnMut(&Entry<T>) -> bool) {
        let (mut free, mut start) = (self.cursor, self.cursor - self.cursor % BLOCK);
        let mut unseen = mem::take(&mut self.len);
        while unseen > 0 {
            for slot in slots_in(start, mem::take(&mut self.block_mut(start).used)) {
                let entry = *self.entry(slot);
                unseen -= 1;
                if keep(&entry) {
                    let lower = self.home(entry.key).max(free);
                    self.set(lower, entry);
                    self.len += 1;
                    free = lower + 1;
                }
            }
            start += BLOCK;
        }
    }
}

/// The used slots of the block that begins at `start`.
fn slots_in(start: u64, used: u64) -> impl Iterator<Item = u64> {
    let any = |bits: u64| (bits != 0).then_some(bits);
    iter::successors(any(used), move |bits| any(bits & (bits - 1)))
        .map(move |bits| start | u64::from(bits.trailing_zeros()))
}

#[inline(always)]
fn bit(slot: u64) -> u64 {
    1 << (slot % BLOCK)
}
