use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::Estimate;

/// How narrow an interval must be, written `5%`, `wait=5%` or `wait=0.5`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Precision {
    /// None for every main metric.
    pub metric: Option<String>,
    half_width: f64,
    /// Whether the half-width is a percentage of the mean.
    percent: bool,
}

/// Why a metric does not meet a precision.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Shortfall {
    /// The metric was asked for by name, and no run has given it a value.
    NoValue,
    TooFew,
    TooAlike,
    TooWide,
}

impl Precision {
    /// With fewer values, an interval is too often narrow by chance.
    pub const FEWEST: u64 = 30;

    /// An interval rests on the values that differ from the commonest. The usual rule for a proportion
    /// asks for this many of them.
    pub const FEWEST_UNUSUAL: u64 = 10;

    /// After this many replications, a metric that is constant or has no value is taken to be so. By
    /// the rule of three, what none of them has shown has a chance below 1 in 1,000, at 95% confidence.
    pub const PATIENCE: u64 = 3_000;

    /// The main metrics are those that the model gave or, if it gave none, the automatic ones.
    pub fn covers(&self, metric: &str, is_main: bool) -> bool {
        self.metric
            .as_ref()
            .map_or(is_main, |named| named == metric)
    }

    pub(super) fn shortfall(
        &self,
        estimate: Estimate,
        variety: &Variety,
        replications: u64,
    ) -> Option<Shortfall> {
        let is_early = replications < Self::PATIENCE;
        match estimate.n {
            0 if self.metric.is_some() => Some(Shortfall::NoValue),
            0 if !is_early => None,
            ..Self::FEWEST => Some(Shortfall::TooFew),
            _ if self.is_too_wide(estimate) => Some(Shortfall::TooWide),
            _ => (is_early && !variety.is_enough()).then_some(Shortfall::TooAlike),
        }
    }

    pub fn is_too_wide(&self, estimate: Estimate) -> bool {
        let unit = if self.percent {
            estimate.mean.abs() / 100.0
        } else {
            1.0
        };
        estimate.half_width > self.half_width * unit
    }
}

/// How often a metric has had each of its values, until enough of them differ.
#[derive(Default)]
pub(crate) struct Variety(Vec<(f64, u64)>);

impl Variety {
    pub fn add(&mut self, value: f64) {
        if self.is_enough() {
            return;
        }
        match self.0.iter_mut().find(|(known, _)| *known == value) {
            Some((_, count)) => *count += 1,
            None => self.0.push((value, 1)),
        }
    }

    fn is_enough(&self) -> bool {
        let counts = self.0.iter().map(|&(_, count)| count);
        let commonest = counts.clone().max().unwrap_or_default();
        counts.sum::<u64>() - commonest >= Precision::FEWEST_UNUSUAL
    }
}

impl FromStr for Precision {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (metric, width) = match text.rsplit_once('=') {
            Some((metric, width)) => (Some(metric.trim().to_owned()), width.trim()),
            None => (None, text.trim()),
        };
        let (number, percent) = width
            .strip_suffix('%')
            .map_or((width, false), |n| (n, true));
        match number.trim().parse::<f64>() {
            Ok(half_width) if half_width > 0.0 && half_width.is_finite() => Ok(Self {
                metric,
                half_width,
                percent,
            }),
            _ => Err(format!(
                "the precision `{text}` is not a positive half-width, such as `5%`, `wait=5%` or \
                 `wait=0.5`"
            )),
        }
    }
}
