//! Levels cross their limits at the exact time, and only when they really cross.

use modelly::ErrorKind;
use modelly::prelude::*;

const CLOCKS: [f64; 5] = [0.0, 0.1, -1_000.3, 86_400.7, 1e9 + 0.1];
const DECIMALS: [f64; 7] = [0.1, 0.3, 0.7, 1.1, 2.3, 13.9, 1e3 / 3.0];

#[model(events(Above, Below))]
struct Gauge {
    #[watch]
    level: Level,
    #[watch]
    other: Level,
    #[watch]
    reading: Reading,
    #[watch]
    limit: f64,
    /// What becomes of the level when it goes above the limit.
    react: fn(&mut Level, f64),
    log: Vec<(Side, f64)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Reading {
    Value,
    Speed,
    Lead,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Side {
    Over,
    Under,
}

use Side::{Over, Under};

fn tested(gauge: &View<Gauge>) -> Level {
    match gauge.reading() {
        Reading::Value => gauge.level(),
        Reading::Speed => gauge.level().rate(),
        Reading::Lead => gauge.level() - gauge.other(),
    }
}

conditional_event! {
    Above for Gauge {
        when: |gauge| gauge.is_above(tested(gauge), gauge.limit()),
        repeat: on_rise,
        then: |gauge| {
            let now = gauge.now();
            gauge.log.push((Over, now));
            (gauge.react)(&mut gauge.level, now);
        },
    }
    Below for Gauge {
        when: |gauge| gauge.is_below(tested(gauge), gauge.limit()),
        repeat: on_rise,
        then: |gauge| {
            let now = gauge.now();
            gauge.log.push((Under, now));
        },
    }
}

fn moving(now: f64, [value, rate, acceleration]: [f64; 3]) -> Level {
    let mut level = Level::new(value);
    level.set_rate(now, rate);
    level.set_acceleration(now, acceleration);
    level
}

fn gauge(start: f64, course: [f64; 3], limit: f64) -> Simulation<Gauge> {
    let gauge = Gauge {
        level: moving(start, course),
        other: Level::new(0.0),
        reading: Reading::Value,
        limit,
        react: |_, _| {},
        log: Vec::new(),
    };
    Simulation::starting_at(start, gauge, 1)
}

fn run(sim: &mut Simulation<Gauge>) -> Vec<(Side, f64)> {
    sim.run().unwrap();
    sim.model().log.clone()
}

fn sides(sim: &mut Simulation<Gauge>) -> Vec<Side> {
    run(sim).iter().map(|entry| entry.0).collect()
}

fn rests_on_the_limit(sim: &mut Simulation<Gauge>) -> bool {
    // Attached afresh, an event fires if its condition holds.
    let mut gauge = sim.model_mut();
    gauge.detach(Above);
    gauge.detach(Below);
    gauge.attach(Above);
    gauge.attach(Below);
    sim.run().unwrap().events == 0
}

/// Every clock with every pair of decimals.
fn awkward_cases() -> impl Iterator<Item = (f64, f64, f64)> {
    let pairs = DECIMALS.into_iter().flat_map(|a| DECIMALS.map(|b| (a, b)));
    pairs.flat_map(|(a, b)| CLOCKS.map(|clock| (clock, a, b)))
}

#[test]
fn a_level_is_read_at_any_time() {
    let mut level = moving(1.0, [10.0, 2.0, -1.0]);
    assert_eq!((level.at(3.0), level.rate().at(3.0)), (12.0, 0.0));
    level.add(3.0, 5.0);
    assert_eq!(level.at(5.0), 15.0);
    level.set(5.0, 0.0);
    assert_eq!(level.at(7.0), -6.0);
    level.set_rate(7.0, 1.0);
    assert_eq!(level.at(9.0), -4.0);
}

#[test]
fn rising_and_falling_levels_cross_at_the_exact_time() {
    assert_eq!(
        run(&mut gauge(1.0, [0.0, 2.0, 0.0], 7.0)),
        [(Under, 1.0), (Over, 4.5)]
    );
    assert_eq!(
        run(&mut gauge(1.0, [9.0, -4.0, 0.0], 7.0)),
        [(Over, 1.0), (Under, 1.5)]
    );
    assert_eq!(run(&mut gauge(1.0, [9.0, 4.0, 0.0], 7.0)), [(Over, 1.0)]);
}

#[test]
fn an_accelerating_level_crosses_twice() {
    let thrown = run(&mut gauge(0.0, [0.0, 20.0, -10.0], 15.0));
    assert_eq!(thrown, [(Under, 0.0), (Over, 1.0), (Under, 3.0)]);
}

#[test]
fn the_crossing_moves_with_the_rate_the_value_and_the_limit() {
    let crossing = |change: fn(&mut Live<Gauge>)| {
        let mut sim = gauge(0.0, [0.0, 1.0, 0.0], 10.0);
        sim.schedule_fn(at(4.0), change);
        run(&mut sim).get(1).map(|entry| entry.1)
    };
    assert_eq!(crossing(|gauge| gauge.level.set_rate(4.0, 3.0)), Some(6.0));
    assert_eq!(
        crossing(|gauge| gauge.set_rate_of(|gauge| &mut gauge.level, 2.0)),
        Some(7.0)
    );
    assert_eq!(crossing(|gauge| gauge.level.set_rate(4.0, 0.0)), None);
    assert_eq!(
        crossing(|gauge| gauge.level.set_acceleration(4.0, 2.0)),
        Some(6.0)
    );
    assert_eq!(crossing(|gauge| gauge.level.add(4.0, -1.0)), Some(11.0));
    assert_eq!(crossing(|gauge| gauge.level.set(4.0, 12.0)), Some(4.0));
    assert_eq!(crossing(|gauge| gauge.limit = 20.0), Some(20.0));
    assert_eq!(crossing(|gauge| gauge.limit = 1.0), Some(4.0));
    assert_eq!(crossing(|gauge| gauge.limit = f64::INFINITY), None);
}

#[test]
fn a_level_that_starts_on_the_limit_is_on_the_side_that_it_heads_for() {
    assert_eq!(run(&mut gauge(2.0, [0.3, 0.0, 0.0], 0.1 + 0.2)), []);
    assert_eq!(run(&mut gauge(2.0, [0.3, -1.0, 0.0], 0.3)), [(Under, 2.0)]);
    assert_eq!(run(&mut gauge(2.0, [0.3, 0.0, 1.0], 0.3)), [(Over, 2.0)]);
}

#[test]
fn touching_the_limit_is_not_crossing_it() {
    for (clock, speed, braking) in awkward_cases() {
        let (course, peak) = (
            [0.7, speed, -braking],
            0.7 + speed * speed / (2.0 * braking),
        );
        let case = (clock, speed, braking);
        assert_eq!(sides(&mut gauge(clock, course, peak)), [Under], "{case:?}");

        let mut described_anew = gauge(clock, course, peak);
        described_anew.schedule_fn(after(speed / braking / 3.0), |gauge| {
            let now = gauge.now();
            gauge.level.add(now, 0.0);
        });
        assert_eq!(sides(&mut described_anew), [Under], "{case:?}");

        let just_short = 0.7 + (peak - 0.7) * 0.9;
        assert_eq!(
            sides(&mut gauge(clock.min(1e5), course, just_short)),
            [Under, Over, Under],
            "{case:?}"
        );
    }
}

#[test]
fn braking_to_a_halt_on_the_limit_after_speeding_up_only_touches_it() {
    for (clock, acceleration, braking) in awkward_cases() {
        let stop = 7.3 * 7.3 * (0.5 / acceleration + 0.5 / braking);
        let mut sim = gauge(clock, [0.0, 0.0, acceleration], stop);
        sim.schedule_fn(after(7.3 / acceleration), move |gauge| {
            let now = gauge.now();
            gauge.level.set_acceleration(now, -braking);
        });
        assert_eq!(sides(&mut sim), [Under], "{clock} {acceleration} {braking}");
    }
}

#[test]
fn a_level_that_stops_as_it_crosses_rests_on_the_limit() {
    for (clock, rate, limit) in awkward_cases() {
        for acceleration in [0.0, 0.3] {
            let mut sim = gauge(clock, [-0.2, rate, acceleration], limit);
            sim.model_mut().react = |level, now| level.set_rate(now, 0.0);
            assert_eq!(sides(&mut sim), [Under, Over], "{clock} {rate} {limit}");
            assert!(rests_on_the_limit(&mut sim), "{clock} {rate} {limit}");
        }
    }
}

#[test]
fn a_level_that_reverses_as_it_crosses_is_back_in_the_same_instant() {
    for (clock, rate, limit) in awkward_cases() {
        for reading in [Reading::Value, Reading::Lead] {
            let mut sim = gauge(clock, [-0.2, rate, 0.0], limit);
            sim.model_mut().reading = reading;
            sim.model_mut().react = |level, now| level.set_rate(now, -0.001);
            let log = run(&mut sim);
            let turn = log[1].1;
            assert_eq!(
                log,
                [(Under, clock), (Over, turn), (Under, turn)],
                "{rate} {limit}"
            );
        }
    }
}

#[test]
fn a_level_reversed_by_an_earlier_event_of_the_same_instant_never_fires() {
    let mut sim = gauge(0.0, [0.0, 2.0, 0.0], 6.0);
    sim.schedule_fn(at(3.0), |gauge| gauge.level.set_rate(3.0, -1.0));
    assert!(!sides(&mut sim).contains(&Over));
}

#[test]
fn a_speed_that_levels_off_as_it_crosses_rests_on_the_limit() {
    for (clock, acceleration, limit) in awkward_cases() {
        let mut sim = gauge(clock, [0.0, 0.0, acceleration], limit);
        sim.model_mut().reading = Reading::Speed;
        sim.model_mut().react = |level, now| level.set_acceleration(now, 0.0);
        assert_eq!(
            sides(&mut sim),
            [Under, Over],
            "{clock} {acceleration} {limit}"
        );
        assert!(
            rests_on_the_limit(&mut sim),
            "{clock} {acceleration} {limit}"
        );
    }
}

#[test]
fn a_difference_crosses_when_one_level_overtakes_the_other() {
    let mut sim = gauge(0.0, [0.0, 0.0, 2.0], 0.0);
    sim.model_mut().reading = Reading::Lead;
    sim.model_mut().other = moving(-1.0, [1.0, 2.0, 0.0]);
    assert_eq!(run(&mut sim), [(Under, 0.0), (Over, 3.0)]);
}

#[test]
fn a_level_that_has_matched_anothers_speed_never_drifts_across_it() {
    for (clock, acceleration, speed) in awkward_cases() {
        let mut sim = gauge(clock, [0.0, 0.0, acceleration], 0.0);
        sim.model_mut().reading = Reading::Lead;
        sim.model_mut().other = moving(clock, [5.0, speed, 0.0]);
        sim.schedule_fn(after(speed / acceleration), |gauge| {
            let now = gauge.now();
            gauge.level.set_acceleration(now, 0.0);
        });
        assert_eq!(sides(&mut sim), [Under], "{clock} {acceleration} {speed}");
    }
}

#[test]
fn a_nan_level_or_limit_is_an_error() {
    for (rate, limit) in [(f64::NAN, 1.0), (f64::INFINITY, 1.0), (1.0, f64::NAN)] {
        let error = gauge(0.0, [0.0, rate, 0.0], limit).run().unwrap_err();
        assert!(matches!(error.kind(), ErrorKind::BadValue { .. }));
    }
}
