//! Counters, tallies and time-weighted values in a model.

use std::collections::BTreeMap;

use modelly::Summary;
use modelly::prelude::*;

#[model]
#[derive(Default)]
struct Clinic {
    arrivals: Counter,
    waits: Tally,
    beds: TimeWeighted,
    by_grade: [Tally; 2],
    by_name: BTreeMap<&'static str, Counter>,
    wards: Vec<Ward>,
    annex: Option<Ward>,
}

#[derive(Part, Clone, Copy, Default)]
struct Ward {
    size: u32,
    beds: TimeWeighted,
    admissions: Counter,
}

fn clinic() -> Simulation<Clinic> {
    Simulation::new(Clinic::default(), 1)
}

/// Sets the value at each time, and runs on to `end`.
fn follow(sim: &mut Simulation<Clinic>, value: TimeWeighted, steps: &[(f64, f64)], end: f64) {
    for &(time, level) in steps {
        sim.schedule_fn(at(time), move |clinic| value.set(clinic, level));
    }
    sim.run_until(end).unwrap();
}

fn means(periods: &[(f64, Summary)]) -> Vec<(f64, f64)> {
    periods
        .iter()
        .map(|(start, period)| (*start, period.mean()))
        .collect()
}

#[test]
fn a_counter_adds_up_small_and_large_counts() {
    let mut sim = clinic();
    let arrivals = sim.model().arrivals;
    assert_eq!(arrivals.count(&sim), 0);
    for count in [1, 0, u32::MAX, 5_000, u32::MAX] {
        arrivals.add(&mut sim, count);
    }
    assert_eq!(arrivals.count(&sim), 5_001 + 2 * u64::from(u32::MAX));
}

#[test]
fn a_time_weighted_value_weighs_each_level_by_its_time_up_to_now() {
    let mut sim = clinic();
    let beds = sim.model().beds;
    follow(&mut sim, beds, &[(2.0, 99.0), (2.0, 4.0), (6.0, 2.0)], 8.0);
    let summary = beds.summary(&sim);
    assert_eq!(
        (summary.weight(), summary.total(), summary.mean()),
        (8.0, 20.0, 2.5)
    );
    assert_eq!((summary.variance(), summary.share_at(4)), (2.75, 0.5));
    assert_eq!(
        (summary.min(), summary.max()),
        (0.0, 4.0),
        "99 held for no time"
    );
    beds.add(&mut sim, -1.0);
    assert_eq!(beds.value(&sim), 1.0);
}

#[test]
fn a_time_weighted_value_counts_from_when_it_joins() {
    let mut sim = Simulation::starting_at(-4.0, Clinic::default(), 1);
    sim.run_until(1.0).unwrap();
    let late = sim.add("late", TimeWeighted::new(3.0));
    sim.run_until(3.0).unwrap();
    assert_eq!(sim.model().beds.summary(&sim).weight(), 7.0);
    assert_eq!(
        (late.summary(&sim).weight(), late.summary(&sim).mean()),
        (2.0, 3.0)
    );
}

#[test]
fn each_member_of_a_group_has_its_own_state() {
    let ward = Ward {
        size: 9,
        beds: TimeWeighted::new(1.0),
        ..Ward::default()
    };
    let model = Clinic {
        by_name: [("a", Counter::new()), ("b", Counter::new())].into(),
        wards: vec![ward; 2],
        annex: Some(ward),
        ..Clinic::default()
    };
    let mut sim = Simulation::new(model, 1);
    let model = sim.model();
    let (grades, names) = (model.by_grade, [model.by_name["a"], model.by_name["b"]]);
    let wards = [model.wards[0], model.wards[1], model.annex.unwrap()];
    grades[1].record(&mut sim, 5.0);
    names[0].add(&mut sim, 2);
    wards[1].admissions.add(&mut sim, 3);
    wards[2].beds.add(&mut sim, 1.0);

    assert_eq!(grades.map(|grade| grade.summary(&sim).total()), [0.0, 5.0]);
    assert_eq!(names.map(|name| name.count(&sim)), [2, 0]);
    assert_eq!(
        wards.map(|ward| (
            ward.size,
            ward.admissions.count(&sim),
            ward.beds.value(&sim)
        )),
        [(9, 0, 1.0), (9, 3, 1.0), (9, 0, 2.0)]
    );
}

#[test]
fn periods_hold_their_start_and_not_their_end() {
    let mut sim = Simulation::starting_at(-1.0, Clinic::default(), 1);
    let counter = sim.add("counter", Counter::new().by_period(10.0));
    for time in [-1.0, 0.0, 9.5, 10.0, 35.0] {
        sim.schedule_fn(at(time), move |clinic| counter.add(clinic, 1));
    }
    sim.run().unwrap();
    assert_eq!(
        counter.periods(&sim),
        [(-10.0, 1), (0.0, 2), (10.0, 1), (30.0, 1)]
    );
    assert_eq!(counter.count(&sim), 5);
}

#[test]
fn periods_can_count_from_another_time() {
    let mut sim = clinic();
    let tests = sim.add("tests", Counter::new().by_period(24.0).periods_from(8.0));
    let beds = sim.add(
        "beds",
        TimeWeighted::new(0).periods_from(3.0).by_period(4.0),
    );
    for time in [1.0, 8.0, 31.0, 32.0] {
        sim.schedule_fn(at(time), move |clinic| tests.add(clinic, 1));
    }
    follow(&mut sim, beds, &[(5.0, 4.0)], 10.0);
    assert_eq!(
        means(&beds.periods(&sim)),
        [(-1.0, 0.0), (3.0, 2.0), (7.0, 4.0)]
    );
    sim.run().unwrap();
    assert_eq!(tests.periods(&sim), [(-16.0, 1), (8.0, 2), (32.0, 1)]);
}

#[test]
fn periods_from_the_start_of_a_schedule_each_get_their_own_tick() {
    for (origin, length) in [(1.0 / 3.0, 1.0), (100.7, 0.1), (0.3, 1.0 / 48.0)] {
        let mut sim = clinic();
        let ticks = sim.add(
            "ticks",
            Counter::new().by_period(length).periods_from(origin),
        );
        sim.schedule_fn(every(length).start(origin).count(300), move |clinic| {
            ticks.add(clinic, 1);
        });
        sim.run().unwrap();
        assert_eq!(ticks.periods(&sim).len(), 300);
    }
}

#[test]
fn decimal_periods_each_get_their_own_tick() {
    for length in [0.1, 0.7, 1.0 / 48.0] {
        let mut sim = clinic();
        let ticks = sim.add("ticks", Counter::new().by_period(length));
        let level = sim.add("level", TimeWeighted::new(0.0).by_period(length));
        sim.schedule_fn(every(length).count(300), move |clinic| {
            ticks.add(clinic, 1);
            level.add(clinic, 1.0);
        });
        sim.run().unwrap();
        let counts: Vec<_> = ticks
            .periods(&sim)
            .iter()
            .map(|&(_, count)| count)
            .collect();
        assert_eq!(counts, [1; 300]);
        let levels = level.periods(&sim);
        let extremes = levels
            .iter()
            .map(|(_, period)| (period.min(), period.max()));
        assert!(extremes.eq((0..300).map(f64::from).map(|level| (level, level))));
    }
}

#[test]
fn a_cycle_folds_periods_together_and_record_at_picks_the_period() {
    let mut sim = clinic();
    let waits = sim.add("waits", Tally::new().by_period_of_cycle(12.0, 2));
    for (time, wait) in [(1.0, 2.0), (25.0, 4.0), (13.0, 10.0), (-1.0, 20.0)] {
        waits.record_at(&mut sim, time, wait);
    }
    assert_eq!(means(&waits.periods(&sim)), [(0.0, 3.0), (12.0, 15.0)]);
}

#[test]
fn a_level_is_shared_among_the_periods_that_it_spans() {
    let mut sim = clinic();
    let beds = sim.add("beds", TimeWeighted::new(0.0).by_period(4.0));
    follow(&mut sim, beds, &[(3.0, 4.0), (9.0, 2.0)], 10.0);
    assert_eq!(
        means(&beds.periods(&sim)),
        [(0.0, 1.0), (4.0, 4.0), (8.0, 3.0)]
    );
}

#[test]
fn warm_up_forgets_everything_up_to_its_end_and_keeps_levels() {
    let mut sim = clinic();
    let Clinic { waits, beds, .. } = *sim.model();
    let added = sim.add("added", Counter::new().by_period(2.0));
    sim.schedule_fn(every(1.0), move |clinic| {
        added.add(clinic, 1);
        waits.record(clinic, clinic.now());
        beds.add(clinic, 1.0);
    });
    sim.warm_up(3.0).unwrap();
    assert_eq!((added.count(&sim), beds.value(&sim)), (0, 3.0));
    sim.run_until(5.0).unwrap();
    assert_eq!(added.periods(&sim), [(4.0, 2)]);
    assert_eq!(
        (waits.summary(&sim).mean(), beds.summary(&sim).mean()),
        (4.5, 3.5)
    );
}

#[test]
fn a_value_that_is_not_finite_is_an_error_and_is_left_out() {
    let mut sim = clinic();
    let Clinic { waits, beds, .. } = *sim.model();
    waits.record(&mut sim, f64::NAN);
    let error = sim.run().unwrap_err();
    assert_eq!(
        error.kind().to_string(),
        "the observation is NaN, but must be finite"
    );
    assert_eq!(error.location().file(), file!());
    beds.set(&mut sim, f64::INFINITY);
    assert_eq!(
        sim.run().unwrap_err().kind().to_string(),
        "the value is inf, but must be finite"
    );
    assert_eq!((waits.summary(&sim).weight(), beds.value(&sim)), (0.0, 0.0));
}

#[test]
fn a_bad_setting_is_an_error_of_the_first_run() {
    let complaint = |beds| {
        let mut sim = Simulation::new(
            Clinic {
                beds,
                ..Clinic::default()
            },
            1,
        );
        sim.run().unwrap_err().kind().to_string()
    };
    assert_eq!(
        complaint(TimeWeighted::new(f64::NAN)),
        "`initial` of `TimeWeighted` is NaN, but must be finite"
    );
    assert_eq!(
        complaint(TimeWeighted::new(0.0).by_period(0.0)),
        "`length` of `by_period` is 0, but must be positive and finite"
    );
    assert_eq!(
        complaint(TimeWeighted::new(0.0).by_period_of_cycle(1.0, 0)),
        "`cycle` of `by_period` is 0, but must be positive and finite"
    );
}

#[test]
#[should_panic = "at most a million periods"]
fn too_many_periods_are_refused() {
    let mut sim = clinic();
    let beds = sim.add("beds", TimeWeighted::new(0.0).by_period(1e-9));
    sim.run_until(1.0).unwrap();
    beds.periods(&sim);
}

#[test]
#[should_panic = "this `Counter` is not part of the simulation"]
fn a_handle_that_never_joined_says_so() {
    Counter::new().add(&mut clinic(), 1);
}

#[test]
fn statistics_take_any_type_of_number() {
    let mut sim = clinic();
    let Clinic { waits, beds, .. } = *sim.model();
    let seen = sim.add("seen", Counter::new());
    waits.record(&mut sim, 3_usize);
    beds.set(&mut sim, 5_u64);
    beds.add(&mut sim, -1);
    seen.add(&mut sim, 2_usize);
    for bad in [-1.0, 0.5, f64::NAN, f64::INFINITY] {
        seen.add(&mut sim, bad);
        let complaint = sim.run().unwrap_err().kind().to_string();
        assert!(complaint.ends_with("must be whole and not negative"));
    }
    let read = (
        waits.summary(&sim).mean(),
        beds.value(&sim),
        seen.count(&sim),
    );
    assert_eq!(read, (3.0, 4.0, 2));
}
