//! The probabilities on each side of a point. They are logarithms, so a far tail does not underflow.

use std::f64::consts::{FRAC_1_SQRT_2, LN_2};

pub(super) const LN_ROOT_TAU: f64 = 0.918_938_533_204_672_8;

/// The logarithms of the probabilities of a draw at or below some point, and above it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tails {
    pub below: f64,
    pub above: f64,
}

impl Tails {
    /// At a point below every draw.
    pub const START: Self = Self {
        below: f64::NEG_INFINITY,
        above: 0.0,
    };
    pub const END: Self = Self::START.swapped();

    pub fn from_below(below: f64) -> Self {
        let above = ln_complement(below);
        Self { below, above }
    }

    pub fn from_above(above: f64) -> Self {
        Self::from_below(above).swapped()
    }

    pub const fn swapped(self) -> Self {
        Self {
            below: self.above,
            above: self.below,
        }
    }

    /// Of the standard normal distribution.
    pub fn of_normal(score: f64) -> Self {
        let distance = score.abs();
        // `erfc` underflows soon after this, where the asymptotic series is already exact.
        let (near, far) = if distance < 35.0 {
            let far = 0.5 * libm::erfc(distance * FRAC_1_SQRT_2);
            (libm::log1p(-far), libm::log(far))
        } else {
            let step = |rest, odd: &f64| 1.0 - odd * rest / (distance * distance);
            let series = [11.0, 9.0, 7.0, 5.0, 3.0, 1.0].iter().fold(1.0, step);
            (0.0, ln_normal_density(score) + libm::log(series / distance))
        };
        let (below, above) = if score < 0.0 {
            (far, near)
        } else {
            (near, far)
        };
        Self { below, above }
    }

    /// Of the unit exponential distribution, at the point that has this logarithm.
    pub fn of_ln_exponential(ln_point: f64) -> Self {
        let above = -libm::exp(ln_point);
        // So near to zero the probability equals the point, which may underflow.
        let below = if above > -f64::EPSILON {
            ln_point
        } else {
            ln_complement(above)
        };
        Self { below, above }
    }

    /// The smaller of the two tails that hold the range from here up to `high`, and what is left of it
    /// without the range. Their difference loses the fewest digits.
    pub fn around(self, high: Self) -> (f64, f64) {
        if high.below < self.above {
            (high.below, self.below)
        } else {
            (self.above, high.above)
        }
    }

    /// The logarithm of the probability from here up to `high`.
    pub fn up_to(self, high: Self) -> f64 {
        match self.around(high) {
            (f64::NEG_INFINITY, _) => f64::NEG_INFINITY,
            (with, without) => with + ln_complement(without - with),
        }
    }
}

pub(crate) fn ln_normal_density(score: f64) -> f64 {
    -0.5 * score * score - LN_ROOT_TAU
}

/// Takes `ln p` to `ln (1 - p)`, as in Mächler (2012). Rounding may have left `p` just over 1.
pub(super) fn ln_complement(ln_p: f64) -> f64 {
    if ln_p >= 0.0 {
        f64::NEG_INFINITY
    } else if ln_p > -LN_2 {
        libm::log(-libm::expm1(ln_p))
    } else {
        libm::log1p(-libm::exp(ln_p))
    }
}

/// Takes `ln p` and `ln q` to `ln (p + q)`. One of them must be finite.
pub(super) fn ln_sum(one: f64, other: f64) -> f64 {
    one.max(other) + libm::log1p(libm::exp(-(one - other).abs()))
}
