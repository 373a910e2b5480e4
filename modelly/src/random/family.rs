//! The parametric families: what each may be given, its draw and its mean.

use rand::RngExt;
use rand::distr::OpenClosed01;

use super::samplers::{draw_beta, draw_binomial, draw_gamma, draw_poisson, draw_triangular};
use super::ziggurat::standard_normal;
use super::{BadParameter, Check, Rng, unit_exponential};

/// A draw is an `f64`, which holds every whole number up to this.
pub(super) const MOST_TRIALS: u64 = 1 << f64::MANTISSA_DIGITS;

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
    Erlang { k: u32, mean: f64 },
    Beta { alpha: f64, beta: f64 },
    Pert { min: f64, mode: f64, max: f64 },
    Poisson(f64),
    Binomial { n: u64, p: f64 },
}

impl Family {
    #[inline(always)]
    pub fn check(&self) -> Result<(), BadParameter> {
        match *self {
            Self::Constant(value) => {
                Check("constant").that("value", value, !value.is_nan(), "a number")
            }
            Self::ExponentialMean(mean) => Check("exponential_mean").positive("mean", mean),
            Self::ExponentialRate(rate) => Check("exponential_rate").not_negative("rate", rate),
            Self::Uniform { min, max } => check_range(Check("uniform"), min, max),
            Self::Normal { mean, sd } => {
                Check("normal").finite("mean", mean)?;
                Check("normal").not_negative("sd", sd)
            }
            Self::Lognormal { mean, sd, .. } => {
                Check("lognormal").positive("mean", mean)?;
                Check("lognormal").not_negative("sd", sd)
            }
            Self::Triangular { min, mode, max } => check_peak(Check("triangular"), min, mode, max),
            Self::Weibull { shape, scale } => check_shape(Check("weibull"), shape, scale),
            Self::Gamma { shape, scale } => check_shape(Check("gamma"), shape, scale),
            Self::Erlang { k, mean } => {
                Check("erlang").that("k", k.into(), k > 0, "at least 1")?;
                Check("erlang").positive("mean", mean)
            }
            Self::Beta { alpha, beta } => {
                Check("beta").positive("alpha", alpha)?;
                Check("beta").positive("beta", beta)
            }
            Self::Pert { min, mode, max } => check_peak(Check("pert"), min, mode, max),
            Self::Poisson(mean) => Check("poisson_mean").not_negative("mean", mean),
            Self::Binomial { n, p } => {
                Check("binomial").that("n", n as f64, n <= MOST_TRIALS, "at most 2^53")?;
                Check("binomial").that("p", p, (0.0..=1.0).contains(&p), "from 0 to 1")
            }
        }
    }

    /// Finds what finite parameters can still overflow. It is too rare to test at every draw.
    pub fn check_overflow(&self) -> Result<(), BadParameter> {
        let width = |of, min: f64, max: f64| Check(of).finite("max - min", max - min);
        match *self {
            Self::Uniform { min, max } => width("uniform", min, max),
            Self::Triangular { min, max, .. } => width("triangular", min, max),
            Self::Pert { min, max, .. } => width("pert", min, max),
            Self::Lognormal { sd, log_sd, .. } => {
                Check("lognormal").that("sd", sd, log_sd.is_finite(), "below 1e154 times `mean`")
            }
            _ => Ok(()),
        }
    }

    /// The parameters must have been checked.
    #[inline(always)]
    pub fn draw(&self, rng: &mut Rng) -> f64 {
        match *self {
            Self::Constant(value) => value,
            Self::ExponentialMean(mean) => mean * unit_exponential(rng),
            // `abs` turns a rate of -0 into a delay of +∞.
            Self::ExponentialRate(rate) => unit_exponential(rng) / rate.abs(),
            Self::Uniform { min, max } => min + (max - min) * rng.random::<f64>(),
            Self::Normal { mean, sd } => mean + sd * standard_normal(rng),
            Self::Lognormal { mean, log_sd, .. } => {
                mean * libm::exp(log_sd * (standard_normal(rng) - log_sd / 2.0))
            }
            Self::Triangular { min, mode, max } => draw_triangular(min, mode, max, rng),
            Self::Weibull { shape, scale } => {
                scale * libm::pow(-libm::log(rng.sample(OpenClosed01)), shape.recip())
            }
            Self::Gamma { shape, scale } => scale * draw_gamma(shape, rng),
            Self::Erlang { k, mean } => mean / f64::from(k) * draw_gamma(k.into(), rng),
            Self::Beta { alpha, beta } => draw_beta(alpha, beta, rng),
            Self::Pert { min, mode, max } => draw_pert(min, mode, max, rng),
            Self::Poisson(mean) => draw_poisson(mean, rng),
            Self::Binomial { n, p } => draw_binomial(n as f64, p, rng),
        }
    }

    pub fn mean(&self) -> f64 {
        match *self {
            Self::Constant(mean)
            | Self::ExponentialMean(mean)
            | Self::Normal { mean, .. }
            | Self::Lognormal { mean, .. }
            | Self::Erlang { mean, .. }
            | Self::Poisson(mean) => mean,
            Self::ExponentialRate(rate) => rate.abs().recip(),
            Self::Uniform { min, max } => min.midpoint(max),
            Self::Triangular { min, mode, max } => (min + mode + max) / 3.0,
            Self::Weibull { shape, scale } => scale * libm::tgamma(1.0 + shape.recip()),
            Self::Gamma { shape, scale } => shape * scale,
            Self::Beta { alpha, beta } => (1.0 + beta / alpha).recip(),
            Self::Pert { min, mode, max } => (min + 4.0 * mode + max) / 6.0,
            Self::Binomial { n, p } => n as f64 * p,
        }
    }
}

/// The shapes of the beta distribution that a PERT of some width stretches.
pub(super) fn pert_shapes(min: f64, mode: f64, max: f64) -> (f64, f64) {
    let shape = |side: f64| 1.0 + 4.0 * (side / (max - min));
    (shape(mode - min), shape(max - mode))
}

fn draw_pert(min: f64, mode: f64, max: f64, rng: &mut Rng) -> f64 {
    if min == max {
        return min;
    }
    // Halves give the same shapes and cannot overflow.
    let (alpha, beta) = if (max - min).is_finite() {
        pert_shapes(min, mode, max)
    } else {
        pert_shapes(min / 2.0, mode / 2.0, max / 2.0)
    };
    let share = draw_beta(alpha, beta, rng);
    (min * (1.0 - share) + max * share).clamp(min, max)
}

#[inline]
fn check_range(check: Check, min: f64, max: f64) -> Result<(), BadParameter> {
    check.finite("min", min)?;
    check.finite("max", max)?;
    check.that("max", max, max >= min, "at least `min`")
}

#[inline]
fn check_peak(check: Check, min: f64, mode: f64, max: f64) -> Result<(), BadParameter> {
    check_range(check, min, max)?;
    let within = (min..=max).contains(&mode);
    check.that("mode", mode, within, "between `min` and `max`")
}

#[inline]
fn check_shape(check: Check, shape: f64, scale: f64) -> Result<(), BadParameter> {
    check.positive("shape", shape)?;
    check.positive("scale", scale)
}
