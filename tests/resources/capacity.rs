//! Shifts and breakdowns, and the statistics that every resource keeps.

use modelly::prelude::*;

use crate::site::{Scene, What, job, site_with};

#[test]
fn holders_finish_when_the_capacity_falls_and_waiters_start_when_it_rises() {
    let (mut sim, lathes) = site_with(Resource::new(2));
    for (name, time) in [('a', 2.0), ('b', 4.0), ('c', 9.0), ('d', 1.0), ('e', 1.0)] {
        sim.ask(0.0, name, job(time).using(lathes, 1));
    }
    sim.schedule_fn(at(1.0), move |site| lathes.set_capacity(site, 1));
    sim.schedule_fn(at(6.0), move |site| lathes.set_capacity(site, 3));
    assert_eq!(sim.starts(), "a@0 b@0 c@4 d@6 e@6");
}

#[test]
fn eviction_takes_the_lowest_priority_then_the_latest_and_spares_the_uninterruptible() {
    let (mut sim, lathes) = site_with(Resource::new(4).evicting());
    for (name, priority) in [('a', 1.0), ('b', 1.0), ('c', 2.0)] {
        sim.ask(0.0, name, job(4.0).using(lathes, 1).ranked(priority));
    }
    sim.ask(0.0, 'd', job(4.0).using(lathes, 1).firm());
    sim.schedule_fn(at(1.0), move |site| lathes.set_capacity(site, 2));
    sim.schedule_fn(at(2.0), move |site| lathes.set_capacity(site, 0));
    sim.run().unwrap();
    assert_eq!(sim.times(What::Interrupted(0.25)), "b@1 a@1");
    assert_eq!(sim.times(What::Interrupted(0.5)), "c@2");
    assert_eq!(sim.times(What::Completed), "d@4");
}

#[test]
fn capacity_follows_a_repeating_shift_table() {
    let (mut sim, staff) = site_with(Resource::new(0).evicting());
    staff.follow_shifts(&mut sim, [(0.0, 0), (2.0, 1), (6.0, 0)], 10.0);
    sim.ask(0.0, 'a', job(8.0).using(staff, 1).resuming());
    sim.ask(22.0, 'b', job(1.0).using(staff, 1).patient_for(0.0));
    sim.run_until(30.0).unwrap();
    assert_eq!(sim.times(What::Started), "a@2 a@12 b@22");
    assert_eq!(sim.times(What::Completed), "a@16 b@23");
    assert_eq!(staff.usage(&sim).utilisation, 9.0 / 12.0);
}

#[test]
fn shifts_of_a_decimal_period_never_skip_or_stick() {
    let (mut sim, staff) = site_with(Resource::new(0));
    staff.follow_shifts(&mut sim, [(0.0, 1), (0.3, 2)], 0.7);
    for day in 0..1_000 {
        for (hour, expected) in [(0.1, 1), (0.5, 2)] {
            sim.run_until(f64::from(day) * 0.7 + hour).unwrap();
            assert_eq!(staff.capacity(&sim), expected, "day {day}");
        }
    }
}

#[test]
fn a_breakdown_on_shifts_lasts_until_the_next_and_a_new_table_replaces_the_old() {
    let (mut sim, staff) = site_with(Resource::new(0));
    staff.follow_shifts(&mut sim, [(0.0, 2), (5.0, 3)], 10.0);
    staff.set_capacity(&mut sim, 0);
    sim.run_until(4.0).unwrap();
    assert_eq!(staff.capacity(&sim), 0);
    sim.run_until(5.0).unwrap();
    assert_eq!(staff.capacity(&sim), 3);
    staff.follow_shifts(&mut sim, [(0.0, 7), (50.0, 8)], 100.0);
    sim.run_until(12.0).unwrap();
    assert_eq!(staff.capacity(&sim), 7);
}

#[test]
fn utilisation_follows_the_capacity_and_counts_overtime_as_both() {
    let (mut sim, lathes) = site_with(Resource::new(4));
    sim.ask(0.0, 'a', job(4.0).using(lathes, 2));
    sim.schedule_fn(at(2.0), move |site| lathes.set_capacity(site, 1));
    sim.run_until(8.0).unwrap();
    let offered = 4.0 * 2.0 + 2.0 * 2.0 + 4.0;
    assert_eq!(lathes.usage(&sim).utilisation, 8.0 / offered);
}

#[test]
fn statistics_run_up_to_the_end_of_the_run() {
    let (mut sim, desk) = site_with(Resource::new(1));
    for name in ['a', 'b', 'c'] {
        sim.ask(2.0, name, job(4.0).using(desk, 1));
    }
    sim.run_until(8.0).unwrap();
    let usage = desk.usage(&sim);
    assert_eq!(usage.utilisation, 0.75);
    assert_eq!(usage.queue_length.total(), 2.0 * 4.0 + 2.0);
    assert_eq!((usage.waits.weight(), usage.waits.mean()), (2.0, 2.0));
}

#[test]
fn a_warm_up_forgets_the_past_and_keeps_the_levels() {
    let (mut sim, desk) = site_with(Resource::new(1).queue_limit(2));
    sim.ask(2.0, 'a', job(4.0).using(desk, 1));
    sim.ask(2.0, 'b', job(2.0).using(desk, 1));
    sim.ask(2.0, 'c', job(1.0).using(desk, 1).patient_for(1.0));
    sim.ask(2.0, 'd', job(1.0).using(desk, 1));
    sim.warm_up(4.0).unwrap();
    sim.run_until(12.0).unwrap();
    let usage = desk.usage(&sim);
    assert_eq!((usage.utilisation, usage.queue_length.mean()), (0.5, 0.25));
    assert_eq!((usage.waits.weight(), usage.waits.mean()), (1.0, 4.0));
    assert_eq!((usage.balked, usage.reneged), (0, 0));
}

#[test]
fn a_team_keeps_statistics_as_its_members_come_and_go() {
    let (mut sim, team) = site_with(Team::new());
    let [x, y] = ['x', 'y'].map(|name| sim.member(name, team, 0));
    sim.ask(0.0, 'a', job(4.0).served_by(team, 0, 1));
    sim.act(2.0, x, move |x| team.dismiss(x));
    sim.act(6.0, y, |y| y.remove());
    sim.run_until(10.0).unwrap();
    assert_eq!(sim.times(What::Completed), "a@4");
    assert_eq!(team.usage(&sim).utilisation, 4.0 / 8.0);
    assert_eq!(team.free_units(&sim), 0);
}

#[test]
fn the_greatest_capacity_is_counted_to_the_unit() {
    let (mut sim, seats) = site_with(Resource::new(u32::MAX));
    for (name, units) in [('a', u32::MAX - 1), ('b', 1), ('c', 1)] {
        sim.ask(0.0, name, job(1.0).using(seats, units));
    }
    assert_eq!(sim.starts(), "a@0 b@0 c@1");
}

#[test]
fn a_request_that_only_a_later_shift_can_meet_waits_for_it() {
    let (mut sim, staff) = site_with(Resource::new(1));
    staff.follow_shifts(&mut sim, [(0.0, 1), (8.0, 3), (16.0, 2)], 24.0);
    sim.ask(1.0, 'a', job(1.0).using(staff, 3));
    sim.run_until(24.0).unwrap();
    assert_eq!(sim.times(What::Started), "a@8");
}
