//! Picking a host in proportion to its rate, by composition-rejection sampling.

use std::num::NonZeroU16;

use rand::{Rng as _, RngExt};

use crate::random::Rng;
use crate::support::prefetch;

/// A bin's member is prefetched this many picks early, and its host half as many picks early.
const AHEAD: usize = 8;

const GUESSES: usize = 16;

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

/// The hosts whose rates have the same binary exponent, and so lie within a factor of two.
#[derive(Clone)]
pub(super) struct Bin {
    /// An upper bound on the members' rates: the highest since the bin was last empty. If all have had
    /// the same rate, no pick is rejected.
    pub ceiling: f64,
    pub members: Vec<u32>,
    /// The rate of each member. It is empty while all are at the ceiling, as the hosts in one state usually
    /// are, and the bin is then a plain bucket of slots.
    pub rates: Vec<f64>,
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
    /// By the low bits of an exponent, the position of the bin that was last found for it.
    pub(super) guesses: [u16; GUESSES],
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
        self.bins[place.bin()].rate(place.index as usize)
    }

    /// Adds a host with a positive rate.
    #[inline(always)]
    pub fn insert(&mut self, slot: u32, rate: f64) -> BinPlace {
        let guess = self.guesses[Bin::exponent(rate) % GUESSES];
        match self.bins.get_mut(usize::from(guess)) {
            Some(bin) if bin.ceiling == rate && bin.rates.is_empty() => {
                BinPlace::new(guess, bin.push(slot))
            }
            _ => self.insert_among_others(slot, rate),
        }
    }

    /// The same where the bin has yet to be found, or has other rates in it.
    #[inline(never)]
    #[expect(clippy::cast_possible_truncation, reason = "there are 2^11 exponents")]
    fn insert_among_others(&mut self, slot: u32, rate: f64) -> BinPlace {
        let (exponent, bins) = (Bin::exponent(rate), &mut self.bins);
        let guess = &mut self.guesses[exponent % GUESSES];
        let fits = |bin: &Bin| Bin::exponent(bin.ceiling) == exponent;
        if !bins.get(usize::from(*guess)).is_some_and(fits) {
            *guess = bins.iter().position(fits).unwrap_or_else(|| {
                bins.push(Bin::new(rate));
                bins.len() - 1
            }) as u16;
        }
        let bin = &mut bins[usize::from(*guess)];
        if bin.members.is_empty() {
            bin.ceiling = rate;
        }
        if rate != bin.ceiling || !bin.rates.is_empty() {
            bin.rates.resize(bin.members.len(), bin.ceiling);
            bin.rates.push(rate);
            bin.ceiling = bin.ceiling.max(rate);
        }
        BinPlace::new(*guess, bin.push(slot))
    }

    /// Removes a host, and returns the slot of the one that has taken its place.
    #[inline(always)]
    pub fn remove(&mut self, place: BinPlace) -> Option<u32> {
        let (bin, index) = (&mut self.bins[place.bin()], place.index as usize);
        if !bin.rates.is_empty() {
            bin.rates.swap_remove(index);
        }
        bin.members.swap_remove(index);
        bin.members.get(index).copied()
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
        let (index, soon) = bin.pick(rng);
        let rate = bin.rate(index);
        let accepted = rate == bin.ceiling || bin.ceiling * rng.random::<f64>() < rate;
        (accepted.then_some(bin.members[index]), soon)
    }
}

impl Bin {
    pub fn new(ceiling: f64) -> Self {
        Self {
            ceiling,
            members: Vec::new(),
            rates: Vec::new(),
            ahead: None,
            turn: 0,
        }
    }

    #[inline]
    pub fn exponent(rate: f64) -> usize {
        (rate.to_bits() >> (f64::MANTISSA_DIGITS - 1)) as usize
    }

    #[inline]
    pub fn rate(&self, index: usize) -> f64 {
        self.rates.get(index).copied().unwrap_or(self.ceiling)
    }

    #[inline]
    #[expect(clippy::cast_possible_truncation, reason = "slots fit")]
    fn len(&self) -> u32 {
        self.members.len() as u32
    }

    #[inline]
    fn total(&self) -> f64 {
        self.ceiling * f64::from(self.len())
    }

    /// Adds a member, and returns its index.
    #[inline(always)]
    fn push(&mut self, slot: u32) -> u32 {
        let index = self.len();
        self.members.push(slot);
        index
    }

    /// Returns the index of a member, and the slots to prefetch.
    #[inline(always)]
    #[expect(
        clippy::cast_possible_truncation,
        reason = "the index is below the range"
    )]
    fn pick(&mut self, rng: &mut Rng) -> (usize, [u32; 2]) {
        // Indices are drawn from a range slightly above the length, and drawn again if they miss. The
        // range seldom changes, so bits drawn early mostly still select the member that was
        // prefetched.
        let len = self.members.len();
        let range = len | ((1 << len.ilog2().saturating_sub(6)) - 1);
        let index = |bits: u64| ((u128::from(bits) * range as u128) >> 64) as usize;
        let ahead = self
            .ahead
            .get_or_insert_with(|| std::array::from_fn(|_| rng.next_u64()));
        loop {
            let drawn = rng.next_u64();
            let picked = index(std::mem::replace(&mut ahead[self.turn % AHEAD], drawn));
            self.turn = self.turn.wrapping_add(1);
            prefetch(self.members.get(index(drawn)));
            prefetch(self.rates.get(index(drawn)));
            if picked < len {
                let later_pick = index(ahead[(self.turn + AHEAD / 2) % AHEAD]);
                let later_pick = self.members[later_pick.min(len - 1)];
                // A removal moves the last member and updates its host, so hosts near the end are
                // needed soon too.
                let later_last = self.members[len.saturating_sub(AHEAD)];
                return (picked, [later_pick, later_last]);
            }
        }
    }
}
