//! Agents that the wake guard leaves idle, in models that never look at their `Outcome`.

use modelly::prelude::*;

use crate::harness::{Sandbox, column, experiment};

#[model(agents(Machine))]
#[derive(Clone)]
struct Shop;

#[agent(actions(Make))]
#[derive(Clone)]
struct Machine;

#[action(duration = 0.0)]
struct Make;

impl Behaviour for Machine {
    fn on_spawn(machine: &mut Live<Self>) {
        machine.wake();
    }

    fn on_idle(machine: &mut Live<Self>, _: Option<Ended<Self>>) {
        machine.start_action(Make);
    }
}

/// Each machine stalls once.
fn shop(machines: u64, seed: u64) -> Simulation<Shop> {
    let mut sim = Simulation::new(Shop, seed);
    (0..machines).for_each(|_| _ = sim.spawn(Machine));
    sim
}

#[test]
fn stalls_are_in_the_printed_summary_the_files_and_the_report() {
    let sandbox = Sandbox::new();
    let stalling = experiment(|run| {
        let mut sim = run.observe(shop(run.replication() - 1, run.seed()));
        sim.run_until(1.0).unwrap();
        sim.run_until(2.0).unwrap();
    });
    let stalling = stalling.replications(4).out(sandbox.path("out"));
    assert_eq!(stalling.run().unwrap().baseline().stalls(), 6);
    assert_eq!(
        column(&sandbox.rows("out/runs.csv"), "stalls"),
        ["0", "1", "2", "3"]
    );
    assert_eq!(column(&sandbox.rows("out/summary.csv"), "stalls"), ["6"]);
    assert!(
        sandbox
            .read("out/report.html")
            .contains("6 stalls in 3 of 4 runs")
    );

    let merged = sandbox.run("--merge --out out");
    let merged = merged.fails(0, "warning: 6 stalls in 3 of 4 runs");
    assert!(
        merged.out.contains("6 stalls in 3 replications"),
        "{merged:?}"
    );
}

#[test]
fn stalls_count_in_simulations_that_are_stepped_unobserved_or_branched() {
    let stalls = |model: fn(&Run)| {
        let sweep = Experiment::new(|_: &crate::bank::Branch, run: &Run| {
            model(run);
            modelly::Result::<()>::Ok(())
        });
        let results = sweep
            .sweep("tellers", "1, 2")
            .replications(1)
            .threads(1)
            .run();
        let each = results.as_ref().unwrap().scenarios().iter();
        each.map(modelly::experiment::Scenario::stalls)
            .collect::<Vec<_>>()
    };
    let two_simulations = |run: &Run| {
        shop(2, run.seed()).run().unwrap();
        let mut sim = run.observe(shop(3, run.seed()));
        while sim.step().unwrap() {}
    };
    assert_eq!(stalls(two_simulations), [5, 5]);
    // The second scenario takes over the first one's warm-up.
    let branched = |run: &Run| {
        let warm = run.branch((), |(), seed| {
            let mut sim = shop(2, seed);
            sim.warm_up(1.0).map(|_| sim)
        });
        warm.unwrap().spawn(Machine);
    };
    assert_eq!(stalls(branched), [2, 2]);
}

#[test]
fn a_metric_named_stalls_keeps_its_column() {
    let sandbox = Sandbox::new();
    let own = experiment(|run| run.metric("stalls", 10 * shop(2, 0).run().unwrap().stalled));
    own.replications(1).out(sandbox.path("out")).run().unwrap();
    let expected = "scenario,replication,stalls,failure,run_stalls\nbaseline,1,20.0,,2\n";
    assert_eq!(sandbox.read("out/runs.csv"), expected);
}

#[test]
fn nothing_is_said_of_stalls_when_there_is_none() {
    let sandbox = Sandbox::new();
    let sound = experiment(|run| run.metric("events", shop(0, 0).run().unwrap().events));
    let printed = sound.out(sandbox.path("out")).run().unwrap().to_string();
    let files = ["runs.csv", "summary.csv", "report.html"];
    let files = files.map(|name| sandbox.read(&format!("out/{name}")));
    assert!(!printed.contains("stall") && !files.concat().contains("stall"));
}
