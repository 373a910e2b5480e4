//! The summary that a model reads.

use std::fmt;
use std::iter::Sum;
use std::sync::{Arc, OnceLock};

use super::moments::Moments;
use super::sketch::SketchBucket;
use super::weights::{Weights, index_of};
use crate::checkpoint::format::serialize_as_stored;

/// The statistics of a tally, where each observation weighs one, or of a value over time, where each
/// level weighs the time spent at it. With no data, all but the weight and the total are NaN.
///
/// The mean, variance and extremes are exact. So are shares, quantiles and histograms, of whole numbers
/// up to 4,096 and of up to 1,024 other different values. Where there are more, each is placed to
/// within 0.4%. Summaries of several groups add up with `sum()`.
///
/// Getting one and reading its weight, total, mean, variance or extremes is cheap enough for every
/// event. The first share or quantile that is asked of it sorts the distribution.
#[derive(Clone, Default)]
pub struct Summary {
    pub(super) moments: Moments,
    /// Sorted by their upper edges. They are made from `lent` when they are first needed.
    buckets: OnceLock<Vec<SketchBucket>>,
    lent: Option<LentWeights>,
    pub(super) timed: bool,
}

/// What an accumulator held when its summary was taken.
#[derive(Clone)]
pub(super) struct LentWeights {
    pub distribution: Arc<Weights>,
    /// The moments of the values in the sketch.
    pub others: Moments,
    /// A value and its weight, which count although the distribution lacks them.
    pub extra: Option<(f64, f64)>,
}

impl LentWeights {
    fn buckets(&self) -> Vec<SketchBucket> {
        let Some((value, weight)) = self.extra else {
            return self.distribution.buckets(&self.others);
        };
        let (mut distribution, mut others) = (Weights::clone(&self.distribution), self.others);
        distribution.add(value, weight);
        if index_of(value).is_none() {
            others.add(value, weight);
        }
        distribution.buckets(&others)
    }
}

/// Sorts buckets by their upper edges, and merges those that are the same.
fn sorted(mut buckets: Vec<SketchBucket>) -> Vec<SketchBucket> {
    buckets.sort_by(|a, b| a.high.total_cmp(&b.high).then(a.low.total_cmp(&b.low)));
    buckets.dedup_by(|next, kept| {
        let same = (next.low, next.high) == (kept.low, kept.high);
        kept.weight += if same { next.weight } else { 0.0 };
        same
    });
    buckets
}

impl Summary {
    pub(super) fn new(moments: Moments, buckets: Vec<SketchBucket>, timed: bool) -> Self {
        Self {
            moments,
            buckets: sorted(buckets).into(),
            lent: None,
            timed,
        }
    }

    pub(super) fn sharing(moments: Moments, lent: LentWeights, timed: bool) -> Self {
        Self {
            moments,
            buckets: OnceLock::new(),
            lent: Some(lent),
            timed,
        }
    }

    pub(super) fn buckets(&self) -> &[SketchBucket] {
        let unsorted = || {
            self.lent
                .as_ref()
                .map_or_else(Vec::new, LentWeights::buckets)
        };
        self.buckets.get_or_init(|| sorted(unsorted()))
    }

    /// The number of observations, or the length of time.
    #[must_use]
    pub fn weight(&self) -> f64 {
        self.moments.weight
    }

    /// The sum of the observations, or the integral over time.
    #[must_use]
    pub fn total(&self) -> f64 {
        self.moments.origin * self.weight() + self.moments.sum
    }

    /// The mean, weighted by time for a value over time; NaN with no data.
    #[must_use]
    pub fn mean(&self) -> f64 {
        self.moments.origin + self.moments.sum / self.weight()
    }

    /// For observations, the sample variance, which divides by one less than their number.
    #[must_use]
    pub fn variance(&self) -> f64 {
        let Moments {
            weight,
            sum,
            squares,
            ..
        } = self.moments;
        let degrees = if self.timed { weight } else { weight - 1.0 };
        ((squares - sum * sum / weight) / degrees).clamp(0.0, f64::INFINITY)
    }

    /// The square root of the [`variance`](Self::variance).
    #[must_use]
    pub fn sd(&self) -> f64 {
        self.variance().sqrt()
    }

    /// The least value; NaN with no data.
    #[must_use]
    pub fn min(&self) -> f64 {
        if self.weight() > 0.0 {
            self.moments.min
        } else {
            f64::NAN
        }
    }

    /// The greatest value; NaN with no data.
    #[must_use]
    pub fn max(&self) -> f64 {
        if self.weight() > 0.0 {
            self.moments.max
        } else {
            f64::NAN
        }
    }

    /// The least value that this share of the weight does not exceed. NaN unless it is from 0 to 1.
    #[must_use]
    pub fn quantile(&self, share: f64) -> f64 {
        if !(0.0..=1.0).contains(&share) {
            return f64::NAN;
        }
        let mut below = 0.0;
        for &SketchBucket { low, high, weight } in self.buckets() {
            // Dividing avoids a rounding error: 55 / 100 equals 0.55, whereas 0.55 * 100 is above 55.
            if (below + weight) / self.weight() >= share {
                let part = (share * self.weight() - below) / weight;
                return low + (high - low) * part.clamp(0.0, 1.0);
            }
            below += weight;
        }
        self.max()
    }

    /// The share of the observations, or of the time, at exactly this whole number.
    #[must_use]
    pub fn share_at(&self, level: i32) -> f64 {
        let level = f64::from(level);
        (self.weight_up_to(level) - self.weight_up_to(level.next_down())) / self.weight()
    }

    /// The share of the observations, or of the time, at or below a limit.
    #[must_use]
    pub fn share_at_most(&self, limit: f64) -> f64 {
        self.weight_up_to(limit) / self.weight()
    }

    /// The weight in each bin between rising `edges`. A bin holds its upper edge, and the first its
    /// lower one too.
    #[must_use]
    pub fn histogram(&self, edges: impl IntoIterator<Item = f64>) -> Vec<f64> {
        let mut edges = edges.into_iter();
        let first = edges
            .next()
            .map_or(0.0, |first| self.weight_up_to(first.next_down()));
        let bins = edges.scan(first, |below, edge| {
            let up_to = self.weight_up_to(edge);
            Some(up_to - std::mem::replace(below, up_to))
        });
        bins.collect()
    }

    fn weight_up_to(&self, limit: f64) -> f64 {
        let part = |&SketchBucket { low, high, weight }: &SketchBucket| match limit {
            _ if limit >= high => weight,
            _ if limit <= low => 0.0,
            _ => weight * (limit - low) / (high - low),
        };
        self.buckets()
            .iter()
            .map(part)
            .fold(0.0, |sum, part| sum + part)
    }
}

#[cfg(feature = "experiments")]
impl Summary {
    /// A summary of moments alone, which has no shares or quantiles.
    pub(crate) fn of(moments: Moments) -> Self {
        Self::new(moments, Vec::new(), false)
    }

    /// The middle of each bucket, and its weight.
    pub(crate) fn values(&self) -> Vec<(f64, f64)> {
        let middle = |bucket: &SketchBucket| (bucket.low.midpoint(bucket.high), bucket.weight);
        self.buckets().iter().map(middle).collect()
    }
}

impl Sum for Summary {
    fn sum<I: Iterator<Item = Self>>(summaries: I) -> Self {
        let (mut moments, mut buckets, mut timed) = (Moments::default(), Vec::new(), false);
        for one in summaries {
            moments = moments.merge(one.moments);
            buckets.extend_from_slice(one.buckets());
            timed |= one.timed;
        }
        Self::new(moments, buckets, timed)
    }
}

impl PartialEq for Summary {
    fn eq(&self, other: &Self) -> bool {
        (self.moments, self.timed) == (other.moments, other.timed)
            && self.buckets() == other.buckets()
    }
}

impl fmt::Debug for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Summary")
            .field("moments", &self.moments)
            .field("buckets", &self.buckets())
            .field("timed", &self.timed)
            .finish_non_exhaustive()
    }
}

serialize_as_stored! { Summary }
