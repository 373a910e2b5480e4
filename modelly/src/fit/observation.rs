//! What was observed, and the data that no family can be fitted to.

/// What is known of one value, for [`fit`](crate::fit()). A plain `f64` converts to an exact one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Observation {
    /// The value itself.
    Exact(f64),
    /// Right-censored: it is more than this, as is the stay so far of a patient who has yet to leave.
    Above(f64),
    /// Left-censored: it is at most this, as is a time too short to have been measured.
    Below(f64),
    /// Interval-censored: it is more than the first and at most the second. Equal ends make it exact.
    Between(f64, f64),
}

impl From<f64> for Observation {
    fn from(value: f64) -> Self {
        Self::Exact(value)
    }
}

impl From<&f64> for Observation {
    fn from(&value: &f64) -> Self {
        Self::Exact(value)
    }
}

impl From<&Self> for Observation {
    fn from(&observation: &Self) -> Self {
        observation
    }
}

/// Why [`fit`](crate::fit()) could fit no family at all.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct FitError(pub(super) String);

/// Equal observations, each above `low` and at most `high`, or exact if those are equal.
#[derive(Clone, Copy)]
pub(super) struct Tie {
    pub low: f64,
    pub high: f64,
    pub count: f64,
}

impl Tie {
    pub fn is_exact(&self) -> bool {
        self.low == self.high
    }

    /// A value to stand for it in a first guess.
    pub fn typical(&self) -> f64 {
        match (self.low.is_finite(), self.high.is_finite()) {
            (true, true) => self.low.midpoint(self.high),
            (true, false) => self.low,
            (false, _) => self.high,
        }
    }
}

/// The observations are sorted, so that the order they came in changes no result.
pub(super) fn ties(observations: impl Iterator<Item = Observation>) -> Result<Vec<Tie>, FitError> {
    let mut ties = Vec::new();
    for (observation, number) in observations.zip(1_u64..) {
        let (low, high) = match observation {
            Observation::Exact(value) => (value, value),
            Observation::Above(low) => (low, f64::INFINITY),
            Observation::Below(high) => (f64::NEG_INFINITY, high),
            Observation::Between(low, high) => (low, high),
        };
        let problem = if low.is_nan() || high.is_nan() {
            "is not a number; leave missing values out"
        } else if low.is_infinite() && high.is_infinite() {
            "is not finite; give a value that was never reached as `Observation::Above`"
        } else if low > high {
            "has its ends the wrong way round"
        } else {
            // Adding zero drops the sign of -0.
            let (low, high, count) = (low + 0.0, high + 0.0, 1.0);
            ties.push(Tie { low, high, count });
            continue;
        };
        return Err(FitError(format!(
            "observation {number}, `{observation:?}`, {problem}"
        )));
    }
    ties.sort_unstable_by(|one, other| {
        (one.low.total_cmp(&other.low)).then(one.high.total_cmp(&other.high))
    });
    ties.dedup_by(|next, kept| {
        let is_same = (next.low, next.high) == (kept.low, kept.high);
        kept.count += f64::from(is_same);
        is_same
    });
    Err(FitError(match ties[..] {
        [] => "there are no observations".to_owned(),
        [only] if only.is_exact() => format!(
            "the only value observed is {0}, which shows no spread; use `constant({0:?})`",
            only.low
        ),
        _ if ties.iter().all(|tie| tie.high.is_infinite()) => {
            "every observation is right-censored, so nothing limits how large the values are".into()
        }
        _ if ties.iter().all(|tie| tie.low.is_infinite()) => {
            "every observation is left-censored, so nothing limits how small the values are".into()
        }
        _ => return Ok(ties),
    }))
}
