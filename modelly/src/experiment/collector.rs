//! Folds records into results. They come in order of run, so the sums are the same to the last bit
//! however the runs were shared out.

use std::ops::ControlFlow;

use super::error::{Error, Result};
use super::results::{
    Automatic, FailedRun, Manifest, Metric, Named, Portrait, Precision, Results, RunRecord,
    Scenario, Schema, Shortfall, Statistics, add_finite,
};
use super::wording::unknown;

const LISTED_FAILURES: usize = 10;

pub(crate) struct Collector {
    results: Results,
    /// The baseline's metrics in the replication under way.
    baseline: Named<f64>,
    automatic_baseline: Named<f64>,
    /// The automatic metrics so far. Their names may differ from run to run, so they have a limit too.
    automatic_names: Named<()>,
}

impl Collector {
    pub fn new(manifest: Manifest) -> Self {
        let scenarios = manifest.scenarios.iter().map(|point| Scenario {
            name: point.name.clone(),
            parameters: point.parameters.clone(),
            ..Scenario::default()
        });
        Self {
            baseline: Named::default(),
            automatic_baseline: Named::default(),
            automatic_names: Named::default(),
            results: Results {
                scenarios: scenarios.collect(),
                is_precise: manifest.precision.is_empty(),
                trace: None,
                manifest,
                given: Named::default(),
                parts_left_out: 0,
                runs: 0,
                failures: Vec::new(),
                tables: Vec::new(),
                has_warm_up: false,
                portrait: Portrait::default(),
            },
        }
    }

    /// Takes the next run, and breaks if no more are wanted.
    pub fn add(&mut self, record: RunRecord) -> Result<ControlFlow<()>> {
        let (position, _) = self.results.manifest.locate(self.results.runs);
        self.add_given(position, record.metrics);
        match record.automatic {
            Some(automatic) => self.add_automatic(position, *automatic),
            None if position == 0 => self.automatic_baseline.clear(),
            None => {}
        }
        let results = &mut self.results;
        let scenario = &mut results.scenarios[position];
        if let Some(message) = record.failure {
            scenario.failed += 1;
            let mut listed = results.failures.iter_mut();
            if let Some(first) = listed.find(|first| first.message == message) {
                first.repeats += 1;
            } else if results.failures.len() < LISTED_FAILURES {
                let failure = FailedRun::new(&results.manifest, results.runs, message);
                results.failures.push(failure);
            }
        }
        for (name, series) in record.series {
            scenario.series.entry(name).or_default().add(&series);
        }
        scenario.stalls = scenario.stalls.saturating_add(record.stalls);
        scenario.stalled_runs += u64::from(record.stalls > 0);
        for (name, waits) in record.queues {
            scenario.queues.entry(name.into()).or_default().add(&waits);
        }
        results.has_warm_up |= record.warm_up_rows.is_some();
        if let Some(statistics) = record.statistics {
            scenario.add_statistics(*statistics);
        }
        if scenario.metrics.len().max(scenario.series.len()) > RunRecord::MOST_METRICS {
            let problem =
                "the runs give over 1000 different metrics or series; record a table instead";
            return Err(Error::Invalid(problem.to_owned()));
        }
        if let Some(portrait) = record.portrait {
            results.portrait = *portrait;
        }
        if record.trace.is_some() {
            results.trace = record.trace;
        }
        for table in record.tables {
            add_table(&mut results.tables, table)?;
        }
        results.runs += 1;
        if results.is_precise || position + 1 < results.scenarios.len() {
            return Ok(ControlFlow::Continue(()));
        }
        self.check_precision()
    }

    fn add_given(&mut self, position: usize, metrics: Named<f64>) {
        let results = &mut self.results;
        let own = &mut results.scenarios[position].metrics;
        let (known, baseline) = (own.len(), (position > 0).then_some(&self.baseline));
        add_metrics(own, &metrics, baseline, !results.is_precise);
        if own.len() > known {
            // A metric that only some runs give must not be filled in from a part of the same name.
            for name in metrics.keys() {
                if results.given.insert(name.clone(), ()).is_none() {
                    for scenario in &mut results.scenarios {
                        scenario.automatic.shift_remove(name);
                    }
                }
            }
        }
        if position == 0 {
            self.baseline = metrics;
        }
    }

    fn add_automatic(&mut self, position: usize, mut automatic: Automatic) {
        let (results, names) = (&mut self.results, &mut self.automatic_names);
        automatic.metrics.retain(|name, _| {
            if names.len() < RunRecord::MOST_METRICS && !names.contains_key(name) {
                names.insert(name.clone(), ());
            }
            names.contains_key(name) && !results.given.contains_key(name)
        });
        results.parts_left_out = results.parts_left_out.max(automatic.left_out);
        let own = &mut results.scenarios[position].automatic;
        let baseline = (position > 0).then_some(&self.automatic_baseline);
        add_metrics(own, &automatic.metrics, baseline, !results.is_precise);
        if position == 0 {
            self.automatic_baseline = automatic.metrics;
        }
    }

    fn check_precision(&mut self) -> Result<ControlFlow<()>> {
        let results = &self.results;
        let replications = results.replications();
        if replications < Precision::FEWEST {
            return Ok(ControlFlow::Continue(()));
        }
        // More of a scenario that always fails would never help.
        if (results.scenarios.iter()).any(|scenario| scenario.failed == replications) {
            return Ok(ControlFlow::Break(()));
        }
        let targets = &results.manifest.precision;
        if replications == Precision::FEWEST {
            let known = results.metric_names();
            let mut named = targets.iter().filter_map(|target| target.metric.as_deref());
            if let Some(name) = named.find(|name| !known.contains(name)) {
                return Err(Error::Invalid(unknown("metric", name, known.into_iter())));
            }
        }
        let is_hopeless = replications == Precision::PATIENCE
            && (results.shortfalls()).any(|(.., shortfall)| shortfall == Shortfall::NoValue);
        let is_precise = results.shortfalls().next().is_none();
        self.results.is_precise = is_precise;
        Ok(if is_precise || is_hopeless {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        })
    }

    pub fn results(&self) -> &Results {
        &self.results
    }

    /// Results that fall short come inside an error, so that they cannot be overlooked.
    pub fn finish(self) -> Result<Results> {
        if self.results.failed() > 0 {
            Err(Error::Failed(Box::new(self.results)))
        } else if self.results.is_precise {
            Ok(self.results)
        } else {
            Err(Error::Imprecise(Box::new(self.results)))
        }
    }
}

fn add_metrics(
    sums: &mut Named<Metric>,
    metrics: &Named<f64>,
    baseline: Option<&Named<f64>>,
    awaits_precision: bool,
) {
    for (name, &value) in metrics {
        let metric = sums.entry(name.clone()).or_default();
        add_finite(&mut metric.values, value);
        if awaits_precision && value.is_finite() {
            metric.variety.add(value);
        }
        // The report draws the spread of the baseline alone.
        if baseline.is_none() && value.is_finite() {
            metric.spread.get_or_insert_default().add(value, 1.0);
        }
        if let Some(baseline) = baseline {
            let paired = baseline.get(name).copied().unwrap_or(f64::NAN);
            add_finite(metric.differences.get_or_insert_default(), value - paired);
        }
    }
}

impl Scenario {
    fn add_statistics(&mut self, statistics: Statistics) {
        for (name, figures) in statistics.resources {
            let sums = self.resources.entry(name.into()).or_default();
            (sums.iter_mut().zip(figures)).for_each(|(sum, figure)| add_finite(sum, figure));
        }
        for (name, values) in statistics.tallies {
            let pooled = self.tallies.entry(name.into()).or_default();
            for (value, weight) in values {
                pooled.add(value, weight);
            }
        }
    }
}

fn add_table(tables: &mut Vec<Schema>, table: Schema) -> Result<()> {
    let problem = match tables.iter().find(|known| known.name == table.name) {
        Some(known) if *known == table => return Ok(()),
        Some(_) => "has other columns in some runs than in others",
        None if tables.len() > u8::MAX.into() => "is past the limit of 256",
        None => {
            tables.push(table);
            return Ok(());
        }
    };
    Err(Error::Invalid(format!(
        "the table `{}` {problem}",
        table.name
    )))
}
