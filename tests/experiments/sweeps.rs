use std::collections::BTreeSet;

use modelly::experiment::Scenario;
use modelly::prelude::*;

use crate::bank::{Branch, day};
use crate::harness::{Sandbox, column, numbers, refusal};

/// An experiment whose metrics are its parameters.
fn echo() -> Experiment<'static, Branch> {
    let model = |branch: &Branch, run: &Run| {
        run.metric("tellers", branch.tellers);
        run.metric("gap", branch.gap);
        modelly::Result::<()>::Ok(())
    };
    Experiment::new(model).replications(1)
}

fn names(experiment: &Experiment<Branch>) -> Vec<String> {
    let results = experiment.run().unwrap();
    let names = results.scenarios().iter().map(Scenario::name);
    names.map(str::to_owned).collect()
}

fn values(experiment: &Experiment<Branch>, name: &str) -> Vec<f64> {
    let results = experiment.run().unwrap();
    results
        .scenarios()
        .iter()
        .map(|one| one.mean(name))
        .collect()
}

#[test]
fn ranges_include_their_end_and_land_on_their_decimals() {
    assert_eq!(
        values(&echo().sweep("gap", "0.1..=0.7:0.2"), "gap"),
        [0.1, 0.3, 0.5, 0.7]
    );
    assert_eq!(
        values(&echo().sweep("tellers", "2..=9:3"), "tellers"),
        [2.0, 5.0, 8.0]
    );
}

#[test]
fn sweeps_make_a_grid_for_each_named_scenario() {
    let grid = echo().sweep("tellers", "1..=2").sweep("gap", "3, 0.5");
    let points = [
        "tellers=1, gap=3",
        "tellers=1, gap=0.5",
        "tellers=2, gap=3",
        "tellers=2, gap=0.5",
    ];
    assert_eq!(names(&grid), points);

    assert_eq!(
        grid.run().unwrap().scenarios()[1].parameter("gap"),
        Some(0.5)
    );

    let crossed = echo().sweep("gap", "2, 3").scenario("big", "tellers=9");
    assert_eq!(values(&crossed, "tellers"), [1.0, 1.0, 9.0, 9.0]);
    assert_eq!(
        names(&crossed.baseline("big, gap=2")),
        [
            "big, gap=2",
            "baseline, gap=2",
            "baseline, gap=3",
            "big, gap=3"
        ]
    );
}

#[test]
fn a_latin_hypercube_has_one_point_in_each_stratum() {
    let cube = echo()
        .sweep("gap", "1..=21")
        .sweep("tellers", "1..=20")
        .latin(20);
    let strata = ["gap", "tellers"].map(|name| {
        let values = values(&cube, name).into_iter();
        values.map(f64::floor).collect::<Vec<_>>()
    });
    assert_ne!(strata[0], strata[1]);
    for mut strata in strata {
        strata.sort_by(f64::total_cmp);
        assert!(strata.into_iter().eq((1..=20).map(f64::from)));
    }
    assert_ne!(values(&cube, "gap"), values(&cube.seed(1), "gap"));
}

#[test]
fn sampled_points_have_their_own_seeds_and_share_them_with_their_named_scenarios() {
    let seeds = Experiment::new(|_: &Branch, run: &Run| {
        run.metric("seed", run.seed() >> 11);
        modelly::Result::<()>::Ok(())
    });
    let cube = seeds.sweep("gap", "1..=2").latin(50).replications(1);
    let seeds = values(&cube.scenario("big", "tellers=9"), "seed");
    assert_eq!(seeds[..50], seeds[50..]);
    let distinct: BTreeSet<_> = seeds.iter().map(|seed| seed.to_bits()).collect();
    assert_eq!(distinct.len(), 50);
}

#[test]
fn the_replay_command_of_a_sampled_point_repeats_its_run() {
    let sandbox = Sandbox::new();
    let cube = "--seed 3 --sweep gap=0.5..=2 --latin 4 --replications 2";
    sandbox.run(&format!("{cube} --out all")).ok();
    let failing = sandbox.run(&format!("{cube} --set errs=2 --out failing"));
    failing.fails(1, "4 of 8 runs failed");
    let failure = &sandbox.rows("failing/failures.csv")[2];
    let (_, arguments) = failure["replay"].split_once(' ').unwrap();
    sandbox
        .run(&format!("{arguments} --set errs=0 --out one"))
        .ok();
    let mut all = sandbox.rows("all/runs.csv");
    all.retain(|row| row["scenario"] == "point 3" && row["replication"] == "2");
    assert_eq!(
        column(&all, "stay"),
        column(&sandbox.rows("one/runs.csv"), "stay")
    );
}

#[test]
fn a_bad_or_huge_sweep_is_refused() {
    let big = "at most 10000 scenarios";
    for (experiment, message) in [
        (echo().sweep("errs", "0..=9000000000000000000"), big),
        (echo().sweep("gap", "1..=2:1e-300"), big),
        (
            echo().sweep("errs", "1..=101").sweep("panics", "1..=100"),
            big,
        ),
        (echo().sweep("gap", "1..=2").latin(usize::MAX), big),
        (
            echo().sweep("gap", "1..=1e30:1").latin(5),
            "over 2^64 steps",
        ),
        (echo().sweep("errs", "1..=1000000000000"), big),
        (
            echo().set("label", "x".repeat(65 << 10)),
            "`label` is over the limit of 64 KiB",
        ),
        (
            echo().scenario(&"x".repeat(65 << 10), "gap=2"),
            "scenario is over the limit of 64 KiB",
        ),
        (echo().sweep("errs", "500, 1,000"), "commas separate"),
        (echo().latin(5), "one sweep"),
        (echo().sweep("gap", "1..=2"), "needs a step"),
        (echo().sweep("tellers", "1..4"), "must include its end"),
        (echo().sweep("tellers", "4..=1"), "runs backwards"),
        (echo().sweep("tellers", "1..=4:0"), "positive whole step"),
        (
            echo().sweep("tellers", "2, 2"),
            "`tellers=2` is given twice",
        ),
        (
            echo().sweep("gap", "1").scenario("a", "gap=2"),
            "also swept",
        ),
        (
            echo().sweep("tellers", "1, 2").baseline("teller=2"),
            "did you mean `tellers=2`?",
        ),
    ] {
        let refusal = refusal(&experiment);
        assert!(refusal.contains(message), "{refusal}");
    }
}

#[test]
fn a_parameter_and_a_metric_of_one_name_get_a_column_each() {
    let sandbox = Sandbox::new();
    echo()
        .sweep("gap", "2, 3")
        .out(sandbox.path("out"))
        .run()
        .unwrap();
    let runs = sandbox.read("out/runs.csv");
    assert!(
        runs.starts_with("scenario,replication,parameter_gap,tellers,gap,failure\n"),
        "{runs}"
    );
}

#[test]
fn differences_are_paired_by_replication_and_skip_a_pair_with_a_failure() {
    let sandbox = Sandbox::new();
    let experiment = Experiment::new(day).scenario("two", "tellers=2,errs=4");
    experiment.out(sandbox.path("out")).run().unwrap_err();
    let mut runs = sandbox.rows("out/runs.csv");
    runs.retain(|run| run["replication"] != "4");
    let stays = numbers(&runs, "stay");
    let mean = stays.chunks(2).map(|pair| pair[1] - pair[0]).sum::<f64>() / 9.0;

    let mut summary = sandbox.rows("out/summary.csv");
    summary.retain(|row| row["scenario"] == "two" && row["metric"] == "stay");
    assert!((numbers(&summary, "diff")[0] - mean).abs() < 1e-12);
    assert_eq!(column(&summary, "diff_n"), ["9"]);
}

#[test]
fn a_scenario_is_written_as_on_the_command_line() {
    let mixed = echo().scenario("busy", "tellers=3, gap=0.25");
    assert_eq!(values(&mixed, "tellers"), [1.0, 3.0]);
    assert_eq!(values(&mixed, "gap"), [1.0, 0.25]);
    assert_eq!(
        refusal(&echo().scenario("busy", "tellers=3, gap")),
        "in the scenario `busy`, `gap` needs `=` and a value"
    );
}

#[test]
fn a_scenario_that_blocks_a_sweep_can_be_left_out() {
    let blocked = || {
        let named = echo()
            .scenario("big", "tellers=9")
            .scenario("slow", "gap=5");
        named.sweep("tellers", "1, 2")
    };
    assert!(refusal(&blocked()).ends_with("name the others with `--only`"));
    assert_eq!(
        names(&blocked().only("slow")),
        ["slow, tellers=1", "slow, tellers=2"]
    );
    assert_eq!(names(&blocked().only("slow").only("baseline")).len(), 4);
    assert!(refusal(&blocked().only("slew")).ends_with("did you mean `slow`?"));

    let sandbox = Sandbox::new();
    let design = "--scenario big:tellers=9 --replications 2";
    (sandbox.run(&format!(
        "{design} --sweep tellers=1,2 --only baseline --out out"
    )))
    .ok();
    let runs = sandbox.rows("out/runs.csv");
    assert_eq!(numbers(&runs, "tellers"), [1.0, 2.0, 1.0, 2.0]);
    sandbox.run(&format!("{design} --trace --only big")).ok();
}

#[test]
fn the_name_of_a_scenario_may_begin_with_a_hyphen() {
    let design = "--scenario '-10%:gap=0.9' --only -10% --only baseline --baseline -10%";
    assert!(Sandbox::new().run(design).ok().out.contains("against -10%"));
}
