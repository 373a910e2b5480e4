//! `enqueue`: do this when free.

use modelly::prelude::*;

use crate::site::{Scene, What, job, site, site_with};

#[test]
fn queued_actions_go_by_priority_then_order_and_before_on_idle() {
    let mut sim = site();
    let a = sim.person('a');
    for (time, priority) in [(1.0, 0.0), (2.0, 0.0), (4.0, 1.0), (8.0, 0.0)] {
        sim.get_mut(a).unwrap().enqueue(job(time).ranked(priority));
    }
    assert_eq!(sim.get_mut(a).unwrap().queued_actions(), 3);
    assert_eq!(sim.starts(), "a@0 a@1 a@5 a@7");
    assert_eq!(sim.times(What::Woken), "a@15");
}

#[test]
fn the_wake_guard_does_not_apply() {
    let mut sim = site();
    let a = sim.ask(0.0, 'a', job(1.0));
    sim.act(0.5, a, |a| (0..1_000).for_each(|_| a.enqueue(job(0.0))));
    let outcome = sim.run().unwrap();
    assert_eq!(sim.times(What::Completed), ["a@1"; 1_001].join(" "));
    assert_eq!(outcome.stalled, 0);
}

#[test]
fn a_break_comes_before_the_next_caller() {
    let (mut sim, team) = site_with(Team::new());
    let x = sim.member('x', team, 0);
    sim.ask(0.0, 'a', job(2.0).served_by(team, 0, 1));
    sim.ask(0.0, 'b', job(1.0).served_by(team, 0, 1).ranked(9.0));
    sim.act(1.0, x, |x| x.enqueue(job(3.0)));
    assert_eq!(sim.starts(), "a@0 x@2 b@5");
}

#[test]
fn a_preemptor_cannot_slip_in_before_a_queued_action_that_outranks_it() {
    for by_name in [true, false] {
        let (mut sim, team) = site_with(Team::new());
        let [x, y] = ['x', 'y'].map(|name| sim.member(name, team, 0));
        sim.ask(0.0, 'a', job(2.0).with(x).with(y).firm());
        let need = if by_name {
            job(1.0).with(x).with(y)
        } else {
            job(1.0).served_by(team, 0, 2)
        };
        sim.ask(0.0, 'b', need.preempting(1.0));
        sim.act(1.0, y, |y| y.enqueue(job(3.0).ranked(9.0)));
        assert_eq!(sim.starts(), "a@0 y@2 b@5", "by name: {by_name}");
    }
}

#[test]
fn a_queue_dies_with_its_agent() {
    let mut sim = site();
    let a = sim.ask(0.0, 'a', job(2.0));
    sim.act(1.0, a, |a| {
        a.enqueue(job(1.0));
        a.remove();
    });
    sim.run().unwrap();
    sim.ask(2.0, 'h', job(1.0));
    assert_eq!(sim.starts(), "a@0 h@2");
}
