//! The results of a table of parameters, over all its rows and for each.

use maud::{Markup, html};

use super::marks::{MOST_LINES, MarkShape, bands, intervals};
use super::{Presented, card, listed, parameter_title, settings, titled, write_csv};
use crate::experiment::error::{Error, Result};
use crate::experiment::export::{Csv, Sheet, own_column};
use crate::experiment::folder::{Datum, Folder, TrialLog};
use crate::experiment::report::chart::{gallery, legend};
use crate::experiment::report::{Section, section};
use crate::experiment::results::RunRecord;
use crate::experiment::results::StatedUnits;
use crate::experiment::study::forecast::RowRun;
use crate::experiment::study::{Forecast, Interval, Outlook, Prediction};
use crate::experiment::wording::counted;

fn distinct<'a>(names: impl Iterator<Item = &'a String>) -> Vec<&'a str> {
    let names: indexmap::IndexSet<_, rustc_hash::FxBuildHasher> =
        names.map(String::as_str).collect();
    names.into_iter().collect()
}

impl Forecast {
    fn predictions(&self) -> impl Iterator<Item = (&Outlook, &Prediction)> {
        (self.outlooks.iter())
            .flat_map(|outlook| outlook.predictions.iter().map(move |one| (outlook, one)))
    }

    fn metrics(&self) -> Vec<&str> {
        distinct(self.predictions().map(|(_, prediction)| &prediction.metric))
    }

    fn row_label(&self, row: usize) -> String {
        let table = &self.table;
        let differs = |&column: &usize| {
            table
                .rows
                .iter()
                .any(|other| other[column] != table.rows[0][column])
        };
        let columns = (0..table.columns.len()).filter(differs);
        match settings(columns.map(|column| (&table.columns[column], &table.rows[row][column]))) {
            label if label.is_empty() => format!("row {}", row + 1),
            label => label,
        }
    }

    /// The titles that say which row of which scenario a line is of, before those `after` them.
    fn titles(&self, after: &[&str]) -> Vec<String> {
        let taken = [&["scenario", "row"], after].concat();
        let parameters = self
            .table
            .columns
            .iter()
            .map(|name| parameter_title(name, &taken));
        let after = ["weight"]
            .iter()
            .chain(after)
            .map(|&title| title.to_owned());
        ["scenario", "row"]
            .map(str::to_owned)
            .into_iter()
            .chain(parameters)
            .chain(after)
            .collect()
    }

    /// The cells under those titles. A scenario's own setting takes the place of the row's.
    fn cells<'a>(&'a self, folder: &'a Folder, scenario: usize, row: usize) -> Vec<Datum<'a>> {
        let point = &folder.manifest.scenarios[scenario];
        let values = self.table.columns.iter().zip(&self.table.rows[row]);
        let values =
            values.map(|(name, value)| Datum::from(point.parameters.get(name).unwrap_or(value)));
        let key = [Datum::Text(&point.name), Datum::Count(row as u64 + 1)].into_iter();
        key.chain(values)
            .chain([Datum::Number(self.table.weights[row])])
            .collect()
    }

    fn write_runs(&self, folder: &Folder) -> Result<()> {
        let (metrics, mut titles) = (self.metrics(), self.titles(&["replication"]));
        for name in &metrics {
            titles.push(own_column(
                name,
                &titles.iter().map(String::as_str).collect::<Vec<_>>(),
            ));
        }
        let mut sheet = Csv::new(folder.draft("runs.csv")?, titles.iter().map(String::as_str))?;
        let mut log = TrialLog::open(folder.journal())?;
        for run in 0..self.table.rows.len() * self.table.replications {
            for scenario in 0..self.outlooks.len() {
                let Some(outcome) = log.take::<RowRun>((scenario, run))? else {
                    return Err(Error::Missing {
                        shards: vec![1],
                        of: 1,
                    });
                };
                let mut cells = self.cells(folder, scenario, run / self.table.replications);
                cells.push(Datum::Count(run as u64 + 1));
                let value = |&name| {
                    Datum::Number(
                        outcome
                            .metrics
                            .get::<str>(name)
                            .copied()
                            .unwrap_or(f64::NAN),
                    )
                };
                cells.extend(metrics.iter().map(value));
                sheet.write(&cells)?;
            }
        }
        sheet.publish()
    }

    fn series(&self, units: &StatedUnits) -> Markup {
        let outlooks = &self.outlooks[..self.outlooks.len().min(RunRecord::DETAILED_SCENARIOS)];
        let names = distinct(
            outlooks
                .iter()
                .flat_map(|outlook| &outlook.bands)
                .map(|band| &band.series),
        );
        let figures = names.iter().map(|&name| {
            let own = outlooks.iter().map(|outlook| {
                let band = outlook.bands.iter().find(|band| band.series == name);
                (&*outlook.name, band.map_or(&[][..], |band| &band.points))
            });
            bands(&units.label(name), &own.collect::<Vec<_>>(), &[])
        });
        let key = html! { @if outlooks.len() > 1 { (legend(outlooks.iter().map(|outlook| &outlook.name))) } };
        gallery("charts", &key, figures)
    }
}

impl Presented for Forecast {
    fn headline(&self) -> String {
        let rows = counted(self.table.rows.len() as u64, "row");
        let Some((baseline, first)) = self.predictions().next() else {
            return format!("The model gave no metric for the {rows} of the table.");
        };
        let changes = self.outlooks.iter().filter_map(|outlook| {
            Some(format!(
                " In {} it changes by {}.",
                outlook.name,
                outlook.metric(&first.metric)?.difference?
            ))
        });
        let within = if self.outlooks.len() > 1 {
            format!(" in {}", baseline.name)
        } else {
            String::new()
        };
        format!(
            "Over the {rows} of the table, the mean of {}{within} is {}, where the 95% interval carries the \
             spread of the rows.{}",
            first.metric,
            first.mean,
            changes.take(3).collect::<String>()
        )
    }

    fn cautions(&self) -> Vec<String> {
        const NAMED: usize = 6;
        let names = &self.table.passed_over;
        let more = names
            .len()
            .checked_sub(NAMED + 1)
            .map(|more| format!("{} more", more + 1));
        let named = names
            .iter()
            .take(NAMED)
            .map(|name| format!("`{name:.40}`"))
            .chain(more);
        let caution = || {
            format!(
                "Columns that are no parameters were passed over: {}.",
                listed(named)
            )
        };
        (!names.is_empty()).then(caution).into_iter().collect()
    }

    fn table(&self) -> Vec<Vec<String>> {
        let compares = self.outlooks.len() > 1;
        // A long table is cut when it is printed, and must lose its last metrics rather than whole scenarios.
        let by_metric = self.metrics().into_iter().flat_map(|metric| {
            let outlooks = self.outlooks.iter();
            outlooks.filter_map(move |outlook| Some((outlook, outlook.metric(metric)?)))
        });
        let lines = by_metric.map(|(outlook, one)| {
            let mut line = vec![
                outlook.name.clone(),
                one.metric.clone(),
                one.mean.to_string(),
                one.runs.to_string(),
            ];
            line.extend(compares.then(|| {
                one.difference
                    .map(|change| change.to_string())
                    .unwrap_or_default()
            }));
            line
        });
        titled(
            ["scenario", "metric", "mean", "single runs"]
                .into_iter()
                .chain(compares.then_some("change")),
            lines,
        )
    }

    fn write(&self, folder: &Folder) -> Result<&'static str> {
        self.write_runs(folder)?;
        let rows = self
            .outlooks
            .iter()
            .enumerate()
            .flat_map(|(scenario, outlook)| {
                let pairs = (0..self.table.rows.len())
                    .flat_map(|row| outlook.predictions.iter().map(move |one| (row, one)));
                pairs.map(move |(row, one)| {
                    let mut cells = self.cells(folder, scenario, row);
                    cells.push(Datum::Text(&one.metric));
                    cells.extend(Interval::from(one.rows[row]).figures().map(Datum::Number));
                    cells.push(Datum::Count(one.rows[row].n));
                    cells
                })
            });
        write_csv(
            folder,
            "rows.csv",
            &self.titles(&["metric", "mean", "ci_low", "ci_high", "n"]),
            rows,
        )?;

        let all = self
            .outlooks
            .iter()
            .flat_map(|outlook| outlook.bands.iter().map(move |band| (outlook, band)));
        if all.clone().next().is_some() {
            let rows = all.flat_map(|(outlook, band)| {
                band.points.iter().map(|&(time, at)| {
                    let names = [
                        Datum::Text(&outlook.name),
                        Datum::Text(&band.series),
                        Datum::Number(time),
                    ];
                    names
                        .into_iter()
                        .chain(at.figures().map(Datum::Number))
                        .collect()
                })
            });
            write_csv(
                folder,
                "bands.csv",
                &["scenario", "series", "time", "median", "low", "high"],
                rows,
            )?;
        }

        let compares = self.outlooks.len() > 1;
        let mut titles = vec![
            "scenario",
            "metric",
            "mean",
            "ci_low",
            "ci_high",
            "run_median",
            "run_low",
            "run_high",
        ];
        titles.extend(
            ["diff", "diff_ci_low", "diff_ci_high"]
                .into_iter()
                .filter(|_| compares),
        );
        let rows = self.predictions().map(|(outlook, one)| {
            let change = compares.then(|| one.difference.map_or([f64::NAN; 3], Interval::figures));
            let figures = [one.mean.figures(), one.runs.figures()]
                .into_iter()
                .chain(change)
                .flatten();
            [Datum::Text(&outlook.name), Datum::Text(&one.metric)]
                .into_iter()
                .chain(figures.map(Datum::Number))
                .collect()
        });
        write_csv(folder, "summary.csv", &titles, rows)
            .map(|()| "summary.csv, rows.csv and runs.csv")
    }

    fn sections(&self, units: &StatedUnits) -> Vec<Section> {
        let metrics = self.metrics();
        let pooled = metrics.iter().map(|&name| {
            let line = |outlook: &Outlook| {
                outlook
                    .metric(name)
                    .map(|one| (outlook.name.clone(), vec![(0, one.mean), (1, one.runs)]))
            };
            intervals(
                [&units.label(name), ""],
                &self.outlooks.iter().filter_map(line).collect::<Vec<_>>(),
                MarkShape::Dot,
                None,
            )
        });
        let key = legend([
            "the mean, with its 95% interval",
            "the median and the central 95% of single runs",
        ]);
        let results = html! { (gallery("wide", &key, pooled)) (card(&self.table())) };
        // More rows than can be drawn are a sample, in which no one row matters.
        let each = self.outlooks[0]
            .predictions
            .iter()
            .filter(|one| one.rows.len() <= MOST_LINES)
            .map(|one| {
                let lines = one
                    .rows
                    .iter()
                    .enumerate()
                    .map(|(row, &mean)| (self.row_label(row), vec![(0, mean.into())]));
                intervals(
                    [&units.label(&one.metric), ""],
                    &lines.collect::<Vec<_>>(),
                    MarkShape::Dot,
                    None,
                )
            });
        let replications = counted(self.table.replications as u64, "replication");
        let note = format!(
            "Each row counts by its weight, and has {replications}. Changes are from the first scenario, at the same row and random numbers."
        );
        let of_rows = format!(
            "The mean of each row in {}, with its 95% interval.",
            self.outlooks[0].name
        );
        vec![
            section("summary", "Results", &note, results),
            section(
                "series",
                "Over time",
                "The median and the central 95% of single runs.",
                self.series(units),
            ),
            section(
                "rows",
                "Each row",
                &of_rows,
                gallery("wide", &html! {}, each),
            ),
        ]
    }
}
