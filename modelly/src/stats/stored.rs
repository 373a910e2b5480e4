use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Accumulator;
use super::sketch::Sketch;
use super::summary::Moments;

/// With every whole number in one table.
#[derive(Serialize)]
pub(super) struct StoredAccumulator {
    whole: Vec<f64>,
    others: Moments,
    sketch: Sketch,
}

impl From<Accumulator> for StoredAccumulator {
    fn from(mut all: Accumulator) -> Self {
        all.tabulate();
        Self {
            whole: all.whole,
            others: all.others,
            sketch: all.sketch,
        }
    }
}

/// The upper edge and the weight of each bucket in use.
impl Serialize for Sketch {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let buckets = self.buckets().map(|bucket| (bucket.high, bucket.weight));
        buckets.collect::<Vec<_>>().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Sketch {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut sketch = Self::default();
        for (edge, weight) in Vec::<(f64, f64)>::deserialize(deserializer)? {
            if edge.is_nan() {
                return Err(D::Error::custom("a bucket has no edge"));
            }
            sketch.add_to_bucket(edge, weight);
        }
        Ok(sketch)
    }
}
