//! Measures the experiment runner: `cargo bench --bench experiments -- overhead|rows|threads [COUNT]`.
//!
//! Folders go to the temporary directory, which `TMPDIR` can move.

mod common;
#[expect(dead_code, reason = "its `main` is not called")]
#[path = "../examples/treatment_centre.rs"]
mod treatment_centre;

use std::error::Error;
use std::time::Instant;

use modelly::experiment::{Format, Parameters};
use modelly::prelude::*;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

#[parameters]
struct Work {
    #[parameter(default = 0)]
    rows: u64,
}

#[expect(clippy::unnecessary_wraps, reason = "a model returns a result")]
fn record(work: &Work, run: &Run) -> modelly::Result<()> {
    run.metric("value", run.seed() % 1_000);
    if work.rows > 0 {
        let table = run.table("rows", ["time", "agent", "state"]);
        for row in 0..work.rows {
            table.record((row as f64 / 7.0, row % 1_000, "waiting"));
        }
    }
    Ok(())
}

/// The seconds from start to end, with a fresh folder if `format` is given.
fn time<P: Parameters>(mut experiment: Experiment<P>, format: Option<Format>) -> Result<f64> {
    let folder = tempfile::tempdir()?;
    if let Some(format) = format {
        experiment = experiment.out(folder.path()).format(format);
    }
    let start = Instant::now();
    experiment.run()?;
    Ok(start.elapsed().as_secs_f64())
}

const PLACES: [(&str, Option<Format>); 2] =
    [("in memory", None), ("with a folder", Some(Format::Csv))];

fn overhead(count: u64) -> Result<()> {
    for (place, format) in PLACES {
        let seconds = time(
            Experiment::new(record).replications(count).threads(1),
            format,
        )?;
        let nanoseconds = 1e9 * seconds / count as f64;
        println!(
            "{count} empty replications {place}: {nanoseconds:.0} ns each{}",
            common::peak_memory()
        );
    }
    Ok(())
}

fn rows(count: u64) -> Result<()> {
    let parquet = cfg!(feature = "parquet").then_some(Format::Parquet);
    for format in [Format::Csv].into_iter().chain(parquet) {
        let experiment = Experiment::new(record).set("rows", count).replications(1);
        let millions = count as f64 / time(experiment, Some(format))? / 1e6;
        println!(
            "{count} rows to {format:?}: {millions:.1} million a second{}",
            common::peak_memory()
        );
    }
    Ok(())
}

fn threads(count: u64) -> Result<()> {
    for (place, format) in PLACES {
        let mut best = [f64::INFINITY; 2];
        for threads in [1, 2].repeat(5) {
            let experiment = Experiment::new(treatment_centre::day).replications(count);
            best[threads - 1] = best[threads - 1].min(time(experiment.threads(threads), format)?);
        }
        let [one, two] = best;
        println!(
            "{count} days {place}, best of 5: {one:.3} s on one thread, {two:.3} s on two, {:.2}x",
            one / two
        );
    }
    Ok(())
}

fn main() -> Result<()> {
    let Some(mut arguments) = common::arguments() else {
        return Ok(());
    };
    let name = arguments.next();
    let count = arguments.next().map(|count| count.parse()).transpose()?;
    match name.as_deref() {
        Some("overhead") => overhead(count.unwrap_or(1_000_000)),
        Some("rows") => rows(count.unwrap_or(100_000_000)),
        Some("threads") => threads(count.unwrap_or(10_000)),
        None => overhead(1_000_000)
            .and_then(|()| rows(10_000_000))
            .and_then(|()| threads(10_000)),
        Some(_) => Err("choose `overhead`, `rows` or `threads`".into()),
    }
}
