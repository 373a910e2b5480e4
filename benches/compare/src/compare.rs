//! Runs the sides of a workload in turn and sets their medians against each other.

use std::env;
use std::num::NonZeroUsize;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use crate::measure::Measurement;
use crate::side::Side;

/// Modelly against one peer on one workload.
pub struct Comparison {
    pub workload: &'static str,
    pub peer_name: &'static str,
    pub target: f64,
    pub modelly: Measurement,
    pub peer: Measurement,
}

impl Comparison {
    /// How many times faster modelly is.
    pub fn ratio(&self) -> f64 {
        self.peer.ns / self.modelly.ns
    }
}

/// Compares modelly with each peer among the sides of one workload.
pub fn compare(sides: &[&Side], rounds: NonZeroUsize) -> Result<Vec<Comparison>> {
    // A machine's speed drifts, and taking turns spreads the drift over all sides.
    let mut samples = vec![Vec::new(); sides.len()];
    for _ in 0..rounds.get() {
        for (side, samples) in sides.iter().zip(&mut samples) {
            samples.push(measure_in_child(side)?);
        }
    }
    let medians: Vec<_> = samples.into_iter().map(median).collect();

    let modelly = sides.iter().position(|side| side.target.is_none());
    let modelly = medians[modelly.context("the workload has no modelly side")?];
    let comparisons = sides.iter().zip(medians).filter_map(|(side, peer)| {
        Some(Comparison {
            workload: side.workload,
            peer_name: side.name,
            target: side.target?,
            modelly,
            peer,
        })
    });
    Ok(comparisons.collect())
}

/// A fresh process gives each run its own peak memory and an unused heap.
fn measure_in_child(side: &Side) -> Result<Measurement> {
    let Side { workload, name, .. } = side;
    let output = Command::new(env::current_exe()?)
        .args(["--side", name, workload])
        .stderr(Stdio::inherit())
        .output()?;
    let status = output.status;
    ensure!(status.success(), "{name} failed on {workload} ({status})");
    Ok(serde_json::from_slice(&output.stdout)?)
}

/// The run of median time; of two in the middle, the faster, as noise only ever adds time.
fn median(mut samples: Vec<Measurement>) -> Measurement {
    samples.sort_by(|a, b| a.ns.total_cmp(&b.ns));
    samples[(samples.len() - 1) / 2]
}
