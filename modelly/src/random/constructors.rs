//! The function that makes a distribution of each family.

use super::distribution::Distribution;
use super::family::Family;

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
/// [`truncated`](Distribution::truncated) or [`at_least`](Distribution::at_least).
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

/// The gamma distribution, with mean `shape * scale`.
#[inline]
pub const fn gamma(shape: f64, scale: f64) -> Distribution {
    Distribution::of(Family::Gamma { shape, scale })
}

/// The Erlang distribution: the sum of `k` like exponential stages. `mean` is that of the whole, not
/// of a stage.
#[inline]
pub const fn erlang(k: u32, mean: f64) -> Distribution {
    Distribution::of(Family::Erlang { k, mean })
}

/// The beta distribution from 0 to 1, with mean `alpha / (alpha + beta)`.
#[inline]
pub const fn beta(alpha: f64, beta: f64) -> Distribution {
    Distribution::of(Family::Beta { alpha, beta })
}

/// The PERT distribution: a beta from `min` to `max` that peaks at `mode`, with mean
/// `(min + 4 * mode + max) / 6`.
#[inline]
pub const fn pert(min: f64, mode: f64, max: f64) -> Distribution {
    Distribution::of(Family::Pert { min, mode, max })
}

/// A count from the Poisson distribution with this mean. The gaps of a Poisson process are
/// [`exponential_mean`], and [`poisson`](crate::poisson) is one whose rate varies.
#[inline]
pub const fn poisson_mean(mean: f64) -> Distribution {
    Distribution::of(Family::Poisson(mean))
}

/// The count of successes in `n` trials, each of probability `p`.
#[inline]
pub const fn binomial(n: u64, p: f64) -> Distribution {
    Distribution::of(Family::Binomial { n, p })
}
