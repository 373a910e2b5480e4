//! Scaling, shifting, truncation and a floor, which come to five numbers in whatever order they are given.

use super::{BadParameter, Check};

/// A draw is scaled, then shifted, then kept only if it is from `min` to `max`, and then raised to `floor`.
///
/// The methods cannot fail, so each leaves a bad argument where `check` will find it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Adjustment {
    pub scale: f64,
    pub shift: f64,
    pub min: f64,
    pub max: f64,
    pub floor: f64,
}

impl Adjustment {
    pub const NONE: Self = Self {
        scale: 1.0,
        // Adding -0 changes no number, so it compiles away. Adding +0 would change -0.
        shift: -0.0,
        min: f64::NEG_INFINITY,
        max: f64::INFINITY,
        floor: f64::NEG_INFINITY,
    };

    #[inline]
    pub const fn is_none(&self) -> bool {
        !self.moves() && !self.truncates() && self.floor == f64::NEG_INFINITY
    }

    #[inline]
    pub const fn moves(&self) -> bool {
        self.scale != 1.0 || self.shift != 0.0
    }

    #[inline]
    pub const fn truncates(&self) -> bool {
        self.min != f64::NEG_INFINITY || self.max != f64::INFINITY
    }

    #[inline]
    pub const fn scaled(self, by: f64) -> Self {
        // Multiplying would let two negative factors hide each other.
        if by <= 0.0 {
            return Self { scale: by, ..self };
        }
        Self {
            scale: self.scale * by,
            shift: self.shift * by,
            min: self.min * by,
            max: self.max * by,
            floor: self.floor * by,
        }
    }

    #[inline]
    pub const fn shifted(self, by: f64) -> Self {
        Self {
            scale: self.scale,
            shift: self.shift + by,
            min: self.min + by,
            max: self.max + by,
            floor: self.floor + by,
        }
    }

    #[inline]
    pub const fn truncated(mut self, min: f64, max: f64) -> Self {
        self.max = -higher(-self.max, -max);
        if max < self.floor {
            // Every draw is above the range, which `check` sees as ends that have crossed.
            self.min = higher(self.floor, min);
        } else if min > self.floor || min.is_nan() {
            // No raised draw is left. A lower `min` would cut off nothing, since all are raised past it.
            (self.min, self.floor) = (higher(self.min, min), f64::NEG_INFINITY);
        }
        self
    }

    #[inline]
    pub const fn at_least(mut self, floor: f64) -> Self {
        self.floor = higher(self.floor, floor);
        self
    }

    #[inline(always)]
    pub fn check(&self) -> Result<(), BadParameter> {
        let Self { min, max, .. } = *self;
        Check("scaled").positive("by", self.scale)?;
        Check("shifted").finite("by", self.shift)?;
        Check("truncated").that("min", min, !min.is_nan(), "a number")?;
        let expected = "at least `min` and any earlier lower limit";
        Check("truncated").that("max", max, max >= min, expected)?;
        Check("at_least").that("floor", self.floor, !self.floor.is_nan(), "a number")
    }

    /// Scales and shifts.
    #[inline(always)]
    pub fn moved(&self, value: f64) -> f64 {
        value * self.scale + self.shift
    }

    #[inline(always)]
    pub fn raised(&self, value: f64) -> f64 {
        if value < self.floor {
            self.floor
        } else {
            value
        }
    }
}

/// Unlike `f64::max`, this keeps a NaN.
#[inline]
const fn higher(one: f64, other: f64) -> f64 {
    if other > one || other.is_nan() {
        other
    } else {
        one
    }
}
