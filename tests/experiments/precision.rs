//! When a precision is met by metrics that are rare, constant or missing.

use modelly::experiment::Error;
use modelly::prelude::*;

use crate::harness::experiment;

#[model]
struct Empty;

fn rare(run: &Run) -> f64 {
    f64::from(Simulation::new(Empty, run.seed()).chance(0.02))
}

#[test]
fn the_interval_of_a_rare_event_covers_its_chance() {
    const EXPERIMENTS: u32 = 200;
    // Thirty runs without the event have a chance of 55%, whichever value stands for it.
    for (usual, unusual) in [(0.0, 1.0), (5.0, 4.0)] {
        let covers = |&seed: &u32| {
            let model = experiment(|run| run.metric("x", usual + (unusual - usual) * rare(run)));
            let results = model.precision("x=0.01").seed(seed.into()).threads(1).run();
            let estimate = results.unwrap().baseline().metric("x").unwrap();
            assert!(estimate.half_width > 0.0);
            (estimate.low()..=estimate.high()).contains(&(usual + (unusual - usual) * 0.02))
        };
        let share = (0..EXPERIMENTS).filter(covers).count() as f64 / f64::from(EXPERIMENTS);
        // Four standard errors.
        let limit = 4.0 * (0.95 * 0.05 / f64::from(EXPERIMENTS)).sqrt();
        assert!((share - 0.95).abs() < limit, "{share}");
    }
}

#[test]
fn a_constant_metric_is_accepted_after_three_thousand_replications() {
    for value in [0, 5] {
        let constant = || experiment(move |run| run.metric("x", value)).precision("5%");
        let results = constant().run().unwrap();
        assert_eq!(results.replications(), 3_000);
        assert!(results.to_string().contains("a chance of at most 0.100%"));
        let early = constant().replications(2_999).run().unwrap_err();
        assert!(
            early.to_string().contains("allow 3000 replications"),
            "{early}"
        );
    }
}

#[test]
fn a_metric_that_never_has_a_value_ends_the_wait_for_it() {
    let model = |run: &Run| {
        run.metric("x", 100 + run.seed() % 16);
        run.metric("none", f64::NAN);
    };
    let replications = |target| {
        experiment(model)
            .precision(target)
            .run()
            .unwrap()
            .replications()
    };
    assert_eq!([replications("x=5%"), replications("5%")], [30, 3_000]);
    let named = experiment(model).precision("none=5%").run().unwrap_err();
    assert!(matches!(named, Error::Imprecise(_)));
    let expected = "in 3000 replications: `none` in baseline was NaN in every run";
    assert!(named.to_string().ends_with(expected), "{named}");
}

#[test]
fn a_metric_that_seldom_has_a_value_is_waited_for() {
    let seldom = experiment(|run| {
        let (number, has_value) = (run.replication(), run.replication().is_multiple_of(200));
        run.metric(
            "x",
            if has_value {
                1e6 + number as f64
            } else {
                f64::NAN
            },
        );
    });
    assert_eq!(seldom.precision("5%").run().unwrap().replications(), 6_000);
}
