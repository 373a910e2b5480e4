//! The running sums behind a mean and a variance.

use crate::checkpoint::format::stored_struct;

/// Running sums of the offsets from the first value. The shift keeps a small variance from being lost
/// to cancellation beside a large mean.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Moments {
    pub(super) weight: f64,
    pub(super) origin: f64,
    pub(super) sum: f64,
    pub(super) squares: f64,
    pub min: f64,
    pub max: f64,
}

impl Default for Moments {
    fn default() -> Self {
        Self {
            weight: 0.0,
            origin: 0.0,
            sum: 0.0,
            squares: 0.0,
            min: f64::INFINITY,
            max: f64::NEG_INFINITY,
        }
    }
}

impl Moments {
    #[inline]
    pub fn add(&mut self, value: f64, weight: f64) {
        if self.weight == 0.0 {
            self.origin = value;
        }
        let offset = value - self.origin;
        self.weight += weight;
        self.sum += weight * offset;
        self.squares += weight * offset * offset;
        self.min = if value < self.min { value } else { self.min };
        self.max = if value > self.max { value } else { self.max };
    }

    #[inline]
    pub fn merge(self, other: Self) -> Self {
        if other.weight == 0.0 {
            return self;
        }
        if self.weight == 0.0 {
            return other;
        }
        let shift = other.origin - self.origin;
        Self {
            weight: self.weight + other.weight,
            origin: self.origin,
            sum: self.sum + other.sum + other.weight * shift,
            squares: self.squares
                + other.squares
                + shift * (2.0 * other.sum + other.weight * shift),
            min: if other.min < self.min {
                other.min
            } else {
                self.min
            },
            max: if other.max > self.max {
                other.max
            } else {
                self.max
            },
        }
    }
}

stored_struct! { Moments as StoredMoments { weight, origin, sum, squares, min, max } }
