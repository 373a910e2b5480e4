//! The metrics that statistics and resources give with no `run.metric`.

use std::collections::BTreeMap;

use modelly::experiment::{Results, merge};
use modelly::prelude::*;

use crate::harness::{Sandbox, experiment, numbers};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Class {
    VeryUrgent,
    Routine,
}

#[model(agents(Patient))]
struct Ward {
    wait: BTreeMap<Class, Tally>,
    seen: BTreeMap<&'static str, Counter>,
    failure: Counter,
    stock: TimeWeighted,
    beds: Resource,
    linen: Store<u32>,
}

#[agent(actions(Stay), starts = Stay)]
struct Patient;

#[action(agent = Patient, uses = beds, duration = 4.0, then = leave)]
struct Stay;

/// Two patients share a bed for 8 of 10 hours. The urgent wait is the replication's number.
fn day(run: &Run) {
    let ward = Ward {
        wait: Tally::new().per([Class::VeryUrgent, Class::Routine]),
        seen: Counter::new().per(["St Mary's", "A&E"]),
        failure: Counter::new(),
        stock: TimeWeighted::new(2),
        beds: Resource::new(1),
        linen: Store::new(5),
    };
    let mut sim = run.observe(Simulation::new(ward, run.seed()));
    sim.spawn(Patient);
    sim.spawn(Patient);
    sim.model().wait[&Class::VeryUrgent].record(&mut sim, run.replication());
    sim.model().seen["St Mary's"].add(&mut sim, 3);
    sim.model().failure.add(&mut sim, 7);
    sim.schedule_fn(at(5.0), |ward| ward.stock.set(ward, 4));
    sim.run_until(10.0).unwrap();
}

fn names(results: &Results) -> Vec<&str> {
    results.baseline().metrics().map(|(name, _)| name).collect()
}

#[test]
fn every_statistic_and_resource_is_a_result() {
    let results = experiment(day).replications(3).run().unwrap();
    let means = results.baseline().metrics();
    let means: Vec<_> = means
        .map(|(name, of)| format!("{name} {:.2}", of.mean))
        .collect();
    let expected = [
        "wait[very_urgent] 2.00",
        "wait[routine] NaN",
        "seen[A&E] 0.00",
        "seen[St Mary's] 3.00",
        "failure 7.00",
        "stock 3.00",
        "beds.utilisation 0.80",
        "beds.wait 2.00",
        "beds.queue_length 0.40",
        "linen.occupancy 0.00",
        "linen.wait NaN",
        "linen.queue_length 0.00",
    ];
    assert_eq!(means, expected);
    assert!(results.to_string().contains("\n  beds.utilisation "));
}

#[test]
fn a_folder_keeps_them_and_scenarios_are_paired_in_them() {
    let sandbox = Sandbox::new();
    let twice = experiment(day).scenario("again", "").replications(2);
    let results = twice.out(sandbox.path("out")).run().unwrap();
    let runs = sandbox.rows("out/runs.csv");
    assert_eq!(numbers(&runs, "wait[very_urgent]"), [1.0, 1.0, 2.0, 2.0]);
    assert_eq!(numbers(&runs, "run_failure"), [7.0; 4]);
    let change = results.scenarios()[1]
        .difference("wait[very_urgent]")
        .unwrap();
    assert_eq!((change.mean, change.se, change.n), (0.0, 0.0, 2));
    let merged = merge(sandbox.path("out")).unwrap();
    assert_eq!(merged.to_string(), results.to_string());
}

#[test]
fn a_given_metric_wins_even_in_the_runs_that_do_not_give_it() {
    let sandbox = Sandbox::new();
    let given = experiment(|run| {
        day(run);
        if run.replication() == 2 {
            run.metric("stock", 50);
        }
    });
    let results = given
        .replications(3)
        .out(sandbox.path("out"))
        .run()
        .unwrap();
    let stock = results.baseline().metric("stock").unwrap();
    assert_eq!((stock.mean, stock.n), (50.0, 1));
    assert_eq!((names(&results)[0], names(&results).len()), ("stock", 12));
    let runs = sandbox.rows("out/runs.csv");
    assert_eq!(crate::harness::column(&runs, "stock"), ["", "50.0", ""]);
}

#[test]
fn a_precision_is_for_the_given_metrics_unless_there_are_none_or_it_names_another() {
    let given = |run: &Run| {
        day(run);
        run.metric("cost", 1_000 + run.replication());
    };
    for target in ["5%", "wait[very_urgent]=4"] {
        let results = experiment(given).precision(target).run().unwrap();
        assert_eq!(results.replications(), 30);
    }
    for short in [
        experiment(given).precision("wait[very_urgent]=5%"),
        experiment(day).precision("5%"),
    ] {
        let error = short.replications(40).run().unwrap_err().to_string();
        assert!(error.contains("`wait[very_urgent]` in baseline"), "{error}");
    }
}

#[model]
struct Region {
    towns: Vec<Tally>,
    roads: Resource,
}

#[test]
fn thousands_of_parts_fail_nothing_and_crowd_out_no_single_field() {
    let large = experiment(|run| {
        let (towns, roads) = (vec![Tally::new(); 5_000], Resource::new(1));
        let mut sim = run.observe(Simulation::new(Region { towns, roads }, 1));
        _ = [(); 2].map(|()| sim.add("twin", Counter::new()));
        (0..1_000).for_each(|number| run.metric(format!("given {number}"), number));
    });
    let results = large.replications(2).run().unwrap();
    let names = names(&results);
    assert_eq!((names[1_000], names.len()), ("roads.utilisation", 1_102));
    let table = results.to_string();
    assert!(table.contains("has 62 more metrics\n4903 parts gave no metric"));
}

#[test]
fn names_that_differ_in_every_run_fail_nothing() {
    let changing = experiment(|run| {
        let (towns, roads) = (Vec::new(), Resource::new(1));
        let mut sim = run.observe(Simulation::new(Region { towns, roads }, 1));
        _ = sim.add(&run.replication().to_string(), [Counter::new(); 50]);
    });
    assert_eq!(
        names(&changing.replications(30).run().unwrap()).len(),
        1_000
    );
}
