//! The distribution of weighted values, in buckets that are a fixed share of their value wide.

use std::collections::VecDeque;
use std::mem;

use super::sparse::Sparse;

/// A bucket is a value's bits less the low ones, so finding it takes no logarithm, and a number with
/// few binary digits, such as 20 or 7.5, is exactly on an edge.
const KEPT_BITS: u32 = 8;
const DROPPED_BITS: u32 = f64::MANTISSA_DIGITS - 1 - KEPT_BITS;
const OCTAVE: usize = 1 << KEPT_BITS;

#[derive(Clone, Debug, Default)]
pub(super) struct Sketch {
    /// The buckets, until they have been added to often and move to `octaves`.
    few: Sparse<i64>,
    first_octave: i64,
    octaves: VecDeque<Option<Box<[f64; OCTAVE]>>>,
}

/// The weight of the values above `low`, up to and including `high`; or of `high` itself, if equal.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "checkpoints", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Bucket {
    pub low: f64,
    pub high: f64,
    pub weight: f64,
}

#[expect(
    clippy::cast_possible_truncation,
    clippy::cast_sign_loss,
    reason = "indices are below 2^12"
)]
impl Sketch {
    #[inline]
    pub fn add(&mut self, value: f64, weight: f64) {
        let magnitude = value.abs().to_bits().cast_signed();
        let ordinal = if value < 0.0 { -magnitude } else { magnitude };
        let bucket = (ordinal + ((1 << DROPPED_BITS) - 1)) >> DROPPED_BITS;
        let octave = bucket >> KEPT_BITS;
        match self.octaves.get_mut((octave - self.first_octave) as usize) {
            Some(Some(weights)) => weights[bucket as usize % OCTAVE] += weight,
            _ => self.add_elsewhere(bucket, weight),
        }
    }

    #[cold]
    fn add_elsewhere(&mut self, bucket: i64, weight: f64) {
        if self.octaves.is_empty() && self.few.add(bucket, weight) {
            return;
        }
        let few = mem::take(&mut self.few).weights;
        for (bucket, weight) in few.into_iter().chain([(bucket, weight)]) {
            self.open(bucket >> KEPT_BITS)[bucket as usize % OCTAVE] += weight;
        }
    }

    fn open(&mut self, octave: i64) -> &mut [f64; OCTAVE] {
        if self.octaves.is_empty() {
            self.first_octave = octave;
        }
        while octave < self.first_octave {
            self.octaves.push_front(None);
            self.first_octave -= 1;
        }
        let index = (octave - self.first_octave) as usize;
        if self.octaves.len() <= index {
            self.octaves.resize(index + 1, None);
        }
        self.octaves[index].get_or_insert_with(|| Box::new([0.0; OCTAVE]))
    }

    /// The buckets in use, in order.
    pub fn buckets(&self) -> impl Iterator<Item = Bucket> {
        let edge = |bucket: i64| {
            f64::from_bits(bucket.unsigned_abs() << DROPPED_BITS).copysign(bucket as f64)
        };
        let octaves = (self.first_octave..).zip(&self.octaves);
        octaves
            .filter_map(|(octave, weights)| {
                Some((octave << KEPT_BITS..).zip(weights.as_ref()?.iter().copied()))
            })
            .flatten()
            .chain(self.few.weights.iter().copied())
            .filter(|&(_, weight)| weight > 0.0)
            .map(move |(bucket, weight)| Bucket {
                low: edge(bucket - 1),
                high: edge(bucket),
                weight,
            })
    }
}
