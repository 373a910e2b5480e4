use super::sketch::{Bucket, Sketch};
use super::summary::{Moments, Summary};

/// Whole numbers from zero up to this are kept exactly.
const WHOLE: u32 = 4096;

/// Weighted values, as they come.
#[derive(Clone, Debug, Default)]
pub(crate) struct Accumulator {
    /// The weight of each small whole number. Queue lengths and the like cost this one addition.
    whole: Vec<f64>,
    others: Moments,
    sketch: Sketch,
}

impl Accumulator {
    /// Adds a finite value.
    #[inline]
    #[expect(
        clippy::cast_possible_truncation,
        clippy::cast_sign_loss,
        reason = "it is checked"
    )]
    pub fn add(&mut self, value: f64, weight: f64) {
        let whole = value as u32;
        if f64::from(whole) != value || whole > WHOLE {
            self.others.add(value, weight);
            return self.sketch.add(value, weight);
        }
        self.add_count(whole as usize, weight);
    }

    #[inline]
    pub fn add_count(&mut self, count: usize, weight: f64) {
        match self.whole.get_mut(count) {
            Some(sum) => *sum += weight,
            None => self.add_new_count(count, weight),
        }
    }

    #[inline(never)]
    fn add_new_count(&mut self, count: usize, weight: f64) {
        if count > WHOLE as usize {
            return self.add(count as f64, weight);
        }
        self.whole.resize(count, 0.0);
        self.whole.push(weight);
    }

    /// `timed` says that the weights are times, and not counts.
    pub fn summary(&self, timed: bool) -> Summary {
        let mut moments = self.others;
        let Moments { min, max, .. } = moments;
        let within = |bucket: Bucket| Bucket {
            low: bucket.low.max(min),
            high: bucket.high.min(max),
            ..bucket
        };
        let mut buckets: Vec<_> = self.sketch.buckets().map(within).collect();
        for (value, &weight) in (0_u32..)
            .map(f64::from)
            .zip(&self.whole)
            .filter(|&(_, &weight)| weight > 0.0)
        {
            moments.add(value, weight);
            buckets.push(Bucket {
                low: value,
                high: value,
                weight,
            });
        }
        Summary::new(moments, buckets, timed)
    }
}
