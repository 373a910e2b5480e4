//! The families without their locations and scales, and the distribution function of each.

use super::family::{Family, pert_shapes};
use super::incomplete::{IncompleteBeta, IncompleteGamma};
use super::tails::{Tails, ln_normal_density};

/// A family's draw is `location + scale * x`, where `x` has this `shape`.
pub(super) struct Standardised {
    pub shape: StandardShape,
    pub location: f64,
    pub scale: f64,
}

#[derive(Clone, Copy)]
pub(super) enum StandardShape {
    Uniform,
    /// From 0 to 1, with this mode.
    Triangular(f64),
    Normal,
    /// With a mean of 1, and this standard deviation of its logarithms.
    Lognormal(f64),
    Weibull(f64),
    Gamma(f64),
    Beta(f64, f64),
    Poisson(f64),
    Binomial(f64, f64),
}

impl Standardised {
    /// There is none for a family whose parameters leave it only one value, which is then its mean.
    pub fn of(family: &Family) -> Option<Self> {
        use StandardShape as Shape;
        let (shape, location, scale) = match *family {
            Family::ExponentialMean(mean) => (Shape::Weibull(1.0), 0.0, mean),
            Family::ExponentialRate(rate) if rate > 0.0 => (Shape::Weibull(1.0), 0.0, rate.recip()),
            Family::Uniform { min, max } if min < max => (Shape::Uniform, min, max - min),
            Family::Normal { mean, sd } if sd > 0.0 => (Shape::Normal, mean, sd),
            Family::Lognormal { mean, log_sd, .. } if log_sd > 0.0 => {
                (Shape::Lognormal(log_sd), 0.0, mean)
            }
            Family::Triangular { min, mode, max } if min < max => {
                let width = max - min;
                (Shape::Triangular((mode - min) / width), min, width)
            }
            Family::Weibull { shape, scale } => (Shape::Weibull(shape), 0.0, scale),
            Family::Gamma { shape, scale } => (Shape::Gamma(shape), 0.0, scale),
            Family::Erlang { k, mean } => (Shape::Gamma(k.into()), 0.0, mean / f64::from(k)),
            Family::Beta { alpha, beta } => (Shape::Beta(alpha, beta), 0.0, 1.0),
            Family::Pert { min, mode, max } if min < max => {
                let (alpha, beta) = pert_shapes(min, mode, max);
                (Shape::Beta(alpha, beta), min, max - min)
            }
            Family::Poisson(mean) if mean > 0.0 => (Shape::Poisson(mean), 0.0, 1.0),
            Family::Binomial { n, p } if n > 0 && p > 0.0 && p < 1.0 => {
                (Shape::Binomial(n as f64, p), 0.0, 1.0)
            }
            _ => return None,
        };
        Some(Self {
            shape,
            location,
            scale,
        })
    }
}

impl StandardShape {
    pub fn is_count(self) -> bool {
        matches!(self, Self::Poisson(_) | Self::Binomial(..))
    }

    /// The least and the greatest value.
    pub fn support(self) -> (f64, f64) {
        match self {
            Self::Normal => (f64::NEG_INFINITY, f64::INFINITY),
            Self::Uniform | Self::Triangular(_) | Self::Beta(..) => (0.0, 1.0),
            Self::Binomial(n, _) => (0.0, n),
            _ => (0.0, f64::INFINITY),
        }
    }

    /// A value in the bulk of the distribution, from which a search can start.
    pub fn centre(self) -> f64 {
        match self {
            Self::Normal => 0.0,
            Self::Uniform | Self::Triangular(_) => 0.5,
            Self::Lognormal(_) | Self::Weibull(_) => 1.0,
            Self::Gamma(mean) | Self::Poisson(mean) => mean,
            Self::Beta(alpha, beta) => alpha / (alpha + beta),
            Self::Binomial(n, p) => n * p,
        }
    }

    /// For a count, `x` is whole.
    pub fn tails(self, x: f64) -> Tails {
        let (least, greatest) = self.support();
        if x >= greatest {
            return Tails::END;
        } else if x < least || (x == least && !self.is_count()) {
            return Tails::START;
        }
        match self {
            Self::Uniform => Tails::from_below(libm::log(x)),
            Self::Triangular(mode) if x <= mode => {
                Tails::from_below(libm::log(x) + libm::log(x / mode))
            }
            Self::Triangular(mode) => Tails::from_above(2.0 * libm::log1p(-x) - libm::log1p(-mode)),
            Self::Normal => Tails::of_normal(x),
            Self::Lognormal(log_sd) => Tails::of_normal(libm::log(x) / log_sd + log_sd / 2.0),
            Self::Weibull(1.0) => Tails::from_above(-x),
            Self::Weibull(shape) => Tails::of_ln_exponential(shape * libm::log(x)),
            Self::Gamma(shape) => IncompleteGamma::new(shape).tails(x, x - shape),
            Self::Beta(alpha, beta) => IncompleteBeta::new(alpha, beta).tails(x),
            Self::Poisson(mean) => {
                let last_arrival = IncompleteGamma::new(x + 1.0);
                last_arrival.tails(mean, mean - x - 1.0).swapped()
            }
            Self::Binomial(n, p) => IncompleteBeta::new(x + 1.0, n - x).tails(p).swapped(),
        }
    }

    /// The logarithm of the probability above `low` and at or below `high`.
    fn ln_mass(self, low: f64, high: f64) -> f64 {
        self.tails(low).up_to(self.tails(high))
    }

    /// The mean of the values above `low` and at or below `high`, both within the support or, for a
    /// count, one below it.
    ///
    /// Most densities times `x` are their mean times another density, whose probability of the range
    /// then gives the answer.
    pub fn mean_between(self, low: f64, high: f64) -> Option<f64> {
        let ln_mass = self.ln_mass(low, high);
        let relative = |ln_part: f64| libm::exp(ln_part - ln_mass);
        Some(match self {
            Self::Uniform => low.midpoint(high),
            Self::Triangular(mode) => triangular_mean_between(mode, low, high),
            Self::Weibull(1.0) if high == f64::INFINITY => low + 1.0,
            // Logarithms of this size have too few digits left after the point.
            _ if ln_mass < -1e7 => return None,
            Self::Normal => relative(ln_normal_density(low)) - relative(ln_normal_density(high)),
            Self::Lognormal(log_sd) => {
                let tails = |x| Tails::of_normal(libm::log(x) / log_sd - log_sd / 2.0);
                relative(tails(low).up_to(tails(high)))
            }
            Self::Weibull(shape) => {
                let (order, top) = (1.0 + shape.recip(), libm::pow(high, shape));
                // The power would underflow, or leave no room for that of `low`.
                if top < 1e-290 {
                    return None;
                }
                let ln_part = Self::Gamma(order).ln_mass(libm::pow(low, shape), top);
                relative(libm::lgamma(order) + ln_part)
            }
            Self::Gamma(shape) => shape * relative(Self::Gamma(shape + 1.0).ln_mass(low, high)),
            Self::Beta(alpha, beta) => {
                self.centre() * relative(Self::Beta(alpha + 1.0, beta).ln_mass(low, high))
            }
            Self::Poisson(mean) => mean * relative(self.ln_mass(low - 1.0, high - 1.0)),
            Self::Binomial(n, p) => {
                n * p * relative(Self::Binomial(n - 1.0, p).ln_mass(low - 1.0, high - 1.0))
            }
        })
    }
}

/// The range is a trapezium on each side of the mode, or on one.
fn triangular_mean_between(mode: f64, low: f64, high: f64) -> f64 {
    let peak = mode.clamp(low, high);
    let rising = (low, peak, low / mode, peak / mode);
    let falling = |x: f64| (1.0 - x) / (1.0 - mode);
    let (mut area, mut moment) = (0.0, 0.0);
    for (start, end, left, right) in [rising, (peak, high, falling(peak), falling(high))] {
        if start < end {
            // Widths are shares of the range, so that a tiny one does not underflow.
            let part = (end - start) / (high - low) * (left + right);
            let centroid = (left + 2.0 * right) / (3.0 * (left + right));
            area += part;
            moment += part * (start + (end - start) * centroid - low) / (high - low);
        }
    }
    low + (high - low) * (moment / area)
}
