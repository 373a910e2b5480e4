//! Writes a folder's files for people from its journal.

use std::io::Write;

use super::record::{Schema, Type};
use super::row::Cell;
use super::sheet::{Csv, Sheet};
use super::wording::quote;
use super::{AtPath, Estimate, Folder, Format, Record, Result, Results, report};

/// `summary.csv` comes last, so a folder that has it is complete.
pub(crate) fn export(folder: &Folder, results: &Results) -> Result<()> {
    let _lock = folder.lock()?;
    write_runs(folder, results)?;
    let mut page = folder.draft("report.html")?;
    let html = report::page(results).into_string();
    page.file.write_all(html.as_bytes()).at(&page.path)?;
    page.publish()?;
    write_summary(folder, results)
}

/// A CSV file whose columns are `before`, the varied parameters, and `after`.
fn with_parameters(
    folder: &Folder,
    name: &str,
    before: &[&str],
    after: &[&str],
) -> Result<Box<Csv>> {
    let title = |name: &str| {
        let is_taken = before.contains(&name) || after.contains(&name);
        format!("{}{name}", if is_taken { "parameter_" } else { "" })
    };
    let varied: Vec<_> = folder.manifest.varied().into_iter().map(title).collect();
    let header = (before.iter().copied())
        .chain(varied.iter().map(String::as_str))
        .chain(after.iter().copied());
    Csv::new(folder.draft(name)?, header)
}

/// The values of the varied parameters in each scenario.
fn settings(folder: &Folder) -> Vec<Vec<Cell<'_>>> {
    let varied = folder.manifest.varied();
    let points = folder.manifest.scenarios.iter();
    points
        .map(|point| (varied.iter().map(|&name| (&point.parameters[name]).into())).collect())
        .collect()
}

fn write_summary(folder: &Folder, results: &Results) -> Result<()> {
    let mut columns = vec!["metric", "mean", "se", "ci_low", "ci_high", "n", "failed"];
    let compares = results.scenarios.len() > 1;
    if compares {
        columns.extend(["diff", "diff_se", "diff_ci_low", "diff_ci_high", "diff_n"]);
    }
    let figures = |estimate: Option<Estimate>| {
        let numbers = estimate.map(|of| [of.mean, of.se, of.low(), of.high()]);
        let n = Cell::Count(estimate.map_or(0, |estimate| estimate.n));
        (numbers
            .unwrap_or([f64::NAN; 4])
            .into_iter()
            .map(Cell::Number))
        .chain([n])
    };
    let mut sheet = with_parameters(folder, "summary.csv", &["scenario"], &columns)?;
    let mut names = results.metric_names();
    if names.is_empty() && results.failed() > 0 {
        // Every run failed, which still needs a row to say so.
        names.push("");
    }
    for (scenario, settings) in results.scenarios.iter().zip(settings(folder)) {
        for name in &names {
            let mut row = vec![Cell::Text(&scenario.name)];
            row.extend(&settings);
            row.push(Cell::Text(name));
            row.extend(figures(scenario.metric(name)));
            row.push(Cell::Count(scenario.failed));
            if compares {
                row.extend(figures(scenario.difference(name)));
            }
            sheet.write(&row)?;
        }
    }
    sheet.publish()
}

/// `runs.csv`, the recorded tables and any `failures.csv`, in one pass over the journal.
fn write_runs(folder: &Folder, results: &Results) -> Result<()> {
    let manifest = &folder.manifest;
    let (metrics, settings) = (results.metric_names(), settings(folder));
    let after = [&metrics[..], &["failure"]].concat();
    let mut runs = with_parameters(folder, "runs.csv", &["scenario", "replication"], &after)?;
    let open_failures = || {
        let header = ["scenario", "replication", "failure", "replay"];
        Csv::new(folder.draft("failures.csv")?, header.into_iter())
    };
    let mut failures = (results.failed() > 0).then(open_failures).transpose()?;
    let tables = results
        .tables
        .iter()
        .map(|schema| Ok((&*schema.name, open(folder, schema)?)));
    let mut tables = tables.collect::<Result<Vec<_>>>()?;

    let mut reader = folder.reader()?;
    for run in 0..results.runs {
        let Some(record) = reader.take(run)? else {
            return Err(folder.missing()?);
        };
        let (scenario, replication) = manifest.locate(run);
        let key = [
            Cell::Text(&manifest.scenarios[scenario].name),
            Cell::Integer(replication.cast_signed()),
        ];
        let values = (metrics.iter())
            .map(|&name| Cell::Number(record.metrics.get(name).copied().unwrap_or(f64::NAN)));
        let failure = Cell::Text(record.failure.as_deref().unwrap_or_default());
        let row = key.iter().chain(&settings[scenario]).copied();
        runs.write(&row.chain(values).chain([failure]).collect::<Vec<_>>())?;
        if let (Some(failures), Some(_)) = (&mut failures, &record.failure) {
            let replay = format!(
                "{} {}",
                quote(&manifest.program),
                manifest.replay_arguments(run)
            );
            failures.write(&[key[0], key[1], failure, Cell::Text(&replay)])?;
        }
        reader.chunks(&record, |chunk| copy_rows(&record, key, chunk, &mut tables))?;
    }
    (tables.into_iter()).try_for_each(|(_, sheet)| sheet.publish())?;
    failures.map_or(Ok(()), Sheet::publish)?;
    runs.publish()
}

/// False if the chunk makes no sense.
fn copy_rows(
    record: &Record,
    key: [Cell<'_>; 2],
    chunk: &[u8],
    tables: &mut [(&str, Box<dyn Sheet>)],
) -> Result<bool> {
    let (position, mut bytes) = (usize::from(chunk[0]), &chunk[1..]);
    let table = record
        .tables
        .get(position)
        .filter(|schema| !schema.columns.is_empty());
    let table = table.and_then(|schema| {
        Some((
            schema,
            tables.iter().position(|(name, _)| *name == schema.name)?,
        ))
    });
    let Some((schema, position)) = table else {
        return Ok(false);
    };
    let mut row = key.to_vec();
    while !bytes.is_empty() {
        row.truncate(key.len());
        for &(_, of) in &schema.columns {
            let Some(cell) = Cell::decode(of, &mut bytes) else {
                return Ok(false);
            };
            row.push(cell);
        }
        tables[position].1.write(&row)?;
    }
    Ok(true)
}

fn open(folder: &Folder, schema: &Schema) -> Result<Box<dyn Sheet>> {
    let mut columns = vec![("scenario", Type::Text), ("replication", Type::Integer)];
    columns.extend(schema.columns.iter().map(|(name, of)| (&**name, *of)));
    // The name was read from the journal, which may have come from someone else.
    if !Schema::is_file_name(&schema.name) {
        return Err(super::Error::Folder {
            path: folder.path.clone(),
            problem: "has a damaged journal".to_owned(),
        });
    }
    let draft = |ending: &str| folder.draft(&format!("{}.{ending}", schema.name));
    Ok(match folder.manifest.tables {
        Format::Csv => Csv::new(draft("csv")?, columns.iter().map(|&(name, _)| name))?,
        #[cfg(feature = "parquet")]
        Format::Parquet => super::columnar::Parquet::new(draft("parquet")?, &columns)?,
        #[cfg(not(feature = "parquet"))]
        Format::Parquet => return Err(super::Error::Invalid(Format::NO_PARQUET.to_owned())),
    })
}
