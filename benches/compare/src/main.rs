//! Times modelly against other simulators on the same models.
//!
//! ```text
//! cargo run --release --manifest-path benches/compare/Cargo.toml -- [--csv] [WORKLOAD...]
//! ```

#![allow(clippy::cast_precision_loss, reason = "counts are far below 2^53")]

mod compare;
mod measure;
mod report;
mod side;
mod workloads;

use std::num::NonZeroUsize;

use anyhow::{Context, Result, bail};
use clap::Parser;
use clap::builder::PossibleValuesParser;

use crate::report::Format;

#[derive(Parser)]
#[command(about)]
struct Args {
    /// The workloads to run [default: all]
    #[arg(value_name = "WORKLOAD", value_parser = PossibleValuesParser::new(workloads::names()))]
    workloads: Vec<String>,

    /// Print CSV in place of the table
    #[arg(long)]
    csv: bool,

    /// How many times each side runs; the median is reported
    #[arg(long, value_name = "N", default_value = "5")]
    rounds: NonZeroUsize,

    /// Run one side of one workload once, in this process, and print its figures as JSON
    #[arg(long, value_name = "NAME", conflicts_with_all = ["csv", "rounds"])]
    side: Option<String>,
}

fn main() -> Result<()> {
    let args = Args::parse();
    match &args.side {
        Some(name) => run_alone(name, &args.workloads),
        None => run_comparisons(&args),
    }
}

fn run_alone(name: &str, workloads: &[String]) -> Result<()> {
    let [workload] = workloads else {
        bail!("`--side` takes exactly one workload");
    };
    let sides = workloads::sides(workload);
    let side = sides.iter().find(|side| side.name == name);
    let side = side.with_context(|| {
        let names: Vec<_> = sides.iter().map(|side| side.name).collect();
        format!("{workload} has no side `{name}`, only {}", names.join(", "))
    })?;
    println!("{}", serde_json::to_string(&measure::measure(side)?)?);
    Ok(())
}

fn run_comparisons(args: &Args) -> Result<()> {
    let format = if args.csv { Format::Csv } else { Format::Table };
    let mut names = workloads::names();
    if !args.workloads.is_empty() {
        names = args.workloads.iter().map(String::as_str).collect();
    }

    format.print_header();
    for workload in names {
        for comparison in compare::compare(&workloads::sides(workload), args.rounds)? {
            format.print_row(&comparison);
        }
    }
    Ok(())
}
