use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;
use serde::ser::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::empirical::Table;
use super::{Empirical, Rng, Streams};
use crate::stored::{Loaded, ensure};

impl Serialize for Rng {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.state().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Rng {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let state = Deserialize::deserialize(deserializer)?;
        Ok(Self(Xoshiro256PlusPlus::from_seed(state)))
    }
}

impl Serialize for Empirical {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let table = self.0.as_ref().map_err(S::Error::custom)?;
        (&table.rows, table.mean).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Empirical {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (rows, mean): (Vec<(f64, f64)>, f64) = Deserialize::deserialize(deserializer)?;
        let total = rows.last().map_or(0.0, |&(_, sum)| sum);
        if total > 0.0 && rows.is_sorted_by_key(|&(_, sum)| sum) {
            return Ok(Self(Ok(Table { rows, total, mean })));
        }
        Err(serde::de::Error::custom("weights must add up"))
    }
}

/// The named streams, as a sorted list of names and positions.
pub(super) mod pairs {
    use std::collections::BTreeMap;

    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(map: &BTreeMap<u64, u32>, to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(map)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<BTreeMap<u64, u32>, D::Error> {
        Vec::<(u64, u32)>::deserialize(from).map(BTreeMap::from_iter)
    }
}

impl Streams {
    /// Takes up the streams of a file. They begin with those that any simulation of the model opens.
    pub fn restore(&mut self, stored: Self) -> Loaded {
        let is_whole = stored.names.starts_with(&self.names)
            && stored.generators.borrow().len() == stored.names.len()
            && stored.named.values().all(|&first| stored.has(first, 1));
        *self = stored;
        ensure(is_whole, "a random stream is missing")
    }

    /// Whether there are so many streams from a position on.
    pub fn has(&self, first: u32, count: usize) -> bool {
        first as usize + count <= self.names.len()
    }
}
