//! Choosing the wheel's shape from the recent traffic, or doing without the wheel.

use std::mem;

use super::Key;
use super::wheel::{SLOTS_PER_BLOCK, WheelShape};

/// The mean gap between entries is cut into from this many slots to twice as many. Fewer would make
/// entries collide, and more would shorten the wheel's reach.
const SLOTS_PER_GAP: u64 = 3;

/// This many slots for each entry reach several times as far as the mean delay.
const SLOTS_PER_ENTRY: usize = 24;

/// Up to this many entries, and this many blocks, memory matters little, so slots are twice as many.
const SMALL: usize = 128;

/// A shorter list is quicker in the sorted run alone.
const SHORTEST_LIST: usize = 3;

/// A longer list would overflow the largest wheel.
const LONGEST_LIST: usize = 12_000;

const FEWEST_BLOCKS: usize = 8;

/// This is 3 MB. A larger wheel would lose in the cache what it saves in work.
const MOST_BLOCKS: usize = 2048;

/// A very long list gets a wheel of this size, in case most of its traffic is of short delays.
const SPARE_BLOCKS: usize = 64;

/// The least number of pushes between reviews. A short run so never pays for a wheel.
const PERIOD: u64 = 512;

/// Fewer pops than this say too little about the gap.
const FEWEST_POPS: u64 = 32;

/// A wheel that did not pay is tried again after this many periods.
const REST: u64 = 32;

/// The list's traffic so far.
#[derive(Clone, Copy)]
pub(super) struct Traffic {
    pub now: Key,
    pub pushed: u64,
    pub len: usize,
}

impl Traffic {
    fn popped(self) -> u64 {
        self.pushed - self.len as u64
    }
}

#[derive(Clone)]
pub(super) struct Tuner {
    /// The number of pushes at which the next review is due.
    pub due: u64,
    /// The entries that the wheel has refused since the last review.
    pub refused: u64,
    /// Whether it refused too many in the last period in which it was open.
    has_failed: bool,
    last: Traffic,
}

impl Tuner {
    pub fn new(now: Key) -> Self {
        Self {
            due: PERIOD,
            refused: 0,
            has_failed: false,
            last: Traffic {
                now,
                pushed: 0,
                len: 0,
            },
        }
    }

    /// Brings the review nearer, since many empty blocks mean that the slots have become too narrow.
    #[inline(always)]
    pub fn note_empty_block(&mut self) {
        self.due = self.due.saturating_sub(1);
    }

    /// The shape that the wheel should have from now on, if it should be open.
    pub fn review(&mut self, traffic: Traffic, present: Option<WheelShape>) -> Option<WheelShape> {
        let popped = traffic.popped() - self.last.popped();
        if popped < FEWEST_POPS {
            self.due = traffic.pushed + PERIOD;
            return present;
        }
        let last = mem::replace(&mut self.last, traffic);
        let gap = (traffic.now.0 - last.now.0) / popped;
        let wanted = shape_for(gap, traffic.len, present);
        if present.is_some() {
            let fails = 3 * mem::take(&mut self.refused) > traffic.pushed - last.pushed;
            // One failure may be due to a change of pace, which a new shape will mend.
            if mem::replace(&mut self.has_failed, fails) && fails {
                self.due = traffic.pushed + REST * (PERIOD + traffic.len as u64);
                return None;
            }
        }
        // A change of shape takes time in proportion to the size, which the period must repay. A wheel
        // that has failed gets only a short trial.
        let repaid = wanted.filter(|_| !self.has_failed);
        let size = repaid.map_or(0, |shape| shape.blocks as u64);
        self.due = traffic.pushed + PERIOD + 8 * size;
        wanted
    }
}

/// The shape for `len` entries that fall due `gap` apart. It keeps what is near enough of the present one.
fn shape_for(gap: u64, len: usize, present: Option<WheelShape>) -> Option<WheelShape> {
    let longer = (2 * len).min(LONGEST_LIST).max(len);
    let near = [len * 3 / 4, longer].map(blocks_for);
    let blocks = present
        .map(|shape| shape.blocks)
        .filter(|blocks| near.contains(blocks))
        .unwrap_or_else(|| blocks_for(len));
    let width = gap / SLOTS_PER_GAP / if blocks <= SMALL { 2 } else { 1 };
    let shift_for = |width: u64| width.checked_ilog2().unwrap_or(0);
    let shift = present
        .map(|shape| shape.shift)
        .filter(|shift| {
            (shift_for(width - width / 4)..=shift_for(width + width / 4)).contains(shift)
        })
        .unwrap_or_else(|| shift_for(width));
    (len >= SHORTEST_LIST && shift > 0).then_some(WheelShape { blocks, shift })
}

fn blocks_for(len: usize) -> usize {
    if len > LONGEST_LIST {
        return SPARE_BLOCKS;
    }
    let slots = SLOTS_PER_ENTRY * (len + len.min(SMALL));
    (slots / SLOTS_PER_BLOCK)
        .next_power_of_two()
        .clamp(FEWEST_BLOCKS, MOST_BLOCKS)
}
