//! The winner and its rivals.

use maud::html;

use super::marks::{MarkShape, intervals};
use super::{Presented, card, listed, parameter_title, settings, titled, write_csv};
use crate::experiment::error::Result;
use crate::experiment::export::own_column;
use crate::experiment::folder::{Datum, Folder};
use crate::experiment::report::chart::gallery;
use crate::experiment::report::{Section, section};
use crate::experiment::results::Estimate;
use crate::experiment::results::StatedUnits;
use crate::experiment::study::{Best, Finalist, Interval};
use crate::experiment::wording::counted;

const OWN_COLUMNS: [&str; 5] = ["feasible", "replications", "diff", "diff_low", "diff_high"];

/// An exact figure, such as a cost, has no interval.
fn written(estimate: Option<Estimate>) -> String {
    match estimate {
        Some(exact) if exact.half_width == 0.0 => exact.rounded(exact.mean),
        Some(estimate) => estimate.to_string(),
        None => "–".to_owned(),
    }
}

impl Best {
    fn label(&self, finalist: &Finalist) -> String {
        settings(
            self.varied
                .iter()
                .map(|name| (name, &finalist.parameters[name])),
        )
    }

    /// The metrics of the goal, each once, without any that are the varied parameters themselves.
    fn goal_metrics(&self) -> Vec<&str> {
        let mut names = Vec::new();
        for name in self.goal.names().filter(|name| !self.is_parameter(name)) {
            if !names.contains(&name) {
                names.push(name);
            }
        }
        names
    }

    fn is_parameter(&self, name: &str) -> bool {
        self.finalists.iter().all(|one| {
            let value = one.parameters.get(name).and_then(|value| value.number());
            one.metric(name)
                .is_some_and(|mean| Some(mean.mean) == value)
        })
    }
}

impl Presented for Best {
    fn headline(&self) -> String {
        let (first, goal) = (&self.finalists[0], &self.goal);
        let figures = self.goal_metrics().into_iter();
        let figures = listed(figures.map(|name| format!("{name} {}", written(first.metric(name)))));
        let with = if figures.is_empty() { "" } else { ", with " };
        let design = format!("{}{with}{figures}", self.label(first));
        let limits = listed(goal.constraints.iter().map(ToString::to_string));
        let tried = counted(self.designs as u64, "design");
        if self.winner().is_none() && limits.is_empty() {
            return format!(
                "Nothing is feasible: none of the {tried} tried gave {} a value.",
                goal.objective
            );
        } else if self.winner().is_none() {
            return format!(
                "Nothing feasible was found: none of the {tried} tried was shown to meet {limits}. The \
                 nearest is {design}."
            );
        }
        let aim = if goal.maximises { "greatest" } else { "least" };
        let subject_to = if limits.is_empty() {
            String::new()
        } else {
            format!(" that meets {limits} at 95% confidence")
        };
        let is_better = |rival: &&Finalist| {
            let gap = rival
                .difference
                .map_or(Interval::normal(0.0, 0.0), Interval::from);
            !rival.is_feasible
                && if goal.maximises {
                    gap.low > 0.0
                } else {
                    gap.high < 0.0
                }
        };
        let better = self.rivals().iter().filter(is_better).count();
        let say = |count: usize, what: &str| {
            (count > 0).then(|| format!(" {} {what}.", counted(count as u64, "other design")))
        };
        let rivals = [
            say(self.rivals().len() - better, "cannot be told from it"),
            say(better, "would be better, but may not be feasible"),
        ];
        let rivals: String = rivals.into_iter().flatten().collect();
        format!(
            "Of {tried} tried, the one with the {aim} {}{subject_to} is {design}.{rivals}",
            goal.objective
        )
    }

    fn cautions(&self) -> Vec<String> {
        let unsettled = (!self.is_settled).then(|| {
            "The budget ran out while some designs were in doubt. A larger `--budget` may find a better one.".to_owned()
        });
        let untested = (self.untested > 0 && self.winner().is_some()).then(|| {
            format!(
                "The list leaves out {} that the search had not ruled out.",
                counted(self.untested as u64, "more design")
            )
        });
        let averaged = (self.is_averaged && !self.goal.constraints.is_empty()).then(|| {
            "The limits are on means over the rows of the table, so a design may meet them and still break them in some rows.".to_owned()
        });
        [averaged, unsettled, untested]
            .into_iter()
            .flatten()
            .collect()
    }

    fn table(&self) -> Vec<Vec<String>> {
        let (metrics, is_limited) = (self.goal_metrics(), !self.goal.constraints.is_empty());
        let lines = self.finalists.iter().map(|one| {
            let mut line = vec![self.label(one)];
            line.extend(metrics.iter().map(|name| written(one.metric(name))));
            line.push(written(one.difference));
            line.extend(
                is_limited.then(|| if one.is_feasible { "yes" } else { "not shown" }.to_owned()),
            );
            line.push(one.replications.to_string());
            line
        });
        let after = ["difference"]
            .into_iter()
            .chain(is_limited.then_some("feasible"))
            .chain(["fresh runs"]);
        titled(
            ["design"]
                .into_iter()
                .chain(metrics.iter().copied())
                .chain(after),
            lines,
        )
    }

    fn write(&self, folder: &Folder) -> Result<&'static str> {
        let parameters: Vec<_> = folder
            .manifest
            .parameters
            .iter()
            .map(|described| &*described.name)
            // Those that a table leaves uncertain have no one value.
            .filter(|&name| self.finalists[0].parameters.contains_key(name))
            .collect();
        let mut titles: Vec<_> = parameters
            .iter()
            .map(|name| parameter_title(name, &OWN_COLUMNS))
            .collect();
        let mut metrics = Vec::new();
        for (name, _) in self.finalists.iter().flat_map(|one| &one.metrics) {
            if !metrics.contains(&name) && !self.is_parameter(name) {
                metrics.push(name);
                for ending in ["", "_low", "_high"] {
                    let taken = titles
                        .iter()
                        .map(String::as_str)
                        .chain(OWN_COLUMNS)
                        .chain(["weight"]);
                    titles.push(own_column(
                        &format!("{name}{ending}"),
                        &taken.collect::<Vec<_>>(),
                    ));
                }
            }
        }
        titles.extend(OWN_COLUMNS.map(str::to_owned));
        let figures = |estimate: Option<Estimate>| {
            estimate
                .map_or([f64::NAN; 3], |of| Interval::from(of).figures())
                .map(Datum::Number)
        };
        let rows = self.winner().into_iter().chain(self.rivals()).map(|one| {
            let mut row: Vec<_> = parameters
                .iter()
                .map(|&name| Datum::from(&one.parameters[name]))
                .collect();
            row.extend(metrics.iter().flat_map(|name| figures(one.metric(name))));
            row.extend([
                Datum::Flag(one.is_feasible),
                Datum::Count(one.replications as u64),
            ]);
            row.extend(figures(one.difference));
            row
        });
        write_csv(folder, "best.csv", &titles, rows).map(|()| "best.csv")
    }

    fn sections(&self, units: &StatedUnits) -> Vec<Section> {
        let figure = |title: &str, name: &str, limit| {
            let lines = self.finalists.iter().enumerate().map(|(position, one)| {
                let tint = if position == 0 && one.is_feasible {
                    0
                } else {
                    7
                };
                (
                    self.label(one),
                    one.metric(name)
                        .map(|mean| (tint, mean.into()))
                        .into_iter()
                        .collect(),
                )
            });
            intervals(
                [title, &units.label(name)],
                &lines.collect::<Vec<_>>(),
                MarkShape::Dot,
                limit,
            )
        };
        let objective = figure(&self.goal.objective, &self.goal.objective, None);
        let limits = (self.goal.constraints.iter())
            .filter(|one| !self.is_parameter(&one.metric))
            .map(|one| figure(&one.to_string(), &one.metric, Some(one.limit)));
        let title = if self.winner().is_some() {
            "The winner and its rivals"
        } else {
            "The nearest designs"
        };
        let note = format!(
            "Means with 95% intervals, from fresh replications that had no part in the search. A difference is \
             in {}, from the first design and on the same random numbers.{}",
            self.goal.objective,
            if self.is_exhaustive {
                ""
            } else {
                " Not every design was tried, so a better one may lie far from these."
            }
        );
        let body = html! { (gallery("wide", &html! {}, [objective].into_iter().chain(limits))) (card(&self.table())) };
        vec![section("best", title, &note, body)]
    }
}
