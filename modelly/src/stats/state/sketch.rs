//! A quantile sketch of weighted values. While there are few distinct values, each is kept exactly.
//! After that they go into buckets whose width is roughly proportional to their value.

use std::mem;

use crate::checkpoint::format::stored_struct;

/// A bucket's index is a value's exponent and this many bits of its mantissa. Finding it takes no
/// logarithm, and a number with few binary digits, such as 20 or 7.5, lies exactly on an edge.
const KEPT_BITS: u32 = 8;
const DROPPED_BITS: u32 = f64::MANTISSA_DIGITS - 1 - KEPT_BITS;
const OCTAVE: usize = 1 << KEPT_BITS;

/// This many different values are kept exactly.
const FEW: usize = 1024;

#[derive(Clone, Debug, Default)]
pub(super) struct Sketch {
    /// Each value and its weight, until there are too many and they move to `octaves`. New ones are
    /// put at the end, and repeats are merged only when the list is full.
    pub listed: Vec<(f64, f64)>,
    first_octave: i64,
    octaves: Vec<Option<Box<[f64; OCTAVE]>>>,
}

/// The weight of the values above `low`, up to and including `high`. If the two are equal, it is the
/// weight of that one value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct SketchBucket {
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
    /// The weight of a value's bucket, if that exists yet.
    #[inline(always)]
    pub fn weight_mut(&mut self, value: f64) -> Option<&mut f64> {
        let bucket = bucket_of(value);
        let octave = (bucket >> KEPT_BITS) - self.first_octave;
        let weights = self.octaves.get_mut(octave as usize)?.as_mut()?;
        Some(&mut weights[bucket as usize % OCTAVE])
    }

    #[inline(never)]
    pub fn add(&mut self, value: f64, weight: f64) {
        if !self.octaves.is_empty() {
            return self.add_to_bucket(value, weight);
        }
        self.listed.push((value, weight));
        if self.listed.len() < 2 * FEW {
            return;
        }
        self.listed.sort_by(|one, other| one.0.total_cmp(&other.0));
        self.listed.dedup_by(|next, kept| {
            kept.1 += if next.0 == kept.0 { next.1 } else { 0.0 };
            next.0 == kept.0
        });
        if self.listed.len() > FEW {
            for (value, weight) in mem::take(&mut self.listed) {
                self.add_to_bucket(value, weight);
            }
        }
    }

    pub(super) fn add_to_bucket(&mut self, value: f64, weight: f64) {
        let bucket = bucket_of(value);
        self.open(bucket >> KEPT_BITS)[bucket as usize % OCTAVE] += weight;
    }

    fn open(&mut self, octave: i64) -> &mut [f64; OCTAVE] {
        if self.octaves.is_empty() {
            self.first_octave = octave;
        }
        if octave < self.first_octave {
            let lower = (octave..self.first_octave).map(|_| None);
            self.octaves.splice(..0, lower);
            self.first_octave = octave;
        }
        let index = (octave - self.first_octave) as usize;
        if self.octaves.len() <= index {
            self.octaves.resize(index + 1, None);
        }
        self.octaves[index].get_or_insert_with(|| Box::new([0.0; OCTAVE]))
    }

    /// The buckets in use. A value that is kept exactly appears as one or more buckets of zero width.
    pub fn buckets(&self) -> impl Iterator<Item = SketchBucket> {
        let edge = |bucket: i64| {
            f64::from_bits(bucket.unsigned_abs() << DROPPED_BITS).copysign(bucket as f64)
        };
        let octaves = (self.first_octave..).zip(&self.octaves);
        let exact = self.listed.iter().map(|&(value, weight)| SketchBucket {
            low: value,
            high: value,
            weight,
        });
        octaves
            .filter_map(|(octave, weights)| {
                Some((octave << KEPT_BITS..).zip(weights.as_ref()?.iter().copied()))
            })
            .flatten()
            .filter(|&(_, weight)| weight > 0.0)
            .map(move |(bucket, weight)| SketchBucket {
                low: edge(bucket - 1),
                high: edge(bucket),
                weight,
            })
            .chain(exact)
    }
}

#[inline]
fn bucket_of(value: f64) -> i64 {
    let bits = value.to_bits().cast_signed();
    let ordinal = if bits < 0 { i64::MIN - bits } else { bits };
    (ordinal + ((1 << DROPPED_BITS) - 1)) >> DROPPED_BITS
}

stored_struct! { SketchBucket as StoredBucket { low, high, weight } }
