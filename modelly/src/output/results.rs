use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::record::{Named, Portrait, Schema};
use super::wording::counted;
use super::{Estimate, Manifest, Value};
use crate::stats::{Accumulator, Moments};
use crate::trace::TraceLog;

/// What an experiment found. It prints as a table, with any differences from the baseline.
pub struct Results {
    pub(super) manifest: Manifest,
    pub(super) scenarios: Vec<Scenario>,
    pub(super) runs: u64,
    pub(super) failures: Vec<FailedRun>,
    pub(super) tables: Vec<Schema>,
    pub(super) portrait: Portrait,
    pub(super) trace: Option<Box<TraceLog>>,
    pub(super) is_precise: bool,
}

impl Results {
    /// The scenarios, of which the baseline is the first.
    #[must_use]
    pub fn scenarios(&self) -> &[Scenario] {
        &self.scenarios
    }

    /// The scenario that the others are compared with, or the only one.
    #[must_use]
    pub fn baseline(&self) -> &Scenario {
        &self.scenarios[0]
    }

    /// The scenario of this name. Those of a sweep have names such as `beds=10, nurses=3`.
    #[must_use]
    pub fn scenario(&self, name: &str) -> Option<&Scenario> {
        self.scenarios.iter().find(|scenario| scenario.name == name)
    }

    /// How many replications each scenario had, failed ones included.
    #[must_use]
    pub fn replications(&self) -> u64 {
        self.runs / self.scenarios.len() as u64
    }

    /// How many runs failed.
    #[must_use]
    pub fn failed(&self) -> u64 {
        self.scenarios.iter().map(|scenario| scenario.failed).sum()
    }

    /// The first run to fail with each message, for up to ten messages. A folder's `failures.csv` has
    /// every run that failed.
    #[must_use]
    pub fn failures(&self) -> &[FailedRun] {
        &self.failures
    }

    /// The log that [`Experiment::trace`](crate::experiment::Experiment::trace) asked for.
    #[must_use]
    pub fn trace(&self) -> Option<&TraceLog> {
        self.trace.as_deref()
    }

    /// The first scenario and metric whose interval is wider than a precision allows.
    pub(super) fn too_wide(&self) -> Option<(&str, &str, Estimate)> {
        self.scenarios.iter().find_map(|scenario| {
            let mut metrics = scenario.metrics();
            let (name, estimate) = metrics.find(|&(name, estimate)| {
                (self.manifest.precision.iter()).any(|target| target.is_missed_by(name, estimate))
            })?;
            Some((scenario.name(), name, estimate))
        })
    }

    /// Whether a metric is the same in every scenario, in each replication.
    pub(super) fn is_unaffected(&self, name: &str) -> bool {
        let is_zero = |change: Estimate| change.mean == 0.0 && (change.n == 1 || change.se == 0.0);
        (self.scenarios[1..].iter()).all(|scenario| scenario.difference(name).is_some_and(is_zero))
    }

    pub(super) fn metric_names(&self) -> Vec<&str> {
        names(self.scenarios.iter().map(|scenario| &scenario.metrics))
    }
}

/// The names that any of the maps has, in order of appearance.
pub(super) fn names<'a, T: 'a>(maps: impl Iterator<Item = &'a Named<T>>) -> Vec<&'a str> {
    let names = maps.flat_map(Named::keys).map(|name| &**name);
    let distinct: IndexSet<_, FxBuildHasher> = names.collect();
    distinct.into_iter().collect()
}

impl fmt::Debug for Results {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self}")?;
        (self.failures.iter()).try_for_each(|failure| writeln!(f, "{failure:?}"))
    }
}

impl fmt::Display for Results {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let replications = counted(self.replications(), "replication");
        let intervals = if self.replications() > 1 {
            ", with 95% intervals"
        } else {
            ""
        };
        writeln!(f, "Means of {replications}{intervals}")?;
        let names = self.metric_names();
        let width = names.iter().map(|name| name.chars().count()).max();
        let width = width.unwrap_or_default().min(100);
        for scenario in &self.scenarios {
            if self.scenarios.len() > 1 {
                writeln!(f, "\n{}", scenario.name)?;
            }
            for (name, estimate) in scenario.metrics() {
                write!(f, "  {name:width$}  {estimate:>20}")?;
                if let Some(difference) = scenario.difference(name) {
                    write!(f, "  {difference:>+20} against {}", self.baseline().name)?;
                }
                if estimate.n + scenario.failed < self.replications() {
                    write!(f, "  (only {} had a value)", estimate.n)?;
                }
                writeln!(f)?;
            }
            if scenario.failed > 0 {
                let failed = counted(scenario.failed, "replication");
                writeln!(f, "  {failed} failed, which these means leave out")?;
            }
        }
        Ok(())
    }
}

/// The results for one set of parameter values.
#[derive(Default)]
pub struct Scenario {
    pub(super) name: String,
    pub(super) parameters: BTreeMap<String, Value>,
    pub(super) failed: u64,
    pub(super) metrics: Named<Metric>,
    /// In order of time.
    pub(super) series: Named<Vec<(f64, Moments)>>,
    pub(super) resources: Named<[Moments; 4]>,
    pub(super) tallies: Named<Accumulator>,
}

#[derive(Default)]
pub(super) struct Metric {
    pub values: Moments,
    /// None for the baseline.
    pub differences: Option<Moments>,
    pub spread: Option<Box<Accumulator>>,
}

impl Scenario {
    /// Its name.
    #[must_use]
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The value of a parameter, if there is one of this name that can be read as a `T`.
    #[must_use]
    pub fn parameter<T: FromStr>(&self, name: &str) -> Option<T> {
        self.parameters.get(name)?.to_string().parse().ok()
    }

    /// The mean of a metric, if any run gave it.
    #[must_use]
    pub fn metric(&self, name: &str) -> Option<Estimate> {
        Some(Estimate::of(self.metrics.get(name)?.values))
    }

    /// Short for the `mean` of a [`metric`](Self::metric), or NaN if no run gave it.
    #[must_use]
    pub fn mean(&self, name: &str) -> f64 {
        self.metric(name).map_or(f64::NAN, |estimate| estimate.mean)
    }

    /// Every metric, in the order in which the model gave them.
    pub fn metrics(&self) -> impl Iterator<Item = (&str, Estimate)> {
        let metrics = self.metrics.iter();
        metrics.map(|(name, metric)| (&**name, Estimate::of(metric.values)))
    }

    /// The mean of a metric less the baseline's in the same replication. The two share their random
    /// numbers, so the interval is usually far narrower than either's own. None for the baseline.
    #[must_use]
    pub fn difference(&self, name: &str) -> Option<Estimate> {
        self.metrics.get(name)?.differences.map(Estimate::of)
    }

    /// The mean of a series at each of its first 10,000 times, over the runs that lasted so long.
    /// Only the first eight scenarios have these; a folder's `series` table has every sample.
    #[must_use]
    pub fn series(&self, name: &str) -> Option<Vec<(f64, Estimate)>> {
        let points = self.series.get(name).filter(|points| !points.is_empty())?;
        let estimates = points.iter().map(|&(time, at)| (time, Estimate::of(at)));
        Some(estimates.collect())
    }
}

impl fmt::Debug for Scenario {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ", self.name)?;
        f.debug_map().entries(self.metrics()).finish()
    }
}

/// A run that returned an error or panicked.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FailedRun {
    /// The name of its scenario.
    pub scenario: String,
    /// The number of its replication.
    pub replication: u64,
    /// The error, or the message of the panic.
    pub message: String,
    /// How many later runs, of any scenario, failed with the same message.
    pub repeats: u64,
    /// The arguments with which the program repeats it alone, quoted for a POSIX shell.
    pub replay: String,
}

impl FailedRun {
    pub(crate) fn new(manifest: &Manifest, run: u64, message: String) -> Self {
        let (scenario, replication) = manifest.locate(run);
        Self {
            scenario: manifest.scenarios[scenario].name.clone(),
            replication,
            message,
            repeats: 0,
            replay: manifest.replay_arguments(run),
        }
    }

    /// `Replication 3 of baseline`, with any others that failed alike.
    pub(crate) fn subject(&self) -> String {
        let first = format!("Replication {} of {}", self.replication, self.scenario);
        match self.repeats {
            0 => first,
            others => format!("{first} and {}", counted(others, "other run")),
        }
    }
}
