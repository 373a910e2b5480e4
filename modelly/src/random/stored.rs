use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::adjustment::Adjustment;
use super::empirical::EmpiricalTable;
use super::family::Family;
use super::{BadParameter, Distribution, Empirical, Mixture, Rng, Stream, Streams, mixture};
use crate::checkpoint::format::{
    Loaded, Stored, StoredAdjustment, StoredDistribution, StoredEmpirical, StoredFamily,
    StoredMixture, StoredRng, damaged, ensure, serialize_as_stored,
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
            $from::Erlang { k, mean } => $to::Erlang { k, mean },
            $from::Beta { alpha, beta } => $to::Beta { alpha, beta },
            $from::Pert { min, mode, max } => $to::Pert { min, mode, max },
            $from::Poisson(mean) => $to::Poisson(mean),
            $from::Binomial { n, p } => $to::Binomial { n, p },
        }
    };
}

impl Stored for Distribution {
    type As = StoredDistribution;

    fn store(self) -> StoredDistribution {
        let (family, adjustment) = (*self.family(), self.adjustment());
        let Adjustment {
            scale,
            shift,
            min,
            max,
            floor,
        } = adjustment;
        let is_needed = adjustment.moves() || adjustment.truncates();
        StoredDistribution {
            family: convert_family!(family: Family => StoredFamily),
            floor,
            adjustment: is_needed.then_some(StoredAdjustment {
                scale,
                shift,
                min,
                max,
            }),
        }
    }

    fn load(stored: StoredDistribution) -> Loaded<Self> {
        let StoredDistribution {
            family,
            floor,
            adjustment,
        } = stored;
        let adjustment = match adjustment {
            Some(StoredAdjustment {
                scale,
                shift,
                min,
                max,
            }) => Adjustment {
                scale,
                shift,
                min,
                max,
                floor,
            },
            None => Adjustment::NONE.at_least(floor),
        };
        Ok(Self::of(convert_family!(family: StoredFamily => Family)).with(adjustment))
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
        let table = self.table()?.clone();
        Ok(StoredEmpirical(table.rows, table.mean, table.weights))
    }

    pub(crate) fn load(StoredEmpirical(rows, mean, mut weights): StoredEmpirical) -> Loaded<Self> {
        let total = rows.last().map_or(0.0, |&(_, sum)| sum);
        ensure(
            total > 0.0
                && rows.is_sorted_by_key(|&(_, sum)| sum)
                && [0, rows.len()].contains(&weights.len()),
            "weights do not add up",
        )?;
        // Format 1 has only the sums.
        let sums = rows.iter().map(|&(_, sum)| sum);
        let steps = (sums.clone().zip([0.0].into_iter().chain(sums))).map(|(to, from)| to - from);
        if weights.is_empty() && steps.clone().any(|step| step != 1.0) {
            weights = steps.collect();
        }
        Ok(Self(Ok(EmpiricalTable {
            rows,
            weights,
            total,
            mean,
        })))
    }
}

impl Mixture {
    pub(crate) fn store(&self) -> Result<StoredMixture, BadParameter> {
        let parts = self.parts()?.iter();
        Ok((parts.map(|part| (part.distribution.store(), part.weight))).collect())
    }

    pub(crate) fn load(stored: StoredMixture) -> Loaded<Self> {
        let loaded = mixture(Vec::load(stored)?);
        loaded.parts().map_err(|bad| damaged(&bad.to_string()))?;
        Ok(loaded)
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
