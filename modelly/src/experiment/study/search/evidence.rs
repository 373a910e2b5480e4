//! What some replications show about whether a mean is below zero.

use std::sync::OnceLock;

use statrs::distribution::{ContinuousCDF, StudentsT};

use crate::experiment::results::{Estimate, add_finite};
use crate::stats::state::Moments;

/// A one-sided level of confidence, with the points of Student's t that have been needed.
pub(super) struct Confidence(f64, [OnceLock<f64>; 200]);

/// An end of a 95% interval.
pub(super) static REPORTED: Confidence = Confidence::new(0.975);
/// The race looks at each design many times, so each look must seldom be wrong.
pub(super) static RACING: Confidence = Confidence::new(0.995);
/// For the up to 18 tests of designs other than a favourite. With the favourites' own, at 2.5% in the first
/// final round and 0.5% in the second, the chance of passing any that is infeasible is under 5%.
pub(super) static SHARED: Confidence = Confidence::new(0.999);

impl Confidence {
    const fn new(level: f64) -> Self {
        Self(level, [const { OnceLock::new() }; 200])
    }

    /// Beyond the table the point hardly falls, and the last one errs on the safe side.
    fn point(&self, degrees: usize) -> f64 {
        let degrees = degrees.clamp(1, self.1.len() - 1);
        let t = || StudentsT::new(0.0, 1.0, degrees as f64).expect("there is a degree of freedom");
        *self.1[degrees].get_or_init(|| t().inverse_cdf(self.0))
    }
}

/// How a metric varies between the replications of any one design.
#[derive(Clone, Copy, Default)]
pub(super) struct Grain {
    /// The least change from one replication to the next, if there has been any.
    least_change: Option<f64>,
    /// Whether any value has been other than 0 or 1.
    is_more_than_a_flag: bool,
}

impl Grain {
    /// `change` is from the design's previous replication.
    pub fn see(&mut self, value: f64, change: Option<f64>) {
        self.is_more_than_a_flag |= !value.is_nan() && value != 0.0 && value != 1.0;
        if let Some(change) = change.map(f64::abs).filter(|&change| change > 0.0) {
            self.least_change = Some(self.least_change.map_or(change, |least| least.min(change)));
        }
    }

    /// None for a metric that seems to be exact, such as a cost.
    pub fn size(self) -> Option<f64> {
        self.least_change
    }

    /// A flag that has never been raised may be a rare event, and that matters to a constraint.
    pub fn size_for_a_limit(self) -> Option<f64> {
        self.least_change
            .or((!self.is_more_than_a_flag).then_some(1.0))
    }
}

#[derive(Clone, Copy)]
pub(super) struct Evidence {
    pub n: usize,
    pub mean: f64,
    pub se: f64,
    /// The spread of single runs.
    pub sd: f64,
    degrees: usize,
    /// Whether most of its error is that of another design.
    pub is_leaning: bool,
}

impl Evidence {
    /// Values that are all alike may hide a rare one, so a metric with a `grain` has at least the
    /// error that two such would give. For a chance, that is close to the exact binomial bound.
    #[expect(clippy::cast_possible_truncation, reason = "it is within a budget")]
    pub fn of(values: impl IntoIterator<Item = f64>, grain: Option<f64>) -> Self {
        let mut moments = Moments::default();
        values
            .into_iter()
            .for_each(|value| add_finite(&mut moments, value));
        let Estimate { n, mean, se, .. } = Estimate::of(moments);
        let se = match grain {
            Some(_) if n < 2 => f64::INFINITY,
            Some(grain) => se.max(2.0 * grain / n as f64),
            None if n < 2 => 0.0,
            None => se,
        };
        let n = n as usize;
        Self {
            n,
            mean,
            se,
            sd: se * (n as f64).sqrt(),
            degrees: n.saturating_sub(1),
            is_leaning: false,
        }
    }

    /// The same mean as that of a better known design plus the `gap` from it, if that is more precise.
    /// So many designs that are nearly alike share the replications of one.
    #[expect(
        clippy::cast_possible_truncation,
        clippy::cast_sign_loss,
        reason = "it saturates"
    )]
    pub fn or_from(self, known: Self, gap: Self) -> Self {
        let [of_known, of_gap] = [known.se * known.se, gap.se * gap.se];
        let variance = of_known + of_gap;
        // Two estimates of a spread differ by chance too, so only a clear gain counts.
        if gap.n < 3 || !(0.0..self.se * self.se / 2.0).contains(&variance) {
            return self;
        }
        let parts =
            of_known * of_known / known.degrees as f64 + of_gap * of_gap / gap.degrees as f64;
        Self {
            mean: known.mean + gap.mean,
            se: variance.sqrt(),
            // This is Welch's approximation.
            degrees: (variance * variance / parts) as usize,
            is_leaning: of_known > of_gap,
            ..self
        }
    }

    pub fn reach(self, confidence: &Confidence) -> f64 {
        self.se * confidence.point(self.degrees)
    }

    pub fn is_below(self, confidence: &Confidence) -> bool {
        self.mean + self.reach(confidence) <= 0.0
    }

    pub fn is_above(self, confidence: &Confidence) -> bool {
        self.mean - self.reach(confidence) > 0.0
    }

    /// By how many standard errors the mean is above zero.
    pub fn score(self) -> f64 {
        match self.mean / self.se {
            score if score.is_nan() => 0.0,
            score => score,
        }
    }

    /// For a constraint. A mean that sits exactly on its limit could never be shown to be below it, so
    /// one that has never varied is taken at its word.
    pub fn against_limit(values: &[f64], grain: Grain, is_strict: bool) -> Self {
        let mut found = values.iter().filter(|value| !value.is_nan()).peekable();
        if found.peek().is_some() && found.all(|&value| value == 0.0) {
            let mean = if is_strict { f64::MIN_POSITIVE } else { 0.0 };
            let is_sure = grain.size().is_none() || values.len() >= 10;
            let se = if is_sure { 0.0 } else { f64::INFINITY };
            return Self {
                mean,
                se,
                sd: se,
                ..Self::of(values.iter().copied(), None)
            };
        }
        Self::of(values.iter().copied(), grain.size_for_a_limit())
    }
}
