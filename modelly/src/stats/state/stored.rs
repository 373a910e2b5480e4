use super::Accumulator;
use crate::checkpoint::format::{Loaded, Stored, StoredValues, ensure};

impl Stored for Accumulator {
    type As = StoredValues;

    fn store(self) -> StoredValues {
        let buckets = self
            .sketch
            .buckets()
            .filter(|_| self.sketch.listed.is_empty());
        StoredValues {
            whole_numbers: self.whole_numbers().collect(),
            others: self.others.store(),
            buckets: buckets.map(|bucket| (bucket.high, bucket.weight)).collect(),
            exact: self.sketch.listed.clone(),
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
        let mut all = Self::default();
        for (value, weight) in stored.whole_numbers {
            all.add(value, weight);
        }
        for (edge, weight) in stored.buckets {
            all.sketch.add_to_bucket(edge, weight);
        }
        (all.others, all.sketch.listed) = (Stored::load(stored.others)?, stored.exact);
        Ok(all)
    }
}
