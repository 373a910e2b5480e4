//! The built-in parametric distributions.

use rand::RngExt;
use rand::distr::OpenClosed01;

use super::ziggurat::{open_unit, standard_normal};
use super::{BadParameter, Check, Delay, Rng, unit_exponential};
use crate::checkpoint::format::{serialize_as_stored, stored_struct};

/// A built-in distribution.
///
/// They share one type, so the arms of an `if` may give different ones and a field may hold any.
/// Parameters are checked at each draw, which is where a run can report a bad one.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Distribution {
    family: Family,
    floor: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Family {
    Constant(f64),
    ExponentialMean(f64),
    ExponentialRate(f64),
    Uniform { min: f64, max: f64 },
    Normal { mean: f64, sd: f64 },
    Lognormal { mean: f64, sd: f64, log_sd: f64 },
    Triangular { min: f64, mode: f64, max: f64 },
    Weibull { shape: f64, scale: f64 },
    Gamma { shape: f64, scale: f64 },
}

/// Always `value`; for a number that stands beside distributions.
#[inline]
pub const fn constant(value: f64) -> Distribution {
    Distribution::of(Family::Constant(value))
}

/// The exponential distribution with this mean.
#[inline]
pub const fn exponential_mean(mean: f64) -> Distribution {
    Distribution::of(Family::ExponentialMean(mean))
}

/// The exponential distribution with mean `1 / rate`. A rate of zero gives an infinite delay.
#[inline]
pub const fn exponential_rate(rate: f64) -> Distribution {
    Distribution::of(Family::ExponentialRate(rate))
}

/// Any value from `min` to `max`, all equally likely.
#[inline]
pub const fn uniform(min: f64, max: f64) -> Distribution {
    Distribution::of(Family::Uniform { min, max })
}

/// The normal distribution. It can draw a negative number, so as a duration it wants
/// [`at_least`](Distribution::at_least).
#[inline]
pub const fn normal(mean: f64, sd: f64) -> Distribution {
    Distribution::of(Family::Normal { mean, sd })
}

/// The lognormal distribution whose values, not their logarithms, have this mean and standard
/// deviation.
#[inline]
pub fn lognormal(mean: f64, sd: f64) -> Distribution {
    let variation = sd / mean;
    let log_sd = libm::log1p(variation * variation).sqrt();
    Distribution::of(Family::Lognormal { mean, sd, log_sd })
}

/// The triangular distribution from `min` to `max` that peaks at `mode`.
#[inline]
pub const fn triangular(min: f64, mode: f64, max: f64) -> Distribution {
    Distribution::of(Family::Triangular { min, mode, max })
}

/// The Weibull distribution, with mean `scale * Γ(1 + 1 / shape)`.
#[inline]
pub const fn weibull(shape: f64, scale: f64) -> Distribution {
    Distribution::of(Family::Weibull { shape, scale })
}

/// The gamma distribution, with mean `shape * scale`. A whole `shape` gives an Erlang.
#[inline]
pub const fn gamma(shape: f64, scale: f64) -> Distribution {
    Distribution::of(Family::Gamma { shape, scale })
}

impl Distribution {
    #[inline]
    const fn of(family: Family) -> Self {
        Self {
            family,
            floor: f64::NEG_INFINITY,
        }
    }

    /// Raises any lower draw to `floor`. The mean is then unknown.
    #[inline]
    pub const fn at_least(self, floor: f64) -> Self {
        Self { floor, ..self }
    }

    #[inline(always)]
    fn check(&self) -> Result<(), BadParameter> {
        Check("at_least").that("floor", self.floor, !self.floor.is_nan(), "a number")?;
        match self.family {
            Family::Constant(value) => {
                Check("constant").that("value", value, !value.is_nan(), "a number")
            }
            Family::ExponentialMean(mean) => Check("exponential_mean").positive("mean", mean),
            Family::ExponentialRate(rate) => Check("exponential_rate").not_negative("rate", rate),
            Family::Uniform { min, max } => check_range(Check("uniform"), min, max),
            Family::Normal { mean, sd } => {
                Check("normal").finite("mean", mean)?;
                Check("normal").not_negative("sd", sd)
            }
            Family::Lognormal { mean, sd, .. } => {
                Check("lognormal").positive("mean", mean)?;
                Check("lognormal").not_negative("sd", sd)
            }
            Family::Triangular { min, mode, max } => {
                let check = Check("triangular");
                check_range(check, min, max)?;
                let within = (min..=max).contains(&mode);
                check.that("mode", mode, within, "between `min` and `max`")
            }
            Family::Weibull { shape, scale } => check_shape(Check("weibull"), shape, scale),
            Family::Gamma { shape, scale } => check_shape(Check("gamma"), shape, scale),
        }
    }
}

/// Draws by inverting the distribution function.
#[inline]
fn draw_triangular(min: f64, mode: f64, max: f64, rng: &mut Rng) -> f64 {
    let (range, rising) = (max - min, mode - min);
    let mark = range * rng.random::<f64>();
    if mark < rising {
        min + (mark * rising).sqrt()
    } else {
        max - ((range - mark) * (max - mode)).sqrt()
    }
}

/// Draws with a scale of 1, by the method of Marsaglia and Tsang (2000).
fn draw_gamma(shape: f64, rng: &mut Rng) -> f64 {
    if shape == 1.0 {
        return unit_exponential(rng);
    }
    if shape < 1.0 {
        let factor = libm::pow(open_unit(rng), shape.recip());
        return factor * draw_gamma(shape + 1.0, rng);
    }
    let centre = shape - 1.0 / 3.0;
    let spread = (9.0 * centre).sqrt().recip();
    loop {
        let score = standard_normal(rng);
        let root = 1.0 + spread * score;
        if root <= 0.0 {
            continue;
        }
        let (cube, square, mark) = (root * root * root, score * score, open_unit(rng));
        // The first test accepts nearly all, and saves both logarithms.
        if mark < 1.0 - 0.0331 * square * square
            || libm::log(mark) < square / 2.0 + centre * (1.0 - cube + libm::log(cube))
        {
            return centre * cube;
        }
    }
}

#[inline]
fn check_range(check: Check, min: f64, max: f64) -> Result<(), BadParameter> {
    check.finite("min", min)?;
    check.finite("max", max)?;
    check.that("max", max, max >= min, "at least `min`")
}

#[inline]
fn check_shape(check: Check, shape: f64, scale: f64) -> Result<(), BadParameter> {
    check.positive("shape", shape)?;
    check.positive("scale", scale)
}

#[diagnostic::do_not_recommend]
impl Delay for Distribution {
    // This is inlined so that, for a constant distribution, the checks and the other arms compile
    // away.
    #[inline(always)]
    fn sample(&self, rng: &mut Rng) -> Result<f64, BadParameter> {
        self.check()?;
        let value = match self.family {
            Family::Constant(value) => value,
            Family::ExponentialMean(mean) => mean * unit_exponential(rng),
            // `abs` turns a rate of -0 into a delay of +∞.
            Family::ExponentialRate(rate) => unit_exponential(rng) / rate.abs(),
            Family::Uniform { min, max } => min + (max - min) * rng.random::<f64>(),
            Family::Normal { mean, sd } => mean + sd * standard_normal(rng),
            Family::Lognormal { mean, log_sd, .. } => {
                mean * libm::exp(log_sd * (standard_normal(rng) - log_sd / 2.0))
            }
            Family::Triangular { min, mode, max } => draw_triangular(min, mode, max, rng),
            Family::Weibull { shape, scale } => {
                scale * libm::pow(-libm::log(rng.sample(OpenClosed01)), shape.recip())
            }
            Family::Gamma { shape, scale } => scale * draw_gamma(shape, rng),
        };
        Ok(if value < self.floor {
            self.floor
        } else {
            value
        })
    }

    fn mean(&self) -> Option<f64> {
        if self.check().is_err() || self.floor > f64::NEG_INFINITY {
            return None;
        }
        Some(match self.family {
            Family::Constant(mean)
            | Family::ExponentialMean(mean)
            | Family::Normal { mean, .. }
            | Family::Lognormal { mean, .. } => mean,
            Family::ExponentialRate(rate) => rate.abs().recip(),
            Family::Uniform { min, max } => min.midpoint(max),
            Family::Triangular { min, mode, max } => (min + mode + max) / 3.0,
            Family::Weibull { shape, scale } => scale * libm::tgamma(1.0 + shape.recip()),
            Family::Gamma { shape, scale } => shape * scale,
        })
    }

    #[inline(always)]
    fn fixed(&self) -> Option<f64> {
        match self.family {
            Family::Constant(_) => self.mean(),
            _ => None,
        }
    }
}

stored_struct! { Distribution as StoredDistribution { family, floor } }
serialize_as_stored! { Distribution }
