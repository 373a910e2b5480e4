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

/// Checks the parameters of the thing it names.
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
        let holds = value > 0.0 && value < f64::INFINITY;
        self.that(name, value, holds, "positive and finite")
    }

    #[inline]
    pub fn not_negative(self, name: &'static str, value: f64) -> Result<(), BadParameter> {
        let holds = (0.0..f64::INFINITY).contains(&value);
        self.that(name, value, holds, "finite and not negative")
    }
}
