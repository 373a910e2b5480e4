//! The regularised incomplete gamma and beta functions, in bounded time for shapes of any size.
//!
//! Each is a kernel over a continued fraction. The kernels are in the saddle-point form of Loader (2000),
//! which cancels no large terms. Near the mean of a huge shape the fractions converge slowly, so the
//! leading term of Temme's (1979, 1982) uniform expansions takes their place.

use super::tails::{LN_ROOT_TAU, Tails, ln_normal_density};

/// From this shape up, Temme's leading term is within about 1e-10.
const HUGE_SHAPE: f64 = 1e5;
/// This is the deviance at three standard deviations, beyond which the fractions are quick for any shape.
const NEAR_THE_MEAN: f64 = 4.5;

/// The gamma distribution of one shape, with a scale of 1.
///
/// The methods take a point and its `gap`, which is the point less the shape. For a huge shape, a caller
/// may know that to more digits than a subtraction would leave.
#[derive(Clone, Copy)]
pub(crate) struct IncompleteGamma {
    shape: f64,
    ln_peak: f64,
}

impl IncompleteGamma {
    pub fn new(shape: f64) -> Self {
        let ln_peak = 0.5 * libm::log(shape) - LN_ROOT_TAU - stirling_error(shape);
        Self { shape, ln_peak }
    }

    /// The logarithm of the density times the point.
    pub fn ln_kernel(&self, point: f64, gap: f64) -> f64 {
        self.ln_peak - deviance(self.shape, point, gap)
    }

    pub fn tails(&self, point: f64, gap: f64) -> Tails {
        if point <= 0.0 {
            return Tails::START;
        } else if point == f64::INFINITY {
            return Tails::END;
        }
        let shape = self.shape;
        let deviance = deviance(shape, point, gap);
        if shape >= HUGE_SHAPE && deviance < NEAR_THE_MEAN {
            let sd = shape.sqrt();
            return nearly_normal(deviance, gap / sd, 2.0 / sd);
        }
        let ln_kernel = self.ln_peak - deviance;
        if gap >= 1.0 {
            // This is Legendre's fraction.
            let fraction = continued(gap + 1.0, |m| (m * (shape - m), gap + 1.0 + 2.0 * m));
            return Tails::from_above(ln_kernel - libm::log(fraction));
        }
        // This is the beta function's fraction, in the limit of an infinite second shape.
        let fraction = continued(shape / (shape + 1.0) * (1.0 - gap), |m| {
            let ratio = point / (shape + (2.0 * m - 1.0));
            let part = (shape + m) / (shape + 2.0 * m + 1.0);
            (
                m * (shape + (m - 1.0)) * ratio * ratio,
                m + m * ratio + part * (1.0 - gap + 2.0 * m),
            )
        });
        Tails::from_below(ln_kernel - libm::log(fraction))
    }
}

/// The beta distribution of two shapes.
#[derive(Clone, Copy)]
pub(super) struct IncompleteBeta {
    alpha: f64,
    beta: f64,
    ln_peak: f64,
}

impl IncompleteBeta {
    pub fn new(alpha: f64, beta: f64) -> Self {
        let ln_peak = |shape| IncompleteGamma::new(shape).ln_peak;
        Self {
            alpha,
            beta,
            ln_peak: ln_peak(alpha) + ln_peak(beta) - ln_peak(alpha + beta),
        }
    }

    /// The logarithm of the density times `point * (1 - point)`.
    pub fn ln_kernel(&self, point: f64) -> f64 {
        self.ln_peak - self.gap_and_deviance(point).1
    }

    /// The gap is the distance from the mean, times the sum of the shapes.
    fn gap_and_deviance(&self, point: f64) -> (f64, f64) {
        let (sum, rest) = (self.alpha + self.beta, 1.0 - point);
        let gap = self.beta * point - self.alpha * rest;
        let first = deviance(self.alpha, sum * point, gap);
        (gap, first + deviance(self.beta, sum * rest, -gap))
    }

    pub fn tails(&self, point: f64) -> Tails {
        if point <= 0.0 {
            return Tails::START;
        } else if point >= 1.0 {
            return Tails::END;
        }
        let Self { alpha, beta, .. } = *self;
        let (gap, deviance) = self.gap_and_deviance(point);
        if alpha.min(beta) >= HUGE_SHAPE && deviance < NEAR_THE_MEAN {
            let sum = alpha + beta;
            let sd = (alpha / sum * beta).sqrt();
            return nearly_normal(deviance, gap / sd, 2.0 * (beta - alpha) / sum / sd);
        }
        let ln_tail = |fraction| self.ln_peak - deviance - libm::log(fraction);
        if gap < 1.0 - 2.0 * point {
            Tails::from_below(ln_tail(beta_fraction(alpha, beta, point, gap)))
        } else {
            Tails::from_above(ln_tail(beta_fraction(beta, alpha, 1.0 - point, -gap)))
        }
    }
}

/// The fraction of Didonato and Morris (1992) for the lower tail.
fn beta_fraction(alpha: f64, beta: f64, point: f64, gap: f64) -> f64 {
    continued(alpha / (alpha + 1.0) * (1.0 - gap), |m| {
        let ratio = point / (alpha + (2.0 * m - 1.0));
        let (falling, rising) = (m * (beta - m) * ratio, (alpha + beta + (m - 1.0)) * ratio);
        let part = (alpha + m) / (alpha + 2.0 * m + 1.0);
        (
            (alpha + (m - 1.0)) * rising * falling,
            m + falling + part * (1.0 - gap + m * (2.0 - point)),
        )
    })
}

/// Evaluates `first + a1 / (b1 + a2 / (b2 + ..))` by Lentz's method. `terms` gives each `(a, b)`.
#[inline]
fn continued(first: f64, terms: impl Fn(f64) -> (f64, f64)) -> f64 {
    // The slowest case, a shape just below `HUGE_SHAPE` at its mean, takes about 450.
    const MOST_TERMS: u32 = 2_000;
    let (mut value, mut upper, mut lower) = (first, first, 0.0);
    for m in 1..MOST_TERMS {
        let (a, b) = terms(m.into());
        (upper, lower) = (b + a / upper, (b + a * lower).recip());
        value *= upper * lower;
        if (upper * lower - 1.0).abs() <= 2.0 * f64::EPSILON {
            break;
        }
    }
    value
}

/// Corrects the normal distribution for skewness. `score` is in standard deviations from the mean.
fn nearly_normal(deviance: f64, score: f64, skewness: f64) -> Tails {
    let root = (2.0 * deviance).sqrt().copysign(score);
    // At the mean the two reciprocals cancel, and this is their limit.
    let correction = if root.abs() < 1e-4 {
        skewness / 6.0
    } else {
        root.recip() - score.recip()
    };
    let normal = libm::exp(Tails::of_normal(root).below);
    let below = normal + libm::exp(ln_normal_density(root)) * correction;
    Tails::from_below(libm::log(below))
}

/// Gives `gap - shape * ln(point / shape)`, where `gap` is `point - shape`.
fn deviance(shape: f64, point: f64, gap: f64) -> f64 {
    let ratio = 0.5 * gap / shape.midpoint(point);
    if ratio.abs() < 0.1 {
        // The two terms nearly cancel, so the logarithm's series is summed without its first.
        let step = |rest, odd: &f64| ratio * ratio * (odd.recip() + rest);
        let odds = [17.0, 15.0, 13.0, 11.0, 9.0, 7.0, 5.0, 3.0];
        return ratio * (gap - 2.0 * odds.iter().fold(0.0, step) * shape);
    }
    let ln_quotient = match point / shape {
        quotient if quotient.is_normal() => libm::log(quotient),
        _ => libm::log(point) - libm::log(shape),
    };
    gap - shape * ln_quotient
}

/// What Stirling's formula lacks of `ln Γ(shape)`.
fn stirling_error(shape: f64) -> f64 {
    if shape < 15.0 {
        return libm::lgamma(shape) - ((shape - 0.5) * libm::log(shape) - shape + LN_ROOT_TAU);
    }
    let step = |rest, divisor: &f64| divisor.recip() - rest / (shape * shape);
    let divisors = [1188.0, 1680.0, 1260.0, 360.0, 12.0];
    divisors.iter().fold(0.0, step) / shape
}
