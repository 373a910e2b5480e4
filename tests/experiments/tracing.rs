use std::collections::BTreeMap;

use modelly::Trace;
use modelly::prelude::*;
use serde_json::Value;

use crate::bank::day;
use crate::harness::Sandbox;

#[test]
fn a_trace_changes_no_result() {
    let plain = Experiment::new(day).run().unwrap();
    let traced = Experiment::new(day).trace(Trace::all()).run().unwrap();
    assert!(plain.trace().is_none() && traced.trace().unwrap().entries.len() > 100);
    assert!(plain.baseline().metrics().eq(traced.baseline().metrics()));
}

#[test]
fn the_switches_filter_by_agent_and_time() {
    let sandbox = Sandbox::new();
    let entries = |switches: &str| -> Vec<(f64, String)> {
        let printed = sandbox.run(&format!("--replay 3 {switches}")).ok().out;
        let entry = |line: &str| {
            let (time, rest) = line.split_once(' ')?;
            Some((time.parse().ok()?, rest.to_owned()))
        };
        printed.lines().map_while(entry).collect()
    };
    let mut all = entries("--trace");
    all.retain(|(time, _)| *time >= 10.0);
    assert_eq!(entries("--trace-time 10.."), all);
    all.retain(|(time, what)| *time <= 40.0 && what.starts_with("Customer 20:"));
    assert!(all.iter().any(|(_, what)| what.ends_with("Serve")));
    assert_eq!(
        entries("--trace-time 10..=40 --trace-agent Customer:20"),
        all
    );

    sandbox
        .run("--trace-agent Costumer")
        .fails(0, "The trace is empty");
    sandbox
        .run("--trace-time 9..=1")
        .fails(2, "write `100..=200`");
    sandbox
        .run("--trace --sweep tellers=1,2")
        .fails(2, "one scenario");
}

#[test]
fn a_run_that_panics_keeps_its_trace() {
    let exit = Sandbox::new()
        .run("--trace --set panics=1")
        .fails(1, "the vault is open");
    assert!(exit.out.contains("Customer 1: spawned"));
}

#[test]
fn perfetto_gets_a_named_track_of_slices_for_each_agent() {
    let sandbox = Sandbox::new();
    let log = sandbox.run("--trace").ok().out;
    sandbox.run("--perfetto trace.json").ok();
    let file: Value = serde_json::from_str(&sandbox.read("trace.json")).unwrap();
    let events = file["traceEvents"].as_array().unwrap();
    let named = |name: &str| events.iter().filter(|event| event["name"] == name).count();
    assert_eq!(named("Serve"), log.matches("started Serve").count());
    assert_eq!(
        named("waiting for Serve"),
        log.matches("waiting Serve").count()
    );
    assert_eq!(named("granted Serve"), log.matches("granted Serve").count());
    assert_eq!(named("thread_name"), log.matches("spawned").count() + 1);

    // Perfetto drops a slice that overlaps another without lying inside it.
    let mut ends = BTreeMap::new();
    for slice in events.iter().filter(|event| event["ph"] == "X") {
        let [start, length] = ["ts", "dur"].map(|key| slice[key].as_f64().unwrap());
        let before = ends.insert(slice["tid"].as_u64(), start + length);
        assert!(length >= 0.0 && start >= before.unwrap_or(0.0));
    }
    assert!(ends.len() > 30);
}

#[test]
fn perfetto_gets_times_within_its_range_and_keeps_brief_actions() {
    #[model(agents(Worker))]
    struct Works;

    #[agent(actions(Work))]
    struct Worker;

    #[action(agent = Worker, duration = self.0)]
    struct Work(f64);

    // Each case has a start, a duration, and the title and microseconds that are to be shown.
    for (start, duration, title, micros) in [
        (5.0, 2.0, "agents", [5e6, 2e6]),
        (-5.0, 2.0, "time -5, and 1 s is 1e0 units)", [0.0, 2e6]),
        (
            1.7e12,
            2.0,
            "time 1700000000000, and 1 s is 1e0 units)",
            [0.0, 2e6],
        ),
        (0.0, 1e10, "time 0, and 1 s is 1e3 units)", [0.0, 1e13]),
        (0.0, 2e-7, "time 0, and 1 s is 1e-3 units)", [0.0, 200.0]),
    ] {
        let mut sim = Simulation::starting_at(start, Works, 0);
        sim.start_trace(Trace::all());
        sim.spawn(Worker).start_action(Work(duration));
        sim.run().unwrap();
        let mut json = Vec::new();
        sim.trace().unwrap().write_perfetto(&mut json).unwrap();
        let file: Value = serde_json::from_slice(&json).unwrap();
        let events = file["traceEvents"].as_array().unwrap();
        let shown = events[0]["args"]["name"].as_str().unwrap();
        assert!(shown.ends_with(title), "{shown}");
        let slice = events.iter().find(|event| event["ph"] == "X").unwrap();
        assert_eq!(
            ["ts", "dur"].map(|key| slice[key].as_f64().unwrap()),
            micros
        );
    }
}
