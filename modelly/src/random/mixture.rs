//! A choice among distributions, by weight.

use std::sync::Arc;

use rand::RngExt;

use super::{BadParameter, Check, Delay, Distribution, Rng};

/// Several distributions, of which each draw picks one by weight. See [`mixture`].
///
/// Building one takes time, so keep it in a field and lend it: `|p| &p.model().stays`. A clone shares
/// the parts. It parses from the text of any distribution, and prints as text that reads back exactly.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Mixture(pub(super) Result<Arc<[MixturePart]>, BadParameter>);

#[derive(Debug, PartialEq)]
pub(super) struct MixturePart {
    pub distribution: Distribution,
    pub weight: f64,
    /// The sum of the weights up to and including its own.
    sum: f64,
}

/// A draw from one of the `(distribution, weight)` pairs' distributions, as likely as its share of the
/// weights.
///
/// ```
/// use modelly::prelude::*;
/// use modelly::{Delay, mixture};
///
/// let stay = mixture([(constant(1.0), 3.0), (lognormal(9.0, 4.0), 1.0)]);
/// assert_eq!(stay.mean(), Some(3.0));
/// ```
pub fn mixture(parts: impl IntoIterator<Item = (Distribution, f64)>) -> Mixture {
    Mixture(checked(parts.into_iter()))
}

/// Every part is checked now, or a mistake in a rare one would show only late in some runs.
fn checked(
    given: impl Iterator<Item = (Distribution, f64)>,
) -> Result<Arc<[MixturePart]>, BadParameter> {
    let (check, mut parts, mut sum) = (Check("mixture"), Vec::new(), 0.0);
    for (distribution, weight) in given {
        distribution.check()?;
        check.not_negative("weight", weight)?;
        sum += weight;
        parts.push(MixturePart {
            distribution,
            weight,
            sum,
        });
    }
    check.positive("number of parts", parts.len() as f64)?;
    check.positive("sum of weights", sum)?;
    Ok(parts.into())
}

/// A mixture of one, which draws exactly what the distribution does.
impl From<Distribution> for Mixture {
    fn from(distribution: Distribution) -> Self {
        mixture([(distribution, 1.0)])
    }
}

impl Mixture {
    pub(super) fn parts(&self) -> Result<&[MixturePart], BadParameter> {
        self.0.as_deref().map_err(|bad| *bad)
    }
}

#[diagnostic::do_not_recommend]
impl Delay for Mixture {
    fn sample(&self, rng: &mut Rng) -> Result<f64, BadParameter> {
        let parts = self.parts()?;
        let chosen = match parts {
            [_, .., last] => {
                // The mark is in (0, total], so a part of weight zero is never chosen.
                let mark = last.sum * (1.0 - rng.random::<f64>());
                parts.partition_point(|part| part.sum < mark)
            }
            _ => 0,
        };
        parts[chosen].distribution.sample(rng)
    }

    fn mean(&self) -> Option<f64> {
        let parts = self.parts().ok()?;
        let total = parts.last()?.sum;
        let drawn = parts.iter().filter(|part| part.weight > 0.0);
        let shares = drawn.map(|part| Some(part.weight / total * part.distribution.mean()?));
        shares.sum::<Option<f64>>().filter(|mean| !mean.is_nan())
    }

    fn fixed(&self) -> Option<f64> {
        match self.parts() {
            Ok([only]) => only.distribution.fixed(),
            _ => None,
        }
    }
}
