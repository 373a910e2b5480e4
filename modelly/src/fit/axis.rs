//! The scales on which the families are fitted. Each is centred on the data and sized to them, so that
//! values near 1e12, or 1e-9, keep their digits.

use super::observation::Tie;

#[derive(Clone, Copy)]
pub(super) enum FitAxis {
    /// A value is `origin + unit * y`.
    Linear { origin: f64, unit: f64 },
    /// A value is `unit * exp(y)`.
    Logarithmic { unit: f64 },
}

impl FitAxis {
    pub fn linear(ties: &[Tie], origin: f64) -> Self {
        let distances = ties.iter().map(|tie| (tie.typical() - origin).abs());
        let farthest = distances.fold(f64::MIN_POSITIVE, f64::max);
        // Dividing by a power of two rounds nothing.
        let unit = f64::from_bits(farthest.to_bits() & f64::INFINITY.to_bits());
        Self::Linear { origin, unit }
    }

    pub fn place(self, value: f64) -> f64 {
        match self {
            Self::Linear { origin, unit } => (value - origin) / unit,
            Self::Logarithmic { .. } if value <= 0.0 => f64::NEG_INFINITY,
            Self::Logarithmic { unit } if (0.5..2.0).contains(&(value / unit)) => {
                libm::log1p((value - unit) / unit)
            }
            Self::Logarithmic { unit } => libm::log(value) - libm::log(unit),
        }
    }

    /// The value at a place.
    pub fn value(self, place: f64) -> f64 {
        match self {
            Self::Linear { origin, unit } => origin + unit * place,
            Self::Logarithmic { unit } => unit * libm::exp(place),
        }
    }

    /// The distance between the places of a tie's ends, with more digits than their difference has.
    pub fn width(self, tie: &Tie) -> f64 {
        match self {
            Self::Linear { unit, .. } => (tie.high - tie.low) / unit,
            Self::Logarithmic { .. } if tie.low <= 0.0 => f64::INFINITY,
            Self::Logarithmic { .. } => libm::log1p((tie.high - tie.low) / tie.low),
        }
    }

    /// The logarithm of how many units of value one unit of the axis is, at a place.
    pub fn ln_stretch(self, place: f64) -> f64 {
        match self {
            Self::Linear { unit, .. } => libm::log(unit),
            Self::Logarithmic { unit } => libm::log(unit) + place,
        }
    }

    pub fn unit(self) -> f64 {
        let (Self::Linear { unit, .. } | Self::Logarithmic { unit }) = self;
        unit
    }
}

/// The median of the ties' typical values. There must be one.
pub(super) fn middle(ties: &[Tie]) -> f64 {
    let mut values: Vec<_> = ties.iter().map(Tie::typical).collect();
    *values
        .select_nth_unstable_by(ties.len() / 2, f64::total_cmp)
        .1
}
