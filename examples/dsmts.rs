//! Checks the `reactions` example against the tables of the SBML discrete stochastic models test
//! suite. `docs/validation.md` derives the rule.
//!
//! `cargo run --release --example dsmts -- FOLDER`

#[path = "reactions/network.rs"]
mod network;
#[path = "reactions/vessel.rs"]
mod vessel;

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Parser;

use network::Network;
use vessel::TIMES;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// In standard errors. Of 1,300 normal deviates, one passes it less than once in 1,000 tries.
const LIMIT: f64 = 5.0;

/// Checks each `NAME.toml` in a folder against `NAME-mean.csv` and `NAME-sd.csv`.
#[derive(Parser)]
struct Arguments {
    folder: PathBuf,
}

/// How one model's runs compare with its tables.
#[derive(Default)]
struct Score {
    worst_mean: f64,
    worst_variance: f64,
    /// The points outside the suite's own bands.
    z_over_3: usize,
    y_over_5: usize,
    /// The points that differ although the table allows no spread.
    inexact: usize,
}

impl Score {
    fn passes(&self) -> bool {
        self.worst_mean <= LIMIT && self.worst_variance <= LIMIT && self.inexact == 0
    }
}

fn read(path: &Path) -> Result<String> {
    fs::read_to_string(path).map_err(|error| format!("{}: {error}", path.display()).into())
}

/// A table's values by time, and then by species in the network's order.
fn table(path: &Path, network: &Network) -> Result<Vec<Vec<f64>>> {
    let text = read(path)?;
    let lines = text.lines().filter(|line| !line.trim().is_empty());
    let rows: Vec<Vec<_>> = lines
        .map(|line| line.split(',').map(str::trim).collect())
        .collect();
    let value = |time: usize, species: &str| {
        let column = rows.first()?.iter().position(|&name| name == species)?;
        let row = rows.iter().find(|row| row[0].parse() == Ok(time as f64))?;
        row.get(column)?
            .parse()
            .ok()
            .filter(|value: &f64| value.is_finite())
    };
    let row = |time| {
        let values = network.species.iter().map(|(name, _)| {
            let missing = || format!("{}: no {name} at time {time}", path.display()).into();
            value(time, name).ok_or_else(missing)
        });
        values.collect()
    };
    (0..TIMES).map(row).collect()
}

/// Two models make 90,000 events a run, and get the fewest runs that the suite accepts.
fn runs(name: &str) -> u32 {
    match name {
        "dsmts-001-05" | "dsmts-002-04" => 1_000,
        _ => 10_000,
    }
}

/// Late in 001-03 nearly every run has died out, and the variance rests on a handful.
fn variance_is_testable(name: &str, time: usize) -> bool {
    name != "dsmts-001-03" || time <= 25
}

/// Scores a model, with the rate of its first reaction multiplied by `skew`.
fn score(folder: &Path, name: &str, skew: f64) -> Result<Score> {
    let file = |ending| folder.join(format!("{name}{ending}"));
    let mut network: Network =
        (read(&file(".toml"))?.parse()).map_err(|error| format!("{name}: {error}"))?;
    network
        .reactions
        .first_mut()
        .ok_or("a model has no reaction")?
        .rate *= skew;
    let (means, sds) = (
        table(&file("-mean.csv"), &network)?,
        table(&file("-sd.csv"), &network)?,
    );

    // Each model has draws of its own, seeded by the digits of its name.
    let digits = name.chars().filter_map(|letter| letter.to_digit(10));
    let seed = digits.fold(0_u32, |seed, digit| {
        seed.wrapping_mul(10).wrapping_add(digit)
    });
    let mut sums = vec![vec![[0.0; 3]; network.species.len()]; TIMES];
    for run in 0..runs(name) {
        vessel::simulate(&network, (seed, run), |time, species, count| {
            let deviation = count - means[time][species];
            for (sum, power) in sums[time][species].iter_mut().zip([1, 2, 4]) {
                *sum += deviation.powi(power);
            }
        })?;
    }

    let (n, mut score) = (f64::from(runs(name)), Score::default());
    for (time, (sums, sds)) in sums.iter().zip(&sds).enumerate() {
        for (sums, &sd) in sums.iter().zip(sds) {
            let [first, second, fourth] = sums.map(|sum| sum / n);
            if sd == 0.0 {
                score.inexact += usize::from(second != 0.0);
                continue;
            }
            let z = (n.sqrt() * first / sd).abs();
            score.z_over_3 += usize::from(z > 3.0);
            score.worst_mean = score.worst_mean.max(z);
            if variance_is_testable(name, time) {
                let y = ((n / 2.0).sqrt() * (second / sd.powi(2) - 1.0)).abs();
                // Y has unit variance only if counts are normal; heavier tails widen it.
                let spread = ((fourth / second.powi(2) - 1.0) / 2.0).max(1.0).sqrt();
                score.y_over_5 += usize::from(y > 5.0);
                score.worst_variance = score.worst_variance.max(y / spread);
            }
        }
    }
    Ok(score)
}

fn check(folder: &Path) -> Result<()> {
    let mut names = Vec::new();
    for entry in fs::read_dir(folder)? {
        let file = entry?.file_name();
        names.extend(
            file.to_string_lossy()
                .strip_suffix(".toml")
                .map(String::from),
        );
    }
    names.sort();

    // The rule must be able to fail. This also refuses a folder without the suite in it.
    let control = score(folder, "dsmts-002-01", 1.03)?;
    println!(
        "control, 002-01 with a rate 3% too high: worst |Z| {:.2}",
        control.worst_mean
    );
    if control.passes() {
        return Err("the rule missed a wrong rate".into());
    }

    println!("model          runs  worst |Z|  worst |Y'|  |Z| > 3  |Y| > 5");
    let mut failed = Vec::new();
    for name in names {
        let score = score(folder, &name, 1.0)?;
        let Score {
            worst_mean,
            worst_variance,
            z_over_3,
            y_over_5,
            ..
        } = score;
        let runs = runs(&name);
        println!(
            "{name} {runs:6} {worst_mean:10.2} {worst_variance:11.2} {z_over_3:8} {y_over_5:8}"
        );
        if !score.passes() {
            failed.push(name);
        }
    }
    if failed.is_empty() {
        return Ok(());
    }
    Err(format!("these disagree with their tables: {}", failed.join(", ")).into())
}

fn main() -> ExitCode {
    let Arguments { folder } = Arguments::parse();
    if let Err(error) = check(&folder) {
        eprintln!("the DSMTS check of {} failed: {error}", folder.display());
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
