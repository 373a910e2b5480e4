use modelly::Ending;
use modelly::prelude::*;

#[model]
#[derive(Default)]
struct Lab {
    readings: Tally,
}

fn summary_of(values: impl IntoIterator<Item = f64>) -> Summary {
    let mut sim = Simulation::new(Lab::default(), 1);
    let readings = sim.model().readings;
    for value in values {
        readings.record(&mut sim, value);
    }
    readings.summary(&sim)
}

#[test]
fn shares_and_histograms_of_few_different_values_are_exact() {
    let tenths = || (1..=10).map(|tenths| f64::from(tenths) / 10.0);
    for rounds in [1, 1_000] {
        let summary = summary_of((0..rounds).flat_map(|_| tenths()));
        assert!(tenths().all(|limit| summary.share_at_most(limit) == limit));
        assert_eq!(
            summary.histogram(tenths().step_by(3)),
            [4, 3, 3].map(|count| f64::from(count * rounds))
        );
    }
}

#[test]
fn so_are_quantiles_far_from_zero() {
    let summary = summary_of((1..=1_000).map(|tenths| 1e5 + f64::from(tenths) / 10.0));
    assert_eq!(
        [0.1, 0.5].map(|share| summary.quantile(share)),
        [100_010.0, 100_050.0]
    );
}

#[test]
fn a_warm_up_that_is_stopped_still_ends_at_its_time() {
    for is_stepped in [false, true] {
        let mut sim = Simulation::new(Lab::default(), 1);
        let readings = sim.model().readings;
        sim.schedule_fn(every(1.0).end(200.0), move |lab| readings.record(lab, 1));
        sim.schedule_fn(at(10.5), |lab| lab.stop());
        assert_eq!(sim.warm_up(100.0).unwrap().ending, Ending::Stopped);
        assert_eq!(readings.summary(&sim).weight(), 10.0);
        while is_stepped && sim.step().unwrap() {}
        sim.run().unwrap();
        assert_eq!(readings.summary(&sim).weight(), 100.0);
    }
}
