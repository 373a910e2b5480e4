//! Converting accumulators and summaries to and from the checkpoint format.

use super::weights::Weights;
use super::{Accumulator, Summary};
use crate::checkpoint::format::{Loaded, Stored, StoredSummary, StoredValues, ensure};

impl Stored for Accumulator {
    type As = StoredValues;

    fn store(self) -> StoredValues {
        let (others, all) = (self.others.store(), self.into_distribution());
        let buckets = all
            .sketch
            .buckets()
            .filter(|_| all.sketch.listed.is_empty());
        StoredValues {
            whole_numbers: all.whole_numbers().collect(),
            others,
            buckets: buckets.map(|bucket| (bucket.high, bucket.weight)).collect(),
            exact: all.sketch.listed,
        }
    }

    fn load(stored: StoredValues) -> Loaded<Self> {
        let lists = [&stored.whole_numbers, &stored.exact, &stored.buckets];
        let are_numbers = lists
            .into_iter()
            .flatten()
            .all(|(value, _)| !value.is_nan());
        ensure(
            are_numbers && (stored.exact.is_empty() || stored.buckets.is_empty()),
            "a statistic is out of range",
        )?;
        let mut all = Weights::default();
        for (value, weight) in stored.whole_numbers {
            all.add(value, weight);
        }
        for (edge, weight) in stored.buckets {
            all.sketch.add_to_bucket(edge, weight);
        }
        all.sketch.listed = stored.exact;
        Ok(Self::from_parts(Stored::load(stored.others)?, all))
    }
}

impl Stored for Summary {
    type As = StoredSummary;

    fn store(self) -> StoredSummary {
        StoredSummary {
            moments: self.moments.store(),
            buckets: self.buckets().to_vec().store(),
            timed: self.timed,
        }
    }

    fn load(stored: StoredSummary) -> Loaded<Self> {
        let (moments, buckets) = (Stored::load(stored.moments)?, Stored::load(stored.buckets)?);
        Ok(Self::new(moments, buckets, stored.timed))
    }
}
