//! Checking the parameters of distributions, schedules and parts.

/// A parameter that its distribution or schedule cannot take.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("`{name}` of `{of}` is {value}, but must be {expected}")]
pub struct BadParameter {
    /// What takes the parameter, such as `uniform`.
    pub of: &'static str,
    /// The parameter's name.
    pub name: &'static str,
    /// The value it was given.
    pub value: f64,
    /// What it should have been, such as `positive`.
    pub expected: &'static str,
}

/// Whether a value is finite and not negative. One comparison of the bits also rules out NaN, where
/// comparing the value takes a dozen instructions.
#[inline]
pub(crate) fn is_amount(value: f64) -> bool {
    // Adding zero turns -0 into +0.
    (value + 0.0).to_bits() < f64::INFINITY.to_bits()
}

/// Checks parameters. It holds the name of what takes them, such as `uniform`, for the error.
#[derive(Clone, Copy)]
pub(crate) struct Check(pub &'static str);

impl Check {
    #[inline]
    pub fn that(
        self,
        name: &'static str,
        value: f64,
        holds: bool,
        expected: &'static str,
    ) -> Result<(), BadParameter> {
        if holds {
            return Ok(());
        }
        Err(BadParameter {
            of: self.0,
            name,
            value,
            expected,
        })
    }

    #[inline]
    pub fn finite(self, name: &'static str, value: f64) -> Result<(), BadParameter> {
        self.that(name, value, value.is_finite(), "finite")
    }

    #[inline]
    pub fn positive(self, name: &'static str, value: f64) -> Result<(), BadParameter> {
        let holds = is_amount(value) && value != 0.0;
        self.that(name, value, holds, "positive and finite")
    }

    #[inline]
    pub fn not_negative(self, name: &'static str, value: f64) -> Result<(), BadParameter> {
        let holds = is_amount(value);
        self.that(name, value, holds, "finite and not negative")
    }
}
