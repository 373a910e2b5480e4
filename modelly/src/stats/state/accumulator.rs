//! Collecting weighted values in bounded memory.

use super::Summary;
use super::sketch::{Sketch, SketchBucket};
use super::sparse::Sparse;
use super::summary::Moments;

/// Whole numbers up to this far from zero are kept exactly.
const WHOLE: u32 = 4096;

/// A running summary of weighted values. Small whole numbers are counted exactly, and other values go
/// into the moments and the sketch.
#[derive(Clone, Debug, Default)]
pub(crate) struct Accumulator {
    /// The weight of each small whole number, in the order 0, -1, 1, -2, 2 and so on. Recording a
    /// queue length or the like then costs one addition.
    whole: Vec<f64>,
    /// The weights for indices beyond the end of `whole`, until they are used enough to be worth a
    /// table.
    beyond: Sparse<usize>,
    pub(super) others: Moments,
    pub(super) sketch: Sketch,
}

impl Accumulator {
    /// Adds a finite value.
    #[inline]
    #[expect(clippy::cast_possible_truncation, reason = "it is checked")]
    pub fn add(&mut self, value: f64, weight: f64) {
        let whole = value as i32;
        if f64::from(whole) != value || whole.unsigned_abs() > WHOLE {
            self.others.add(value, weight);
            return self.sketch.add(value, weight);
        }
        let index = 2 * whole.unsigned_abs() as usize - usize::from(whole < 0);
        match self.whole.get_mut(index) {
            Some(sum) => *sum += weight,
            None => self.extend_to(index, weight),
        }
    }

    #[cold]
    fn extend_to(&mut self, index: usize, weight: f64) {
        /// A table of this length takes about as little room as a sparse list.
        const SHORT: usize = 64;

        let is_near = self.beyond.weights.is_empty() && index < SHORT.max(2 * self.whole.len());
        if is_near || !self.beyond.add(index, weight) {
            self.tabulate();
            self.whole.resize(self.whole.len().max(index + 1), 0.0);
            self.whole[index] += weight;
        }
    }

    /// Moves what is beyond `whole` into it.
    fn tabulate(&mut self) {
        for (index, weight) in std::mem::take(&mut self.beyond).weights {
            self.whole.resize(index, 0.0);
            self.whole.push(weight);
        }
    }

    /// As `add`, but quicker, since a count is known to be whole and not negative.
    #[inline(always)]
    pub fn add_count(&mut self, count: usize, weight: f64) {
        match self.whole.get_mut(2 * count) {
            Some(sum) => *sum += weight,
            None => self.add_new_count(count, weight),
        }
    }

    #[cold]
    fn add_new_count(&mut self, count: usize, weight: f64) {
        self.add(count as f64, weight);
    }

    /// Each whole number that has been added, and its weight.
    pub(super) fn whole_numbers(&self) -> impl Iterator<Item = (f64, f64)> {
        let tabled = self.whole.iter().copied().enumerate();
        let weights = tabled.chain(self.beyond.weights.iter().copied());
        weights
            .filter(|&(_, weight)| weight > 0.0)
            .map(|(index, weight)| {
                let size = index.div_ceil(2) as f64;
                (if index % 2 == 0 { size } else { -size }, weight)
            })
    }

    /// The moments of all the values, which are far quicker to get than a whole summary.
    pub fn moments(&self) -> Moments {
        let mut moments = self.others;
        for (value, weight) in self.whole_numbers() {
            moments.add(value, weight);
        }
        moments
    }

    pub fn summary_with(&self, value: f64, weight: f64, timed: bool) -> Summary {
        let mut all = self.clone();
        if weight > 0.0 {
            all.add(value, weight);
        }
        all.summary(timed)
    }

    /// `timed` says that the weights are times, and not counts.
    pub fn summary(&self, timed: bool) -> Summary {
        let Moments { min, max, .. } = self.others;
        let within = |bucket: SketchBucket| SketchBucket {
            low: bucket.low.max(min),
            high: bucket.high.min(max),
            ..bucket
        };
        let whole = self.whole_numbers().map(|(value, weight)| SketchBucket {
            low: value,
            high: value,
            weight,
        });
        Summary::new(
            self.moments(),
            self.sketch.buckets().map(within).chain(whole).collect(),
            timed,
        )
    }
}
