//! Recurring schedules.

use modelly::prelude::*;

use crate::lab::{Lab, Note, finish, lab, lab_with_worker};

fn times(sim: &Simulation<Lab>) -> Vec<f64> {
    let time = |line: &String| line.split(' ').next().unwrap().parse().unwrap();
    sim.model().log.iter().map(time).collect()
}

#[test]
fn a_first_tick_past_the_end_never_fires() {
    let mut sim = lab();
    let schedule = sim.schedule(every(5.0).end(3.0), Note("tick"));
    assert!(!schedule.is_active(&sim));
    assert_eq!(sim.run().unwrap().events, 0);
}

#[test]
fn tenths_give_three_ticks_by_three_tenths_and_never_drift() {
    let mut sim = lab();
    sim.schedule(every(0.1).end(1000.0), Note("tick"));
    sim.run_until(0.3).unwrap();
    assert_eq!(times(&sim), [0.1, 0.2, 0.3]);
    sim.run().unwrap();
    let decimals: Vec<_> = (1..=10_000).map(|tick| f64::from(tick) / 10.0).collect();
    assert_eq!(times(&sim), decimals);
}

#[test]
fn ticks_land_on_decimals_from_the_start_and_from_the_latest_resume() {
    let mut sim = lab();
    let schedule = sim.schedule(every(0.1).start(0.7).count(5), Note("tick"));
    sim.run_until(0.85).unwrap();
    schedule.pause(&mut sim);
    sim.run_until(1.13).unwrap();
    schedule.resume(&mut sim);
    sim.run().unwrap();
    assert_eq!(times(&sim), [0.7, 0.8, 1.23, 1.33, 1.43]);
}

#[test]
fn an_interval_that_is_no_decimal_is_multiplied_and_not_summed() {
    let (mut sim, root) = (lab(), std::f64::consts::SQRT_2);
    sim.schedule(every(root).count(3_000), Note("tick"));
    sim.run().unwrap();
    let products: Vec<_> = (1..=3_000).map(|tick| f64::from(tick) * root).collect();
    assert_eq!(times(&sim), products);
}

#[test]
fn pausing_and_resuming_before_the_start_does_not_fire_early() {
    let mut sim = lab();
    let schedule = sim.schedule(every(1.0).start(10.0).count(2), Note("tick"));
    schedule.pause(&mut sim);
    assert!(schedule.is_paused(&sim));
    sim.run_until(2.0).unwrap();
    schedule.resume(&mut sim);
    assert!(!schedule.is_paused(&sim));
    assert_eq!(finish(&mut sim), ["10 tick", "11 tick"]);
}

#[model]
#[derive(Default)]
struct Metronome {
    schedule: Option<ScheduleHandle>,
    firings: Vec<Option<u64>>,
}

#[test]
fn pausing_and_resuming_in_the_last_counted_tick_adds_none() {
    let mut sim = Simulation::new(Metronome::default(), 1);
    let schedule = sim.schedule_fn(every(1.0).count(2), |metronome| {
        let schedule = metronome.schedule.unwrap();
        let firings = schedule.firings(metronome);
        metronome.firings.push(firings);
        schedule.pause(metronome);
        schedule.resume(metronome);
    });
    sim.model_mut().schedule = Some(schedule);
    sim.run_until(10.0).unwrap();
    assert_eq!(sim.model().firings, [Some(1), Some(2)]);
    assert!(!schedule.is_active(&sim));
}

#[test]
fn a_drawn_interval_is_drawn_for_each_tick() {
    let mut sim = lab();
    sim.schedule(
        every(empirical([1.0, 2.0])).start(0.0).count(100),
        Note("tick"),
    );
    sim.run().unwrap();
    let times = times(&sim);
    let mut gaps: Vec<_> = times.windows(2).map(|pair| pair[1] - pair[0]).collect();
    gaps.sort_by(f64::total_cmp);
    gaps.dedup();
    assert_eq!((times.len(), times[0], gaps), (100, 0.0, vec![1.0, 2.0]));
}

#[test]
fn a_stale_handle_does_nothing_to_the_schedule_that_took_its_place() {
    let mut sim = lab();
    let stale = sim.schedule(every(1.0), Note("old"));
    stale.stop(&mut sim);
    sim.schedule(every(1.0).count(1), Note("new"));
    stale.pause(&mut sim);
    stale.stop(&mut sim);
    assert_eq!((stale.firings(&sim), stale.next_time(&sim)), (None, None));
    assert_eq!(finish(&mut sim), ["1 new"]);
}

#[test]
fn a_schedule_ends_when_its_tick_removes_its_agent() {
    let (mut sim, id) = lab_with_worker();
    let schedule = sim.get_mut(id).unwrap().schedule_fn(every(1.0), |worker| {
        worker.remove();
        worker.model_mut().schedule(after(5.0), Note("the model's"));
    });
    assert_eq!(finish(&mut sim), ["6 the model's"]);
    assert!(!schedule.is_active(&sim));
}
