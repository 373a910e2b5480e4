//! Rates that change with time.

use modelly::Ending;
use modelly::prelude::*;

use crate::statistics::{assert_poisson, by_hazard, follows};

#[model(agents(Plant), events(Arrive))]
struct Garden {
    #[watch]
    table: RateTable,
    #[watch]
    scale: f64,
    arrivals: Vec<f64>,
}

#[agent(events(Wilt, Bloom))]
#[derive(Default)]
struct Plant {
    wilted: Option<f64>,
    bloomed: Option<f64>,
}

conditional_event! {
    Arrive for Garden {
        rate: |garden| garden.scale() * garden.table(),
        repeat: true,
        then: |garden| {
            let now = garden.now();
            garden.arrivals.push(now);
        },
    }
    Wilt for Plant {
        rate: |plant| plant.model().table() * 0.5,
        then: |plant| plant.wilted = Some(plant.now()),
    }
    Bloom for Plant {
        shared_rate: |garden| garden.table(),
        then: |plant| plant.bloomed = Some(plant.now()),
    }
}

fn garden(start: f64, table: RateTable, scale: f64) -> Simulation<Garden> {
    Simulation::starting_at(
        start,
        Garden {
            table,
            scale,
            arrivals: Vec::new(),
        },
        1,
    )
}

/// Rates of 2, 0 and 5 for 0.1, 0.2 and 0.4.
fn cycle() -> RateTable {
    RateTable::new([(0.0, 2.0), (0.1, 0.0), (0.3, 5.0)]).repeating(0.7)
}

fn cycle_integral(time: f64) -> f64 {
    let phase = time.rem_euclid(0.7);
    2.2 * time.div_euclid(0.7) + 2.0 * phase.min(0.1) + 5.0 * (phase - 0.3).max(0.0)
}

#[test]
fn arrivals_follow_a_cycle_on_early_and_late_clocks() {
    for start in [0.0, 1e7 + 0.05] {
        let mut sim = garden(start, cycle(), 1.0);
        sim.run_for(7_000.0).unwrap();
        let arrivals = &sim.model().arrivals;
        assert_poisson(arrivals.len(), 22_000.0);
        assert!(
            arrivals
                .iter()
                .all(|time| !(0.1..0.3).contains(&(time % 0.7)))
        );
        let gaps = arrivals
            .windows(2)
            .map(|pair| cycle_integral(pair[1]) - cycle_integral(pair[0]));
        assert!(follows(&gaps.collect::<Vec<_>>(), by_hazard));
    }
}

#[test]
fn own_and_shared_hazards_follow_a_cycle_and_the_run_ends_with_their_hosts() {
    let mut sim = garden(0.0, cycle(), 0.0);
    for _ in 0..10_000 {
        sim.spawn(Plant::default());
    }
    assert_eq!(sim.run_until(1e3).unwrap().ending, Ending::Exhausted);
    let times = sim
        .agents::<Plant>()
        .map(|it| (it.wilted.unwrap(), it.bloomed.unwrap()));
    let (wilted, bloomed): (Vec<_>, Vec<_>) = times.unzip();
    assert!(follows(&wilted, |time| by_hazard(
        0.5 * cycle_integral(time)
    )));
    assert!(follows(&bloomed, |time| by_hazard(cycle_integral(time))));
}

#[test]
fn a_table_is_zero_before_its_first_row_and_one_that_ends_in_zero_ends_the_run() {
    let mut sim = garden(
        -5.0,
        RateTable::new([(2.0, 1_000.0), (3.0, 4_000.0), (5.0, 0.0)]),
        1.0,
    );
    assert_eq!(sim.run().unwrap().ending, Ending::Exhausted);
    assert_eq!(sim.now(), 5.0);
    let arrivals = &sim.model().arrivals;
    assert!(arrivals.iter().all(|time| (2.0..5.0).contains(time)));
    assert_poisson(arrivals.iter().filter(|&&time| time < 3.0).count(), 1_000.0);
    assert_poisson(
        arrivals.iter().filter(|&&time| time >= 3.0).count(),
        8_000.0,
    );
}

#[test]
fn the_last_rate_holds_for_ever() {
    let mut sim = garden(0.0, RateTable::stepped(1.0, [0.0, 3.0]), 1.0);
    assert_eq!(sim.run_until(1_001.0).unwrap().ending, Ending::TimeReached);
    assert_poisson(sim.model().arrivals.len(), 3_000.0);
}

#[test]
fn a_cycle_keeps_a_run_alive_unless_it_is_all_zero_or_scaled_by_zero() {
    let ending = |table, scale| garden(0.0, table, scale).run_until(10.15).unwrap().ending;
    assert_eq!(ending(cycle(), 1e-9), Ending::TimeReached);
    assert_eq!(ending(cycle(), 0.0), Ending::Exhausted);
    assert_eq!(
        ending(RateTable::stepped(1.0, [0.0, 0.0]).repeating(2.0), 1.0),
        Ending::Exhausted
    );
}

#[test]
fn a_table_can_be_replaced_in_mid_run() {
    let mut sim = garden(0.0, cycle(), 100.0);
    sim.schedule_fn(at(7.0), |garden| {
        garden.table = RateTable::new([(0.0, 0.0)]);
    });
    sim.run().unwrap();
    assert_eq!(sim.now(), 7.0);
    assert_poisson(sim.model().arrivals.len(), 2_200.0);
}

#[test]
fn a_bad_table_is_an_error_of_the_event_that_uses_it() {
    for table in [
        RateTable::new([]),
        RateTable::new([(0.0, -1.0)]),
        RateTable::new([(f64::NAN, 1.0)]),
        RateTable::new([(1.0, 1.0), (1.0, 2.0)]),
        RateTable::stepped(0.0, [1.0]),
        RateTable::stepped(1.0, [1.0, 2.0]).repeating(1.0),
    ] {
        assert!(table.at(0.0).is_err());
        assert_eq!(
            garden(0.0, table, 1.0).run_until(1.0).unwrap_err().action(),
            Some("Arrive")
        );
    }
}

#[test]
fn tables_are_equal_if_their_rows_and_periods_are() {
    let table = |rate, period| RateTable::new([(0.0, 1.0), (1.0, rate)]).repeating(period);
    assert_eq!(table(2.0, 3.0), table(2.0, 3.0));
    assert_ne!(table(2.0, 3.0), table(5.0, 3.0));
    assert_ne!(table(2.0, 3.0), table(2.0, 5.0));
}

#[test]
fn each_rate_of_a_stepped_table_holds_for_one_step() {
    let table = RateTable::stepped(60.0, [1.0, 2.0, 3.0]);
    let rates = [59.0, 60.0, 119.0, 120.0].map(|time| table.at(time).unwrap());
    assert_eq!(rates, [1.0, 2.0, 2.0, 3.0]);
}

#[test]
fn the_last_row_of_a_cycle_runs_on_into_the_first() {
    let table = RateTable::new([(103.0, 1.0), (107.0, 2.0)]).repeating(10.0);
    let rates = [102.0, 103.0, 112.0, 113.0, 116.0, 117.0].map(|time| table.at(time).unwrap());
    assert_eq!(rates, [2.0, 1.0, 2.0, 1.0, 1.0, 2.0]);
    let mut sim = garden(118.0, table, 1.0);
    assert_eq!(sim.upcoming().next().unwrap().time, 123.0);
}

#[test]
fn a_cycle_begins_exactly_at_each_multiple_of_a_decimal_period() {
    let table = cycle();
    for start in (1..1_000).map(|count| f64::from(count) * 0.7) {
        let rates = [start.next_down(), start].map(|time| table.at(time).unwrap());
        assert_eq!(rates, [5.0, 2.0], "at {start}");
    }
}

#[test]
fn a_shared_table_keeps_no_run_alive_once_its_last_host_has_fired() {
    let mut sim = garden(0.0, RateTable::new([(0.0, 1.0), (1e6, 2.0)]), 0.0);
    let mut plant = sim.spawn(Plant::default());
    plant.detach(Wilt);
    let id = plant.id();
    sim.run().unwrap();
    assert_eq!(sim.get(id).unwrap().bloomed, Some(sim.now()));
}

#[model(events(Drip, Pour))]
struct Gutter {
    #[watch]
    rain: RateTable,
    drips: usize,
    pours: usize,
}

conditional_event! {
    Drip for Gutter { rate: |gutter| gutter.rain().clone(), repeat: true, then: |gutter| gutter.drips += 1 }
    Pour for Gutter { rate: |gutter| 2.0 * gutter.rain() * 5.0, repeat: true, then: |gutter| gutter.pours += 1 }
}

#[test]
fn a_rate_may_be_a_table_of_its_own_or_one_with_several_factors() {
    let rain = RateTable::new([(0.0, 100.0), (4.0, 0.0)]);
    let mut sim = Simulation::new(
        Gutter {
            rain,
            drips: 0,
            pours: 0,
        },
        1,
    );
    assert_eq!(sim.run_until(9.0).unwrap().ending, Ending::Exhausted);
    assert_poisson(sim.model().drips, 400.0);
    assert_poisson(sim.model().pours, 4_000.0);
}
