use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::Estimate;

/// How narrow an interval must be, written `5%`, `wait=5%` or `wait=0.5`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Precision {
    /// None for every metric.
    pub metric: Option<String>,
    half_width: f64,
    /// Whether the half-width is a percentage of the mean.
    percent: bool,
}

impl Precision {
    /// With fewer values, an interval is too often narrow by chance.
    pub const FEWEST: u64 = 30;

    pub fn is_missed_by(&self, metric: &str, estimate: Estimate) -> bool {
        let unit = if self.percent {
            estimate.mean.abs() / 100.0
        } else {
            1.0
        };
        self.metric.as_ref().is_none_or(|named| named == metric)
            && (estimate.n < Self::FEWEST || estimate.half_width > self.half_width * unit)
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
