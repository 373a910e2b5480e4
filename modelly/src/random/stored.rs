use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use super::distribution::Family;
use super::empirical::EmpiricalTable;
use super::{BadParameter, Empirical, Rng, Stream, Streams};
use crate::checkpoint::format::{
    Loaded, Stored, StoredEmpirical, StoredFamily, StoredRng, ensure, serialize_as_stored,
};

/// Each arm is the same but for the names of the two enums.
macro_rules! convert_family {
    ($family:ident: $from:ident => $to:ident) => {
        match $family {
            $from::Constant(value) => $to::Constant(value),
            $from::ExponentialMean(mean) => $to::ExponentialMean(mean),
            $from::ExponentialRate(rate) => $to::ExponentialRate(rate),
            $from::Uniform { min, max } => $to::Uniform { min, max },
            $from::Normal { mean, sd } => $to::Normal { mean, sd },
            $from::Lognormal { mean, sd, log_sd } => $to::Lognormal { mean, sd, log_sd },
            $from::Triangular { min, mode, max } => $to::Triangular { min, mode, max },
            $from::Weibull { shape, scale } => $to::Weibull { shape, scale },
            $from::Gamma { shape, scale } => $to::Gamma { shape, scale },
        }
    };
}

impl Stored for Family {
    type As = StoredFamily;

    fn store(self) -> StoredFamily {
        convert_family!(self: Family => StoredFamily)
    }

    fn load(stored: StoredFamily) -> Loaded<Self> {
        Ok(convert_family!(stored: StoredFamily => Family))
    }
}

impl Stored for Rng {
    type As = StoredRng;

    fn store(self) -> StoredRng {
        self.0.state()
    }

    fn load(state: StoredRng) -> Loaded<Self> {
        Ok(Self(Xoshiro256PlusPlus::from_seed(state)))
    }
}

impl Stored for Stream {
    type As = u64;

    fn store(self) -> u64 {
        self.0
    }

    fn load(name: u64) -> Loaded<Self> {
        Ok(Self(name))
    }
}

serialize_as_stored! { Rng }
serialize_as_stored! { Stream }

impl Empirical {
    pub(crate) fn store(&self) -> Result<StoredEmpirical, BadParameter> {
        let table = self.0.as_ref().map_err(|bad| *bad)?;
        Ok((table.rows.clone(), table.mean))
    }

    pub(crate) fn load((rows, mean): StoredEmpirical) -> Loaded<Self> {
        let total = rows.last().map_or(0.0, |&(_, sum)| sum);
        ensure(
            total > 0.0 && rows.is_sorted_by_key(|&(_, sum)| sum),
            "weights do not add up",
        )?;
        Ok(Self(Ok(EmpiricalTable { rows, total, mean })))
    }
}

impl Serialize for Empirical {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.store()
            .map_err(ser::Error::custom)?
            .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Empirical {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::load(Deserialize::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}

impl Streams {
    pub fn seed(&self) -> u64 {
        self.seed
    }

    pub fn name(&self, position: u32) -> Stream {
        self.names[position as usize]
    }

    /// The name and generator of each stream, except those at the `unused` positions.
    pub fn store(&self, unused: impl Iterator<Item = u32>) -> Vec<(u64, StoredRng)> {
        let mut is_used = vec![true; self.names.len()];
        for position in unused {
            is_used[position as usize] = false;
        }
        let generators = self.generators.borrow();
        let used = self
            .names
            .iter()
            .zip(&*generators)
            .zip(is_used)
            .filter(|&(_, is_used)| is_used);
        used.map(|((name, generator), _)| (name.0, generator.0.state()))
            .collect()
    }

    /// Sets the streams that are open from a list in order of name, and opens the rest of the list.
    pub fn restore(&mut self, stored: &[(u64, StoredRng)]) -> Loaded {
        let mut is_open = vec![false; stored.len()];
        for (name, generator) in self.names.iter().zip(self.generators.get_mut()) {
            if let Ok(found) = stored.binary_search_by_key(&name.0, |&(name, _)| name) {
                (*generator, is_open[found]) = (Rng::load(stored[found].1)?, true);
            }
        }
        for (&(name, state), _) in stored.iter().zip(is_open).filter(|&(_, is_open)| !is_open) {
            let position = self.named(Stream(name));
            *self.get(position) = Rng::load(state)?;
        }
        Ok(())
    }
}
