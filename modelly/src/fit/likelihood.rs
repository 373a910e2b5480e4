//! Each family's density and tails on its axis, and the log-likelihood that they give the data.

use rustc_hash::FxHashMap;

use super::axis::FitAxis;
use super::climb::Trial;
use super::observation::Tie;
use crate::random::{IncompleteGamma, Tails, ln_normal_density};

/// The distribution of a standard score.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum ScoreLaw {
    Exponential,
    Normal,
    /// The logarithm of an exponential variate, which makes a Weibull.
    LnExponential,
    /// The logarithm of a gamma variate, located at that of its mean. Its shape is `1 / spread²`.
    LnGamma,
}

/// A law at one trial.
pub(super) struct TrialCurve {
    law: ScoreLaw,
    trial: Trial,
    ln_spread: f64,
    shape: f64,
    gamma: IncompleteGamma,
}

impl TrialCurve {
    pub fn new(law: ScoreLaw, trial: Trial) -> Self {
        let shape = (trial.spread * trial.spread).recip();
        Self {
            law,
            trial,
            ln_spread: libm::log(trial.spread),
            shape,
            gamma: IncompleteGamma::new(shape),
        }
    }

    fn score(&self, place: f64) -> f64 {
        (place - self.trial.location) / self.trial.spread
    }

    /// The standard gamma variate at a place, and its gap from the shape.
    fn gamma_point(&self, place: f64) -> (f64, f64) {
        let ln_ratio = place - self.trial.location;
        if ln_ratio.abs() < 0.1 {
            let gap = self.shape * libm::expm1(ln_ratio);
            (self.shape + gap, gap)
        } else {
            let point = self.shape * libm::exp(ln_ratio);
            (point, point - self.shape)
        }
    }

    fn ln_density(&self, place: f64) -> f64 {
        let score = self.score(place);
        match self.law {
            ScoreLaw::Exponential => -score - self.ln_spread,
            ScoreLaw::Normal => ln_normal_density(score) - self.ln_spread,
            ScoreLaw::LnExponential => score - libm::exp(score) - self.ln_spread,
            ScoreLaw::LnGamma => {
                let (point, gap) = self.gamma_point(place);
                self.gamma.ln_kernel(point, gap)
            }
        }
    }

    pub fn tails(&self, place: f64) -> Tails {
        match self.law {
            _ if place == f64::NEG_INFINITY => Tails::START,
            _ if place == f64::INFINITY => Tails::END,
            ScoreLaw::Exponential => Tails::from_above(-self.score(place).max(0.0)),
            ScoreLaw::Normal => Tails::of_normal(self.score(place)),
            ScoreLaw::LnExponential => Tails::of_ln_exponential(self.score(place)),
            ScoreLaw::LnGamma => {
                let (point, gap) = self.gamma_point(place);
                self.gamma.tails(point, gap)
            }
        }
    }

    /// The log-likelihood of places, and not yet of the values that they stand for.
    pub fn log_likelihood(&self, placed: &[PlacedTie]) -> f64 {
        let term = |&PlacedTie { tie, width }: &PlacedTie| {
            let one = if width == 0.0 {
                self.ln_density(tie.low)
            } else if tie.high == f64::INFINITY {
                self.tails(tie.low).above
            } else if tie.low == f64::NEG_INFINITY {
                self.tails(tie.high).below
            } else if width < 1e-4 * self.trial.spread {
                // The tails at the two ends would nearly cancel.
                self.ln_density(tie.typical()) + libm::log(width)
            } else {
                self.tails(tie.low).up_to(self.tails(tie.high))
            };
            tie.count * one
        };
        // Summing by blocks keeps the rounding of a million terms out of the slopes.
        let blocks = placed.chunks(1 << 10);
        blocks
            .map(|block| block.iter().map(term).sum::<f64>())
            .sum()
    }
}

/// A tie whose ends are places on an axis.
#[derive(Clone, Copy)]
pub(super) struct PlacedTie {
    pub tie: Tie,
    /// It is zero only for an exact tie, even where the two places round to one.
    pub width: f64,
}

impl PlacedTie {
    pub fn new(tie: &Tie, axis: FitAxis) -> Self {
        let low = axis.place(tie.low);
        let (high, width) = if tie.is_exact() {
            (low, 0.0)
        } else {
            (axis.place(tie.high), axis.width(tie))
        };
        let tie = Tie { low, high, ..*tie };
        Self { tie, width }
    }
}

/// Pools ties whose ends are within a small share of `spread`, each pool at its mean.
///
/// A term of the log-likelihood is nearly straight over so short a way, so the summit moves by only about
/// the square of that share. An outlier is a pool of its own.
pub(super) fn pooled(placed: &[PlacedTie], spread: f64) -> Vec<PlacedTie> {
    let (mut pools, mut positions) = (Vec::new(), FxHashMap::default());
    for &PlacedTie { tie, width } in placed {
        // Intervals vary at both ends, so they would have far more cells of one size.
        let is_interval = width > 0.0 && width.is_finite();
        let cell = spread * if is_interval { 1e-2 } else { 1e-3 };
        let cells = [tie.low, tie.high].map(|end| (end / cell).floor().to_bits());
        let position = *positions.entry((is_interval, cells)).or_insert_with(|| {
            let tie = Tie { count: 0.0, ..tie };
            pools.push(PlacedTie { tie, width });
            pools.len() - 1
        });
        let pool = &mut pools[position];
        pool.tie.count += tie.count;
        let weight = tie.count / pool.tie.count;
        let means = [&mut pool.tie.low, &mut pool.tie.high, &mut pool.width];
        for (mean, value) in means.into_iter().zip([tie.low, tie.high, width]) {
            if value.is_finite() {
                *mean += weight * (value - *mean);
            }
        }
    }
    pools
}
