//! An answer for people: its sentences, its printed table, its files and its report.

mod best;
mod forecast;
mod marks;
mod posterior;
mod sensitivity;
mod steady;

use std::fmt;

use maud::{Markup, html};

use super::{Best, Forecast, Posterior, Screening, Sensitivity, SteadyState};
use crate::experiment::error::Result;
use crate::experiment::export::{Csv, Sheet};
use crate::experiment::folder::{Datum, Folder};
use crate::experiment::report::{Section, frame, section};
use crate::experiment::results::{Manifest, StatedUnits, Value, brief};
use crate::experiment::wording::counted;

pub(crate) enum Answer {
    Best(Best),
    Sensitivity(Sensitivity),
    Screening(Screening),
    Posterior(Posterior),
    Forecast(Forecast),
    SteadyState(SteadyState),
}

/// `Display` gives the headline, the table and the cautions.
trait Presented {
    /// The answer, in a sentence or two.
    fn headline(&self) -> String;

    /// Whatever limits how far it can be trusted.
    fn cautions(&self) -> Vec<String> {
        Vec::new()
    }

    /// The lines of the printed table, with its titles first.
    fn table(&self) -> Vec<Vec<String>>;

    /// Writes the tables, and returns their names.
    fn write(&self, folder: &Folder) -> Result<&'static str>;

    fn sections(&self, units: &StatedUnits) -> Vec<Section>;
}

macro_rules! displayed {
    ($($answer:ty),+) => {$(
        impl fmt::Display for $answer {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                print(self, f)
            }
        }
    )+};
}

displayed!(
    Best,
    Sensitivity,
    Screening,
    Posterior,
    Forecast,
    SteadyState
);

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        print(self.presented(), f)
    }
}

impl Answer {
    fn presented(&self) -> &dyn Presented {
        match self {
            Self::Best(answer) => answer,
            Self::Sensitivity(answer) => answer,
            Self::Screening(answer) => answer,
            Self::Posterior(answer) => answer,
            Self::Forecast(answer) => answer,
            Self::SteadyState(answer) => answer,
        }
    }

    /// `report.html` comes last, so a folder that has it is complete.
    pub(super) fn export(&self, folder: &Folder, runs: usize) -> Result<()> {
        // Another process may have added a scenario, and its files must not be replaced by these.
        Folder::open(&folder.path)?.check_holds(&folder.manifest)?;
        let answer = self.presented();
        let files = answer.write(folder)?;
        let lead = html! {
            p #answer { (answer.headline()) }
            @for caution in answer.cautions() { aside {
                @for (position, part) in caution.split('`').enumerate() {
                    @if position % 2 == 1 { code { (part) } } @else { (part) }
                }
            } }
        };
        let mut sections = answer.sections(&folder.manifest.units);
        let note = "The study's plan and every scenario are in manifest.json.";
        sections.push(section(
            "parameters",
            "Parameters",
            note,
            parameters(&folder.manifest),
        ));
        let page = frame(
            &folder.manifest,
            [&counted(runs as u64, "run"), files],
            &lead,
            sections,
        );
        let draft = folder.draft("report.html")?;
        draft.write(page.into_string().as_bytes())?;
        draft.publish()
    }
}

fn print(answer: &dyn Presented, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    const MOST_LINES: usize = 60;
    writeln!(f, "{}", answer.headline())?;
    let table = answer.table();
    let shown = &table[..table.len().min(MOST_LINES)];
    if shown.len() > 1 {
        writeln!(f)?;
        let width = |column: usize| {
            shown
                .iter()
                .map(|line| line[column].chars().count().min(100))
                .max()
        };
        let widths: Vec<_> = (0..shown[0].len()).filter_map(width).collect();
        for line in shown {
            let cells = line
                .iter()
                .zip(&widths)
                .map(|(cell, &width)| format!("{cell:width$}"));
            writeln!(f, "  {}", cells.collect::<Vec<_>>().join("  ").trim_end())?;
        }
    }
    if shown.len() < table.len() {
        let more = counted((table.len() - shown.len()) as u64, "more line");
        writeln!(f, "The tables that `--out` writes have {more}")?;
    }
    answer
        .cautions()
        .iter()
        .try_for_each(|caution| write!(f, "\n{caution}\n"))
}

/// A printed table on a page.
fn card(table: &[Vec<String>]) -> Markup {
    const MOST_LINES: usize = 200;
    html! {
        @if let [titles, lines @ ..] = table {
            div.card { table.stacking {
                tr { @for title in titles { th.name { (title) } } }
                @for line in lines.iter().take(MOST_LINES) {
                    tr { @for (title, cell) in titles.iter().zip(line) { td.name data-title=(title) { (cell) } } }
                }
            } }
            @if lines.len() > MOST_LINES { p.note { "Only the first " (MOST_LINES) " lines are shown." } }
        }
    }
}

fn parameters(manifest: &Manifest) -> Markup {
    let lines = manifest.parameters.iter().map(|described| {
        let mut values = manifest
            .scenarios
            .iter()
            .map(|point| point.parameters.get(&described.name));
        let first = values.next().flatten();
        let value = match first {
            _ if values.any(|other| other != first) => "differs between scenarios".to_owned(),
            Some(value) => value.to_string(),
            None => "varied by the study".to_owned(),
        };
        vec![described.name.clone(), value, described.help.clone()]
    });
    card(&titled(["Parameter", "Value", "Meaning"], lines))
}

fn titled<'t>(
    titles: impl IntoIterator<Item = &'t str>,
    lines: impl IntoIterator<Item = Vec<String>>,
) -> Vec<Vec<String>> {
    [titles.into_iter().map(str::to_owned).collect()]
        .into_iter()
        .chain(lines)
        .collect()
}

fn write_csv<'a>(
    folder: &Folder,
    name: &str,
    titles: &[impl AsRef<str>],
    rows: impl IntoIterator<Item = Vec<Datum<'a>>>,
) -> Result<()> {
    let mut sheet = Csv::new(folder.draft(name)?, titles.iter().map(AsRef::as_ref))?;
    rows.into_iter().try_for_each(|row| sheet.write(&row))?;
    sheet.publish()
}

/// The title of a parameter's column, which gives way to those that are `taken` and to a row's weight.
fn parameter_title(name: &str, taken: &[&str]) -> String {
    let is_taken = name == "weight" || taken.contains(&name);
    format!("{}{name}", if is_taken { "parameter_" } else { "" })
}

/// `a`, `a and b`, `a, b and c`.
fn listed(items: impl IntoIterator<Item = String>) -> String {
    let mut items: Vec<_> = items.into_iter().collect();
    match items.pop() {
        Some(last) if !items.is_empty() => format!("{} and {last}", items.join(", ")),
        last => last.unwrap_or_default(),
    }
}

/// `beds=10, nurses=3`.
fn settings<'v>(values: impl IntoIterator<Item = (&'v String, &'v Value)>) -> String {
    let written = values.into_iter().map(|(name, value)| match value {
        Value::Number(number) => format!("{name}={}", brief(*number)),
        _ => format!("{name}={value}"),
    });
    written.collect::<Vec<_>>().join(", ")
}
