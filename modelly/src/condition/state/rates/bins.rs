//! Picking a host in proportion to its rate, by composition-rejection sampling.

use std::num::NonZeroU16;

use rand::{Rng as _, RngExt};

use crate::random::Rng;
use crate::support::prefetch;

/// A bin's member is prefetched this many picks early, and its host half as many picks early.
const AHEAD: usize = 8;

/// Where a host is in an event's rate bins.
#[derive(Clone, Copy, PartialEq)]
#[repr(Rust, packed(2))]
pub(crate) struct BinPlace {
    /// The bin's index plus one. `None` can then be zero, which keeps the tag of `Status` a plain
    /// number that is cheap to match on.
    bin: NonZeroU16,
    index: u32,
}

impl BinPlace {
    #[inline]
    pub(super) fn new(bin: u16, index: u32) -> Self {
        let bin = NonZeroU16::MIN.saturating_add(bin);
        Self { bin, index }
    }

    #[inline]
    fn bin(self) -> usize {
        usize::from(self.bin.get()) - 1
    }
}

#[derive(Clone, Copy)]
#[repr(Rust, packed(4))]
pub(super) struct BinMember {
    pub slot: u32,
    pub rate: f64,
}

/// The hosts whose rates have the same binary exponent, and so lie within a factor of two.
#[derive(Clone)]
pub(super) struct Bin {
    pub exponent: u64,
    /// An upper bound on the members' rates: the highest since the bin was last empty. If all have had
    /// the same rate, no pick is rejected.
    pub ceiling: f64,
    pub members: Vec<BinMember>,
    /// A ring of random bits for the next picks, drawn early so that those members can be prefetched.
    pub ahead: Option<[u64; AHEAD]>,
    /// How many draws have been used. Modulo `AHEAD`, it is the position in `ahead`.
    pub turn: usize,
}

/// The hosts on which one type of event has a positive rate. The time to add, remove or pick one
/// depends on the number of bins, but not on the number of hosts.
///
/// A host is proposed at the rate of its bin's ceiling, and accepted with probability
/// `rate / ceiling`. A bin's total is then a product, so no rounding error builds up as it would in a
/// running sum.
#[derive(Clone, Default)]
pub(crate) struct RateBins {
    pub(super) bins: Vec<Bin>,
}

impl RateBins {
    /// The rate at which hosts are proposed, which is at least the sum of their true rates.
    #[inline]
    pub fn total(&self) -> f64 {
        match &self.bins[..] {
            [only] => only.total(),
            bins => bins.iter().map(Bin::total).sum(),
        }
    }

    #[inline]
    pub fn rate(&self, place: BinPlace) -> f64 {
        self.bins[place.bin()].members[place.index as usize].rate
    }

    /// Adds a host with a positive rate.
    #[inline]
    #[expect(
        clippy::cast_possible_truncation,
        reason = "there are 2^11 exponents, and slots fit"
    )]
    pub fn insert(&mut self, slot: u32, rate: f64) -> BinPlace {
        let exponent = Bin::exponent(rate);
        let position = self
            .bins
            .iter()
            .position(|bin| bin.exponent == exponent)
            .unwrap_or_else(|| {
                self.bins.push(Bin {
                    exponent,
                    ceiling: rate,
                    members: Vec::new(),
                    ahead: None,
                    turn: 0,
                });
                self.bins.len() - 1
            });
        let bin = &mut self.bins[position];
        if rate > bin.ceiling || bin.members.is_empty() {
            bin.ceiling = rate;
        }
        bin.members.push(BinMember { slot, rate });
        BinPlace::new(position as u16, bin.members.len() as u32 - 1)
    }

    /// Removes a host, and returns the slot of the one that has taken its place.
    #[inline]
    pub fn remove(&mut self, place: BinPlace) -> Option<u32> {
        let members = &mut self.bins[place.bin()].members;
        members.swap_remove(place.index as usize);
        Some(members.get(place.index as usize)?.slot)
    }

    pub fn forget_early_draws(&mut self) {
        for bin in &mut self.bins {
            bin.ahead = None;
        }
    }

    /// Proposes a host, and returns its slot unless it is rejected. Also returns two slots that later
    /// picks are likely to touch, for the caller to prefetch.
    #[inline(always)]
    pub fn pick(&mut self, rng: &mut Rng) -> (Option<u32>, [u32; 2]) {
        let bin = if let [only] = &mut self.bins[..] {
            only
        } else {
            let (mark, mut sum) = (self.total() * (1.0 - rng.random::<f64>()), 0.0);
            let reached = self.bins.iter_mut().find(|bin| {
                sum += bin.total();
                sum >= mark && !bin.members.is_empty()
            });
            reached.expect("the clock draws only for a pool with members")
        };
        let (BinMember { slot, rate }, soon) = bin.pick(rng);
        let accepted = rate == bin.ceiling || bin.ceiling * rng.random::<f64>() < rate;
        (accepted.then_some(slot), soon)
    }
}

impl Bin {
    #[inline]
    pub fn exponent(rate: f64) -> u64 {
        rate.to_bits() >> (f64::MANTISSA_DIGITS - 1)
    }

    #[inline]
    fn total(&self) -> f64 {
        self.ceiling * self.members.len() as f64
    }

    #[inline(always)]
    #[expect(
        clippy::cast_possible_truncation,
        reason = "the index is below the range"
    )]
    fn pick(&mut self, rng: &mut Rng) -> (BinMember, [u32; 2]) {
        // Indices are drawn from a range slightly above the length, and drawn again if they miss. The
        // range seldom changes, so bits drawn early mostly still select the member that was
        // prefetched.
        let len = self.members.len();
        let range = len | ((1 << len.ilog2().saturating_sub(6)) - 1);
        let member = |bits: u64| {
            self.members
                .get(((u128::from(bits) * range as u128) >> 64) as usize)
        };
        let ahead = self
            .ahead
            .get_or_insert_with(|| std::array::from_fn(|_| rng.next_u64()));
        loop {
            let drawn = rng.next_u64();
            let picked = member(std::mem::replace(&mut ahead[self.turn % AHEAD], drawn));
            self.turn = self.turn.wrapping_add(1);
            prefetch(member(drawn));
            if let Some(&picked) = picked {
                let later_pick = member(ahead[(self.turn + AHEAD / 2) % AHEAD]).unwrap_or(&picked);
                // A removal moves the last member and updates its host, so hosts near the end are
                // needed soon too.
                let later_last = self.members[len.saturating_sub(AHEAD)];
                return (picked, [later_pick.slot, later_last.slot]);
            }
        }
    }
}
