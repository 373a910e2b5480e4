//! How the buckets read a key as digits.

use super::Key;

const DIGIT_BITS: u32 = 6;
pub(super) const DIGITS: usize = 1 << DIGIT_BITS;
/// This many digits cover 64 bits wherever their boundaries fall.
pub(super) const LEVELS: usize = 12;

/// A division of a key's bits into digits. It uses tables because `first_difference` is on the hot
/// path.
#[derive(Clone)]
pub(super) struct Digits {
    /// For each bit, the level of its digit.
    level: [u8; 64],
    /// For each bit, the lowest bit of its digit.
    shift: [u8; 64],
    /// How many bits the lowest digit lacks.
    offset: u32,
}

#[expect(clippy::cast_possible_truncation, reason = "all are below 64")]
impl Digits {
    /// A division in which some digit starts at this bit.
    pub fn aligned_to(bit: u32) -> Self {
        let offset = (DIGIT_BITS - bit % DIGIT_BITS) % DIGIT_BITS;
        let level = std::array::from_fn(|bit| ((bit as u32 + offset) / DIGIT_BITS) as u8);
        let shift = level.map(|level| shift(level.into(), offset) as u8);
        Self {
            level,
            shift,
            offset,
        }
    }

    /// Chooses digits for keys that lie `gap` apart, so that one level's buckets each hold from a
    /// third to two thirds of `room` entries. Returns `None` if the present digits are near enough.
    pub fn better_for(&self, gap: u64, room: u64) -> Option<Self> {
        let bit_for = |entries: u64| gap.saturating_mul(entries).max(1).ilog2();
        let will_do = |bit: u32| (bit + self.offset).is_multiple_of(DIGIT_BITS);
        let near_enough = (bit_for(room / 2)..=bit_for(room * 3 / 4)).any(will_do);
        (!near_enough).then(|| Self::aligned_to(bit_for(room * 2 / 3)))
    }

    /// The level of the highest digit in which `key` differs from `base`, and that digit of `key`.
    #[inline(always)]
    pub fn first_difference(&self, key: Key, base: Key) -> (usize, usize) {
        let bit = ((key.0 ^ base.0) | 1).ilog2() as usize;
        (
            self.level[bit].into(),
            (key.0 >> self.shift[bit]) as usize % DIGITS,
        )
    }

    /// The first and last keys that have this digit, and agree with `base` above it.
    #[inline]
    pub fn range(&self, base: Key, level: usize, digit: u32) -> (Key, Key) {
        let shift = shift(level as u32, self.offset);
        let first = (base.0 >> shift & !(DIGITS as u64 - 1) | u64::from(digit)) << shift;
        (Key(first), Key(first | ((1 << shift) - 1)))
    }
}

#[inline]
fn shift(level: u32, offset: u32) -> u32 {
    (level * DIGIT_BITS).saturating_sub(offset)
}
