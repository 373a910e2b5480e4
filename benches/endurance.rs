//! Long and large runs: `cargo bench --bench endurance -- churn|crowd [COUNT]`.
//!
//! Memory is read from `/proc`, so this needs Linux.

#[path = "endurance/churn.rs"]
mod churn;
mod common;
#[path = "endurance/crowd.rs"]
mod crowd;

use std::error::Error;
use std::fs;
use std::time::Instant;

use modelly::Context;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const EVENTS: u64 = 1_000_000_000;
const AGENTS: u64 = 10_000_000;

/// `VmRSS` is the memory that is resident now, and `VmHWM` the most that has been.
fn megabytes(field: &str) -> Result<f64> {
    let status = fs::read_to_string("/proc/self/status")?;
    let line = status.lines().find(|line| line.starts_with(field));
    let kibibytes = line.and_then(|line| line.split_whitespace().nth(1));
    Ok(kibibytes.ok_or("no memory is reported")?.parse::<f64>()? * 1_024.0 / 1e6)
}

/// Runs the shop for this many events, over which its memory must stay flat.
fn churn(total: u64) -> Result<()> {
    // The record of fates fills its megabyte over the first eight million scheduled events.
    const GROWTH: f64 = 2.0;
    let (mut sim, mut events, mut first) = (churn::shop(), 0, None);
    let start = Instant::now();
    for tenth in 1..=10 {
        while events < total / 10 * tenth {
            events += sim.run_for(100.0)?.events;
        }
        let (resident, seconds) = (megabytes("VmRSS")?, start.elapsed().as_secs_f64());
        println!("churn: {events:>13} events, {seconds:>6.1} s, {resident:.2} MB resident");
        assert!(resident < *first.get_or_insert(resident) + GROWTH);
    }
    churn::check(&sim);
    println!("churn: {:?}", sim.model().totals);
    Ok(())
}

/// Runs this many agents, each always in an action, in at most 200 bytes each.
fn crowd(agents: u64) -> Result<()> {
    let (start, before) = (Instant::now(), megabytes("VmRSS")?);
    let events = crowd::run(agents)?;
    let (peak, seconds) = (megabytes("VmHWM")?, start.elapsed().as_secs_f64());
    println!("crowd: {agents} agents, {events} events, {seconds:.1} s, {peak:.0} MB at the peak");
    assert!(peak - before < 1.0 + agents as f64 * 200.0 / 1e6);
    Ok(())
}

fn main() -> Result<()> {
    let Some(mut arguments) = common::arguments() else {
        return Ok(());
    };
    let name = arguments.next();
    let count = arguments.next().map(|count| count.parse()).transpose()?;
    match name.as_deref() {
        Some("churn") => churn(count.unwrap_or(EVENTS)),
        Some("crowd") => crowd(count.unwrap_or(AGENTS)),
        None => churn(EVENTS).and_then(|()| crowd(AGENTS)),
        Some(_) => Err("choose `churn` or `crowd`".into()),
    }
}
