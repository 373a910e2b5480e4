//! The shape of a continuous space, and offsets and distances within it.

use std::array;

use super::AXES;
use crate::error::ErrorKind;
use crate::random::{BadParameter, Check};

/// The shape of a continuous space: a box from the origin, whose opposite faces may be joined.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Extent<const D: usize> {
    pub size: [f64; D],
    pub wraps: bool,
}

impl<const D: usize> Extent<D> {
    /// Stands in for an invalid shape until the run returns the error.
    pub const UNIT: Self = Self {
        size: [1.0; D],
        wraps: true,
    };

    pub fn check(self) -> Result<Self, BadParameter> {
        for side in self.size {
            // Beyond these, squared distances would overflow or vanish.
            let usable = (1e-100..=1e100).contains(&side);
            Check("Continuous").that("size", side, usable, "from 1e-100 to 1e100")?;
        }
        Ok(self)
    }

    /// Wraps a point onto a torus, or checks that it is inside a bounded space. The result is a
    /// *resolved* point.
    #[inline]
    pub fn resolve(self, point: [f64; D]) -> Result<[f64; D], ErrorKind> {
        if (0..D).all(|axis| (0.0..self.size[axis]).contains(&point[axis])) {
            return Ok(point);
        }
        self.resolve_outside(point)
    }

    fn resolve_outside(self, mut point: [f64; D]) -> Result<[f64; D], ErrorKind> {
        for ((value, most), axis) in point.iter_mut().zip(self.size).zip(AXES) {
            ErrorKind::check("coordinate", *value, value.is_finite(), "finite")?;
            if self.wraps {
                // For a value just below zero, `rem_euclid` rounds up to the side itself, which `%`
                // turns into 0.
                *value = value.rem_euclid(most) % most;
            } else if !(0.0..=most).contains(value) {
                let value = *value;
                return Err(ErrorKind::Outside { axis, value, most });
            }
        }
        Ok(point)
    }

    /// The shortest way between two resolved points.
    #[inline(always)]
    pub fn offset(self, from: [f64; D], to: [f64; D]) -> [f64; D] {
        array::from_fn(|axis| {
            let direct = to[axis] - from[axis];
            let period = if self.wraps { self.size[axis] } else { 0.0 };
            let round = direct.abs() > 0.5 * self.size[axis];
            direct - if round { period.copysign(direct) } else { 0.0 }
        })
    }

    /// The offset without its signs, which is quicker to find.
    #[inline(always)]
    pub fn gaps(self, from: [f64; D], to: [f64; D]) -> [f64; D] {
        array::from_fn(|axis| {
            let direct = (to[axis] - from[axis]).abs();
            let period = if self.wraps {
                self.size[axis]
            } else {
                f64::INFINITY
            };
            let round = period - direct;
            if round < direct { round } else { direct }
        })
    }

    /// The point that is a `share` of the way between two.
    pub fn between(self, from: [f64; D], to: [f64; D], share: f64) -> [f64; D] {
        let offset = self.offset(from, to);
        let point = array::from_fn(|axis| from[axis] + share * offset[axis]);
        // Only rounding can carry the point over a wall, and then it is as good as at `to`.
        self.resolve(point).unwrap_or(to)
    }
}

#[inline(always)]
pub(super) fn squared<const D: usize>(vector: [f64; D]) -> f64 {
    vector.iter().map(|part| part * part).sum()
}

#[inline(always)]
pub(crate) fn length<const D: usize>(vector: [f64; D]) -> f64 {
    squared(vector).sqrt()
}
