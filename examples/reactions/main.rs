//! Simulates a network of chemical reactions exactly, and prints each species' mean and standard
//! deviation over time as CSV.
//!
//! `cargo run --release --example reactions -- examples/reactions/enzyme.toml --replications 1000`

pub mod network;
pub mod vessel;

use std::error::Error;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;

use network::Network;

/// Simulates a reaction network, and prints `time,species,mean,sd` for times 0 to 50.
#[derive(Parser)]
struct Arguments {
    /// A TOML file of `[species]`, `[[reaction]]` and `[[reset]]` tables
    model: PathBuf,
    /// How many runs to average; at least 2
    #[arg(long, default_value_t = 1_000, value_parser = clap::value_parser!(u32).range(2..))]
    replications: u32,
    /// Decides every random draw
    #[arg(long, default_value_t = 0)]
    seed: u32,
}

/// A running mean and variance, by Welford's method.
#[derive(Clone, Default)]
struct Moments {
    runs: f64,
    mean: f64,
    squares: f64,
}

impl Moments {
    fn add(&mut self, value: f64) {
        let surprise = value - self.mean;
        self.runs += 1.0;
        self.mean += surprise / self.runs;
        self.squares += surprise * (value - self.mean);
    }

    fn sd(&self) -> f64 {
        (self.squares / (self.runs - 1.0)).sqrt()
    }
}

/// Simulates the network, and writes the table.
///
/// # Errors
/// If a run or a write fails.
pub fn report(
    network: &Network,
    replications: u32,
    seed: u32,
    mut out: impl Write,
) -> Result<(), Box<dyn Error>> {
    let mut table = vec![vec![Moments::default(); network.species.len()]; vessel::TIMES];
    for run in 0..replications {
        vessel::simulate(network, (seed, run), |time, species, count| {
            table[time][species].add(count);
        })?;
    }
    writeln!(out, "time,species,mean,sd")?;
    for (time, row) in table.iter().enumerate() {
        for ((name, _), moments) in network.species.iter().zip(row) {
            writeln!(out, "{time},{name},{:.6},{:.6}", moments.mean, moments.sd())?;
        }
    }
    Ok(())
}

fn run(arguments: &Arguments) -> Result<(), Box<dyn Error>> {
    let network = std::fs::read_to_string(&arguments.model)?.parse()?;
    report(
        &network,
        arguments.replications,
        arguments.seed,
        io::stdout().lock(),
    )
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    if let Err(error) = run(&arguments) {
        eprintln!("{}: {error}", arguments.model.display());
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
