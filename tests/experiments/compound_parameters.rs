//! Parameters that are distributions or lists.

use std::fs;

use modelly::Delay;
use modelly::experiment::Results;
use modelly::prelude::*;

use crate::harness::{Sandbox, column, refusal};

#[parameters]
struct Wards {
    #[parameter(default = lognormal(36.0, 24.0))]
    stay: Distribution,
    #[parameter(default = constant(1.0).into())]
    triage: Mixture,
    #[parameter(default = [3, 5], range = 1..=20)]
    beds: Vec<u32>,
    #[parameter(default = ["east"])]
    names: Vec<String>,
}

fn wards() -> Experiment<'static, Wards> {
    let model = |wards: &Wards, run: &Run| {
        run.metric("mean stay", wards.stay.mean().unwrap());
        run.metric("triage", wards.triage.mean().unwrap());
        run.metric("beds", wards.beds.iter().sum::<u32>());
        run.metric("letters", wards.names.concat().len());
        modelly::Result::<()>::Ok(())
    };
    Experiment::new(model).replications(1)
}

fn means(results: &Results, metric: &str) -> Vec<f64> {
    (results.scenarios().iter().map(|one| one.mean(metric))).collect()
}

#[test]
fn they_are_set_and_swept_with_their_commas() {
    let experiment = wards()
        .sweep("stay", "gamma(2, 3), 4, uniform(1,2)")
        .scenario(
            "big",
            r#"beds=[9, 9, 1], triage=mixture((1, 1), (5, 1)), names=["a, b", c]"#,
        );
    let results = experiment.run().unwrap();
    assert_eq!(means(&results, "mean stay"), [6.0, 4.0, 1.5, 6.0, 4.0, 1.5]);
    for (metric, expected) in [
        ("beds", [8.0, 19.0]),
        ("triage", [1.0, 3.0]),
        ("letters", [4.0, 5.0]),
    ] {
        assert_eq!(means(&results, metric)[2..4], expected);
    }
}

#[test]
fn a_file_gives_them_and_the_folder_has_their_printed_spelling() {
    let sandbox = Sandbox::new();
    let file = "beds = [1, 2]\n[sweep]\nstay = [\"Gamma(2,3)\", 4]\n";
    fs::write(sandbox.path("file.toml"), file).unwrap();
    let experiment = wards().parameters(sandbox.path("file.toml"));
    let results = experiment.out(sandbox.path("out")).run().unwrap();
    assert_eq!(means(&results, "beds"), [3.0, 3.0]);
    let runs = sandbox.rows("out/runs.csv");
    assert_eq!(
        column(&runs, "scenario"),
        ["stay=gamma(shape=2, scale=3)", "stay=4"]
    );
}

#[test]
fn a_bad_one_is_refused_before_any_run() {
    for (name, value, words) in [
        ("stay", "normal(5, -1)", "`sd` of `normal` is -1"),
        ("beds", "[3, 21]", "item 2 of `beds` cannot be `21`"),
        ("beds", "3, 5", "square brackets"),
        ("beds", "[1,000]", "write `1,000` as `1000`"),
        ("beds", "[3,, 5]", "an item is missing"),
    ] {
        let message = refusal(&wards().set(name, value));
        assert!(message.contains(words), "{message}");
    }
}
