//! The answer of a search.

use std::collections::BTreeMap;
use std::str::FromStr;

use serde::Serialize;

use super::goal::SearchGoal;
use crate::experiment::results::{Estimate, Value};

/// The best design that a search found, and those that cannot be told from it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Best {
    /// The first is the winner if it is feasible, and otherwise the nearest to being so.
    pub(crate) finalists: Vec<Finalist>,
    pub(crate) goal: SearchGoal,
    pub(crate) varied: Vec<String>,
    /// Whether its figures are means over the rows of a table.
    pub(crate) is_averaged: bool,
    /// How many designs were tried.
    pub designs: usize,
    /// How many runs that took, the fresh ones included.
    pub runs: usize,
    /// Whether every design was tried. If not, a better one may lie far from the winner.
    pub is_exhaustive: bool,
    /// False if the budget ran out while some design was still in doubt.
    pub is_settled: bool,
    /// How many rivals were too many to be run afresh, and so are not listed.
    pub untested: usize,
}

impl Best {
    /// The best design that was shown to meet the constraints, at 95% confidence. None if none was.
    #[must_use]
    pub fn winner(&self) -> Option<&Finalist> {
        self.finalists.first().filter(|first| first.is_feasible)
    }

    /// The designs that were shown to be neither worse than the winner nor infeasible, the best first.
    #[must_use]
    pub fn rivals(&self) -> &[Finalist] {
        self.winner().map_or(&[], |_| &self.finalists[1..])
    }

    /// If there is no winner, the design that came nearest to meeting the constraints.
    #[must_use]
    pub fn nearest(&self) -> Option<&Finalist> {
        self.finalists.first().filter(|first| !first.is_feasible)
    }
}

/// A design, with its results in replications that had no part in choosing it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Finalist {
    pub(crate) parameters: BTreeMap<String, Value>,
    /// Those of the goal come first.
    pub(crate) metrics: Vec<(String, Estimate)>,
    /// How many fresh replications it had.
    pub replications: usize,
    /// Its objective less the winner's, in the same replications. None for the winner.
    pub difference: Option<Estimate>,
    /// Whether it was shown to meet every constraint. If not, it may or may not meet them.
    pub is_feasible: bool,
}

impl Finalist {
    /// The value of a parameter, if there is one of this name that can be read as a `T`.
    #[must_use]
    pub fn parameter<T: FromStr>(&self, name: &str) -> Option<T> {
        self.parameters.get(name)?.to_string().parse().ok()
    }

    /// The mean of a metric, if any run gave it.
    #[must_use]
    pub fn metric(&self, name: &str) -> Option<Estimate> {
        let found = self.metrics.iter().find(|(own, _)| own == name);
        found.map(|&(_, estimate)| estimate)
    }
}
