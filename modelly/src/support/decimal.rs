//! Arithmetic on numbers as people write them.
//!
//! In binary floating point, 0.1 + 0.2 is not 0.3, and the error grows with each addition. Counted
//! in a unit that makes both numbers whole, the sum is exact, and the one division at the end rounds
//! as the literal 0.3 does.

use crate::checkpoint::format::stored_struct;

/// Whole numbers below this are exact in an `f64`, with room for rounding on the way to them.
const EXACT_BELOW: f64 = 1e15;

/// Multiplied by a power of ten, this is divisible by 3, by 7, and by the minutes and seconds in a
/// day.
const FRACTIONS: f64 = 27.0 * 7.0;

/// For each binary exponent from 2^-24 up, the finest scale at which a number of that size is still
/// counted exactly, in units per 1.
const UNITS: [f64; 64] = {
    let (mut units, mut row, mut greatest) = ([0.0; 64], 0, 1.0 / (1 << 23) as f64);
    while row < units.len() {
        units[row] = FRACTIONS;
        while units[row] * 10.0 * greatest < EXACT_BELOW {
            units[row] *= 10.0;
        }
        (row, greatest) = (row + 1, 2.0 * greatest);
    }
    units
};

/// The sum of two decimals of up to eleven digits, or of simple fractions such as 1/60, with no
/// rounding error. Any other numbers are added as usual.
#[inline]
pub(crate) fn sum(one: f64, other: f64) -> f64 {
    const FIRST_EXPONENT: u64 = 1023 - 24;
    let exponent = (one.abs() + other.abs()).to_bits() >> (f64::MANTISSA_DIGITS - 1);
    let row = usize::try_from(exponent.saturating_sub(FIRST_EXPONENT)).ok();
    let exact = row.and_then(|row| {
        let units = *UNITS.get(row)?;
        Some((count(one, units)? + count(other, units)?) / units)
    });
    exact.unwrap_or(one + other)
}

/// The end of a delay. Fixed delays add up as decimals, so that three of 0.1 end at 0.3. A random draw
/// is not a short decimal, so it gets a plain addition.
#[inline(always)]
pub(crate) fn time_after(start: f64, delay: f64, is_random: bool) -> f64 {
    if is_random {
        start + delay
    } else {
        sum(start, delay)
    }
}

/// The whole number of `1 / units` that a value stands for, if there is one.
#[inline]
fn count(value: f64, units: f64) -> Option<f64> {
    // Adding and subtracting this rounds to a whole number, far more quickly than a call to `round`.
    const ROUNDER: f64 = (3_u64 << 51) as f64;
    let count = value * units + ROUNDER - ROUNDER;
    (count / units == value).then_some(count)
}

/// The numbers `origin + k * step`, each worked out from `k` so that no error builds up.
#[derive(Clone)]
pub(crate) struct Progression {
    /// Both `origin` and `step` are counted in `1 / units`.
    origin: f64,
    step: f64,
    units: f64,
    ticks: f64,
}

impl Progression {
    pub fn new(origin: f64, step: f64) -> Self {
        let in_units = |units: f64| {
            let count = |value: f64| count(value, units).filter(|count| count.abs() < EXACT_BELOW);
            Some((count(origin)?, count(step)?, units))
        };
        let decimals = |first: f64| {
            std::iter::successors(Some(first), |units| Some(units * 10.0))
                .take_while(|&units| units <= EXACT_BELOW)
                .find_map(in_units)
        };
        let (origin, step, units) = denominator(step)
            .and_then(decimals)
            .or_else(|| decimals(1.0))
            .unwrap_or((origin, step, 1.0));
        Self {
            origin,
            step,
            units,
            ticks: 0.0,
        }
    }

    /// Moves on to the next number, and returns it.
    pub fn tick(&mut self) -> f64 {
        self.ticks += 1.0;
        self.at(self.ticks)
    }

    /// Whether its present number is `value` and its step is `step`.
    pub fn continues(&self, value: f64, step: f64) -> bool {
        (self.at(self.ticks), self.step / self.units) == (value, step)
    }

    pub fn at(&self, ticks: f64) -> f64 {
        (self.origin + ticks * self.step) / self.units
    }
}

/// The denominator of the simple fraction that a value stands for, such as 365 for `7.0 / 365.0`.
/// It tries the convergents of the value's continued fraction.
fn denominator(value: f64) -> Option<f64> {
    const SIMPLE_BELOW: f64 = 1e6;
    let (mut rest, mut earlier, mut latest) = (value.abs().fract(), 0.0, 1.0);
    while latest < SIMPLE_BELOW {
        if count(value, latest).is_some() {
            return Some(latest);
        }
        let inverse = rest.recip();
        (rest, earlier, latest) = (inverse.fract(), latest, inverse.floor() * latest + earlier);
    }
    None
}

stored_struct! { Progression as StoredProgression { origin, step, units, ticks } }
