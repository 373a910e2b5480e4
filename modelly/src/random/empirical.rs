//! Distributions over listed values.

use rand::RngExt;

use super::{BadParameter, Check, Delay, Rng};

/// A distribution over listed values. See [`empirical`] and [`weighted`].
///
/// Building one takes time, so keep it in a field and lend it: `|p| &p.model().stays`. It parses from
/// and prints as `empirical(1, 2, 2)` or `weighted((1, 0.3), (2, 0.7))`.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Empirical(pub(super) Result<EmpiricalTable, BadParameter>);

#[derive(Clone, Debug, PartialEq)]
pub(super) struct EmpiricalTable {
    /// Each value, with the sum of the weights up to and including its own.
    pub rows: Vec<(f64, f64)>,
    /// Empty if all are 1. A draw needs only the sums, but they would not give these back exactly.
    pub weights: Vec<f64>,
    pub total: f64,
    pub mean: f64,
}

/// One of the observed `values`, all equally likely.
pub fn empirical(values: impl IntoIterator<Item = f64>) -> Empirical {
    let options = values.into_iter().map(|value| (value, 1.0));
    Empirical(EmpiricalTable::new(Check("empirical"), options))
}

/// One of the `(value, weight)` pairs' values, as likely as its share of the weights.
pub fn weighted(options: impl IntoIterator<Item = (f64, f64)>) -> Empirical {
    Empirical(EmpiricalTable::new(Check("weighted"), options.into_iter()))
}

impl EmpiricalTable {
    fn new(check: Check, options: impl Iterator<Item = (f64, f64)>) -> Result<Self, BadParameter> {
        let (mut rows, mut total, mut moment) = (Vec::new(), 0.0, 0.0);
        let mut weights = Vec::new();
        for (value, weight) in options {
            check.finite("value", value)?;
            check.not_negative("weight", weight)?;
            total += weight;
            moment += weight * value;
            if weight != 1.0 || !weights.is_empty() {
                weights.resize(rows.len(), 1.0);
                weights.push(weight);
            }
            rows.push((value, total));
        }
        check.positive("number of values", rows.len() as f64)?;
        check.positive("sum of weights", total)?;
        let mean = moment / total;
        Ok(Self {
            rows,
            weights,
            total,
            mean,
        })
    }

    /// Each value with its own weight.
    pub fn pairs(&self) -> impl Iterator<Item = (f64, f64)> {
        let weights = self.weights.iter().copied().chain(std::iter::repeat(1.0));
        self.rows.iter().map(|&(value, _)| value).zip(weights)
    }
}

impl Empirical {
    pub(super) fn table(&self) -> Result<&EmpiricalTable, BadParameter> {
        self.0.as_ref().map_err(|bad| *bad)
    }
}

#[diagnostic::do_not_recommend]
impl Delay for Empirical {
    fn sample(&self, rng: &mut Rng) -> Result<f64, BadParameter> {
        let EmpiricalTable { rows, total, .. } = self.table()?;
        // The mark is in (0, total], so a value of weight zero is never chosen.
        let mark = total * (1.0 - rng.random::<f64>());
        Ok(rows[rows.partition_point(|&(_, sum)| sum < mark)].0)
    }

    fn mean(&self) -> Option<f64> {
        self.0.as_ref().ok().map(|table| table.mean)
    }
}
