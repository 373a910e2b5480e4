//! Experiments through the command line, for which this program runs itself as the model's.

use std::process::{Command, ExitCode};
use std::time::Duration;
use std::{env, fs};

use cpu_time::ProcessTime;
use modelly::prelude::*;

use crate::{Cost, Feature};

#[rustfmt::skip]
pub const FEATURES: &[Feature] = &[
    ("cli-short-runs", "runs", 5_000, "run", |n| run(n, &format!("--replications {n} --out out"), "out/runs.csv")),
    ("cli-sweep", "scenarios", 900, "scenario", |n| run(n, &format!("--sweep tag=1..={n} --replications 1 --out out"), "out/runs.csv")),
    ("cli-latin", "points", 900, "point", |n| run(n, &format!("--sweep tag=1..=100000 --latin {n} --replications 1 --out out"), "out/runs.csv")),
    ("cli-metrics", "metrics", 99, "value", metrics),
    ("cli-series", "series", 100, "sample", |n| run(200 * n, &format!("--set series={n} --set minutes=99 --replications 2 --out out"), "out/series.csv")),
    ("cli-long-series", "samples", 20_000, "sample", |n| run(n, &format!("--set series=1 --set minutes={n} --set gap=1e9 --replications 1 --out out"), "out/series.csv")),
    ("cli-snapshots", "agents", 2_000, "row", |n| run(20 * n, &format!("--set crowd={n} --set minutes=19 --replications 1 --out out"), "out/crowd.csv")),
    ("cli-many-parts", "resources", 1_000, "resource", |n| run(10 * n, &format!("--set parts={n} --out out"), "")),
    ("cli-trace", "customers", 5_000, "customer", |n| run(n, &format!("--set minutes={n} --trace"), "")),
    ("cli-perfetto", "customers", 5_000, "customer", |n| run(n, &format!("--set minutes={n} --perfetto trace.json"), "")),
];

/// The variable that makes this program the model's.
pub const SUBJECT: &str = "MODELLY_FEATURES_SUBJECT";

#[parameters]
struct Day {
    #[parameter(default = 5)]
    minutes: f64,
    #[parameter(default = 1)]
    gap: f64,
    #[parameter(default = 0)]
    tag: u32,
    #[parameter(default = 1)]
    metrics: u32,
    #[parameter(default = 0)]
    series: u32,
    #[parameter(default = 0)]
    crowd: u32,
    #[parameter(default = 0)]
    parts: u32,
}

#[model(agents(Customer, Onlooker))]
struct Shop {
    tills: Resource,
    spares: Vec<Resource>,
    square: Continuous<Onlooker>,
}

#[agent(actions(Pay), starts = Pay)]
struct Customer;

#[action(agent = Customer, uses = tills, duration = exponential_mean(0.8), then = leave)]
struct Pay;

#[agent]
struct Onlooker;

fn day(day: &Day, run: &Run) -> modelly::Result<()> {
    let shop = Shop {
        tills: Resource::new(1),
        spares: vec![Resource::new(1); day.parts as usize],
        square: Continuous::bounded([100.0; 2]),
    };
    let mut sim = run.observe(Simulation::new(shop, run.seed()));
    sim.arrivals(every(exponential_mean(day.gap)), |_| Customer);
    for number in 0..day.series {
        sim.series(format!("inside {number}"), 1.0, |sim| {
            sim.count::<Customer>()
        });
    }
    if day.crowd > 0 {
        let (square, table) = (sim.model().square, run.table("crowd", ["time", "id", "x"]));
        (0..day.crowd).for_each(|_| square.scatter(&mut sim.spawn(Onlooker)));
        sim.animate(1.0, move |scene| scene.show(square, |_| "onlooker"));
        sim.sample(1.0, move |sim| {
            for one in sim.agents::<Onlooker>() {
                table.record((sim.now(), one.id(), square.position(&one).unwrap()[0]));
            }
        });
    }
    let events = sim.run_until(day.minutes)?.events;
    for number in 0..day.metrics {
        run.metric(format!("events {number}"), events + u64::from(day.tag));
    }
    Ok(())
}

/// Leaves its CPU time in a file.
pub fn subject() -> ExitCode {
    let start = ProcessTime::now();
    let code = Experiment::new(day).threads(1).main();
    fs::write("nanoseconds", start.elapsed().as_nanos().to_string()).unwrap();
    code
}

/// Runs the subject, which is to leave a row for each unit in `table`, if that names one.
fn run(units: u32, arguments: &str, table: &str) -> Cost {
    let folder = tempfile::tempdir().unwrap();
    let mut command = Command::new(env::current_exe().unwrap());
    command
        .env(SUBJECT, "")
        .args(arguments.split(' '))
        .current_dir(&folder);
    let output = command.output().unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    if !table.is_empty() {
        crate::about(read(table).lines().count() as f64, units);
    }
    Cost::new(
        Duration::from_nanos(read("nanoseconds").parse().unwrap()),
        units.into(),
    )
}

fn metrics(metrics: u32) -> Cost {
    let arguments = format!("--set metrics={metrics} --replications 200 --out out");
    Cost(run(200, &arguments, "out/runs.csv").0 / f64::from(metrics))
}
