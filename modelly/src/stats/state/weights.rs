//! The weight of each value that has been recorded, from which quantiles and shares come.

use std::ops::Range;

use super::moments::Moments;
use super::sketch::{Sketch, SketchBucket};
use super::sparse::Sparse;

/// Whole numbers up to this far from zero are kept exactly.
const WHOLE: u64 = 4096;

/// Small whole numbers are counted exactly, and other values go into the sketch.
#[derive(Clone, Debug, Default)]
pub(super) struct Weights {
    /// The weight of each small whole number, in the order 0, -1, 1, -2, 2 and so on. Recording a
    /// queue length or the like then costs one addition.
    pub whole: Vec<f64>,
    /// The weights for indices beyond the end of `whole`, until they are used enough to be worth a
    /// table.
    beyond: Sparse<usize>,
    pub sketch: Sketch,
}

/// The index of a small whole number, or `None` for any other value.
#[inline(always)]
#[expect(clippy::cast_possible_truncation, reason = "it is checked")]
pub(super) fn index_of(value: f64) -> Option<usize> {
    /// Adding this rounds a value to a whole number in the low bits, which is quicker than a cast.
    const ROUNDER: f64 = (3_u64 << 51) as f64;

    let shifted = value + ROUNDER;
    if shifted - ROUNDER != value {
        return None;
    }
    let whole = shifted
        .to_bits()
        .wrapping_sub(ROUNDER.to_bits())
        .cast_signed();
    let index = (whole << 1 ^ whole >> 63).cast_unsigned();
    (index <= 2 * WHOLE).then_some(index as usize)
}

/// The whole number that has this index.
pub(super) fn value_at(index: usize) -> f64 {
    let size = index.div_ceil(2) as f64;
    if index.is_multiple_of(2) { size } else { -size }
}

impl Weights {
    pub fn add(&mut self, value: f64, weight: f64) {
        /// A table of this length takes about as little room as a sparse list.
        const SHORT: usize = 64;

        let Some(index) = index_of(value) else {
            return self.sketch.add(value, weight);
        };
        if index >= self.whole.len() {
            let is_near = self.beyond.weights.is_empty() && index < SHORT.max(2 * self.whole.len());
            if !is_near && self.beyond.add(index, weight) {
                return;
            }
            self.tabulate();
            self.whole.resize(self.whole.len().max(index + 1), 0.0);
        }
        self.whole[index] += weight;
    }

    /// Moves what is beyond `whole` into it.
    fn tabulate(&mut self) {
        for (index, weight) in std::mem::take(&mut self.beyond).weights {
            self.whole.resize(index, 0.0);
            self.whole.push(weight);
        }
    }

    /// The index and weight of each whole number in this range of indices that has been added, in order.
    pub fn whole_in(&self, indices: Range<usize>) -> impl Iterator<Item = (usize, f64)> {
        let Range { start, end } = indices;
        let tabled = self.whole.get(start..end.min(self.whole.len()));
        let beyond = &self.beyond.weights;
        let place = |limit: usize| beyond.partition_point(|&(index, _)| index < limit);
        (start..)
            .zip(tabled.unwrap_or_default().iter().copied())
            .chain(beyond[place(start)..place(end)].iter().copied())
            .filter(|&(_, weight)| weight > 0.0)
    }

    /// Fills a table of zeros with the weights of its indices, and returns how far it wrote.
    #[inline]
    pub fn copy_whole_into(&self, table: &mut [f64]) -> usize {
        let mut end = self.whole.len().min(table.len());
        table[..end].copy_from_slice(&self.whole[..end]);
        for &(index, weight) in &self.beyond.weights {
            let Some(place) = table.get_mut(index) else {
                break;
            };
            (*place, end) = (weight, index + 1);
        }
        end
    }

    /// One more than the greatest index in use.
    pub fn end(&self) -> usize {
        let last = self.beyond.weights.last();
        last.map_or(self.whole.len(), |&(index, _)| index + 1)
    }

    /// Each whole number that has been added, and its weight.
    pub fn whole_numbers(&self) -> impl Iterator<Item = (f64, f64)> {
        self.whole_in(0..self.end())
            .map(|(index, weight)| (value_at(index), weight))
    }

    /// The buckets in use, in no order. `others` has the extremes of the values in the sketch.
    pub fn buckets(&self, others: &Moments) -> Vec<SketchBucket> {
        let within = |bucket: SketchBucket| SketchBucket {
            low: bucket.low.max(others.min),
            high: bucket.high.min(others.max),
            ..bucket
        };
        let whole = self.whole_numbers().map(|(value, weight)| SketchBucket {
            low: value,
            high: value,
            weight,
        });
        self.sketch.buckets().map(within).chain(whole).collect()
    }
}
