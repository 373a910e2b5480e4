//! The families that are tried: what data each can take, and its estimates.

use super::axis::{FitAxis, middle};
use super::climb::{Trial, climb};
use super::likelihood::{PlacedTie, ScoreLaw, TrialCurve, pooled};
use super::observation::Tie;
use crate::random::{Distribution, exponential_mean, gamma, lognormal, normal, weibull};

/// A search scores dozens of trials, so beyond this many ties it pools those that are close.
const MOST_UNPOOLED: usize = 50_000;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum CandidateFamily {
    Exponential,
    Gamma,
    Weibull,
    Lognormal,
    Normal,
}

/// A family at its greatest likelihood.
pub(super) struct Summit {
    pub distribution: Distribution,
    pub parameters: Vec<(&'static str, f64)>,
    pub log_likelihood: f64,
    axis: FitAxis,
    curve: TrialCurve,
}

impl Summit {
    /// The probability of a draw at or below a value.
    pub fn share_up_to(&self, value: f64) -> f64 {
        libm::exp(self.curve.tails(self.axis.place(value)).below)
    }
}

impl CandidateFamily {
    pub const ALL: [Self; 5] = [
        Self::Exponential,
        Self::Gamma,
        Self::Weibull,
        Self::Lognormal,
        Self::Normal,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Exponential => "exponential",
            Self::Gamma => "gamma",
            Self::Weibull => "weibull",
            Self::Lognormal => "lognormal",
            Self::Normal => "normal",
        }
    }

    fn law(self) -> ScoreLaw {
        match self {
            Self::Exponential => ScoreLaw::Exponential,
            Self::Gamma => ScoreLaw::LnGamma,
            Self::Weibull => ScoreLaw::LnExponential,
            Self::Lognormal | Self::Normal => ScoreLaw::Normal,
        }
    }

    /// The error says why there is no estimate.
    pub fn estimate(self, ties: &[Tie]) -> Result<Summit, &'static str> {
        let (axis, placed) = self.placed(ties)?;
        self.check_has_summit(&placed)?;
        let trial = self.search(&placed);
        let trial = trial.ok_or("the search for the greatest likelihood did not converge")?;
        let (distribution, parameters) = self.distribution(axis, trial);
        if distribution.check().is_err() {
            return Err("the estimates are beyond the range of an `f64`");
        }
        let curve = TrialCurve::new(self.law(), trial);
        let exact = placed.iter().filter(|placed| placed.width == 0.0);
        let stretch = exact.map(|placed| placed.tie.count * axis.ln_stretch(placed.tie.low));
        Ok(Summit {
            distribution,
            parameters,
            log_likelihood: curve.log_likelihood(&placed) - stretch.sum::<f64>(),
            axis,
            curve,
        })
    }

    fn placed(self, ties: &[Tie]) -> Result<(FitAxis, Vec<PlacedTie>), &'static str> {
        let on = |axis, ties: &[Tie]| {
            let placed = ties.iter().map(|tie| PlacedTie::new(tie, axis));
            Ok((axis, placed.collect()))
        };
        if self == Self::Normal {
            return on(FitAxis::linear(ties, middle(ties)), ties);
        }
        let is_zero = |tie: &Tie| tie.is_exact() && tie.low == 0.0;
        if ties.iter().any(|tie| tie.high <= 0.0 && !is_zero(tie)) {
            return Err("an observation is below zero");
        } else if self != Self::Exponential && ties.iter().any(is_zero) {
            return Err(
                "an observation is exactly 0; give one that was rounded to 0 as `Observation::Below`",
            );
        }
        // These families are all above zero, so a lower end there or beneath says nothing.
        let opened = ties.iter().map(|&tie| match tie.low {
            ..=0.0 if !is_zero(&tie) => Tie {
                low: f64::NEG_INFINITY,
                ..tie
            },
            _ => tie,
        });
        let ties: Vec<_> = opened.filter(|tie| tie.typical().is_finite()).collect();
        let axis = match self {
            Self::Exponential => FitAxis::linear(&ties, 0.0),
            _ => FitAxis::Logarithmic {
                unit: middle(&ties),
            },
        };
        on(axis, &ties)
    }

    /// The conditions are those of Silvapulle and Burridge (1986). Without them the likelihood only
    /// rises towards some limit, and wherever a search stopped would pass for an estimate.
    fn check_has_summit(self, placed: &[PlacedTie]) -> Result<(), &'static str> {
        let ties = || placed.iter().map(|placed| placed.tie);
        let highest_low = ties().fold(f64::NEG_INFINITY, |most, tie| most.max(tie.low));
        if self == Self::Exponential {
            return (highest_low > 0.0)
                .then_some(())
                .ok_or("no observation is known to be above zero");
        }
        if ties().all(|tie| tie.high >= highest_low) {
            return Err("one value would fit every observation, so they show no spread");
        }
        let mean = |is_above| {
            let chosen = ties().filter(|tie| tie.high.is_infinite() == is_above);
            mean_of(chosen, |place| place)
        };
        if placed
            .iter()
            .all(|placed| placed.tie.low.is_infinite() || placed.tie.high.is_infinite())
            && mean(false) <= mean(true)
        {
            return Err(
                "the upper limits are on average no higher than the lower, so nothing limits the spread",
            );
        }
        Ok(())
    }

    fn search(self, placed: &[PlacedTie]) -> Option<Trial> {
        let guess = self.guess(placed);
        let is_exact = |placed: &PlacedTie| placed.width == 0.0;
        let is_above = |placed: &PlacedTie| placed.tie.high.is_infinite();
        let is_closed_form = match self.law() {
            ScoreLaw::Exponential => placed.iter().all(|one| is_exact(one) || is_above(one)),
            ScoreLaw::Normal => placed.iter().all(is_exact),
            ScoreLaw::LnExponential | ScoreLaw::LnGamma => false,
        };
        if is_closed_form {
            return Some(guess);
        }
        let summit = |placed: &[PlacedTie], start| {
            let height = |trial| TrialCurve::new(self.law(), trial).log_likelihood(placed);
            climb(height, start, self != Self::Exponential)
        };
        let mut start = guess;
        while placed.len() > MOST_UNPOOLED {
            // However great its spread, a gamma's density turns within one unit of this axis.
            let bend = |trial: Trial| match self {
                Self::Gamma => trial.spread.min(1.0),
                _ => trial.spread,
            };
            match summit(&pooled(placed, bend(start)), start) {
                Some(found) if bend(found) > 0.7 * bend(start) => return Some(found),
                // The pools were too wide for the spread that they led to.
                Some(found) => start = found,
                None => break,
            }
        }
        summit(placed, guess)
    }

    /// Matches moments, as though censored values were exact.
    fn guess(self, placed: &[PlacedTie]) -> Trial {
        let ties = placed.iter().map(|placed| placed.tie);
        let mean = mean_of(ties.clone(), |place| place);
        let sd = mean_of(ties.clone(), |place| (place - mean) * (place - mean)).sqrt();
        let (location, spread) = match self.law() {
            ScoreLaw::Exponential => {
                let total: f64 = ties.clone().map(|tie| tie.count * tie.typical()).sum();
                let ended = ties.filter(|tie| tie.high.is_finite());
                (0.0, total / ended.map(|tie| tie.count).sum::<f64>())
            }
            ScoreLaw::Normal => (mean, sd),
            ScoreLaw::LnExponential => (mean + 0.45 * sd, 0.78 * sd),
            ScoreLaw::LnGamma => (libm::log1p(mean_of(ties, libm::expm1)), sd.min(sd.sqrt())),
        };
        Trial { location, spread }
    }

    fn distribution(self, axis: FitAxis, trial: Trial) -> (Distribution, Vec<(&'static str, f64)>) {
        let Trial { location, spread } = trial;
        let (centre, square) = (axis.value(location), spread * spread);
        let made = |make: fn(f64, f64) -> Distribution, [one, other]: [(_, f64); 2]| {
            (make(one.1, other.1), vec![one, other])
        };
        match self {
            Self::Exponential => {
                let mean = axis.unit() * spread;
                (exponential_mean(mean), vec![("mean", mean)])
            }
            Self::Gamma => made(
                gamma,
                [("shape", square.recip()), ("scale", centre * square)],
            ),
            Self::Weibull => made(weibull, [("shape", spread.recip()), ("scale", centre)]),
            Self::Lognormal => {
                let mean = axis.value(location + square / 2.0);
                made(
                    lognormal,
                    [("mean", mean), ("sd", mean * libm::expm1(square).sqrt())],
                )
            }
            Self::Normal => made(normal, [("mean", centre), ("sd", axis.unit() * spread)]),
        }
    }
}

/// The mean of some function of the ties' typical places.
fn mean_of(ties: impl Iterator<Item = Tie>, function: impl Fn(f64) -> f64) -> f64 {
    let (sum, count) = ties.fold((0.0, 0.0), |(sum, count), tie| {
        (sum + tie.count * function(tie.typical()), count + tie.count)
    });
    sum / count
}
