//! Taking units from those who hold them.

use modelly::prelude::*;

use crate::site::{Job, Scene, What, WhenOpen, job, site, site_with};

#[test]
fn the_holder_is_interrupted_with_its_progress_and_resumes_for_the_rest() {
    let (mut sim, lathe) = site_with(Resource::new(1));
    sim.ask(0.0, 'a', job(4.0).using(lathe, 1).resuming());
    sim.ask(1.0, 'b', job(2.0).using(lathe, 1).preempting(1.0));
    assert_eq!(sim.starts(), "a@0 b@1 a@3");
    assert_eq!(sim.times(What::Interrupted(0.25)), "a@1");
    assert_eq!(sim.times(What::Completed), "b@3 a@6");
    assert_eq!(lathe.usage(&sim).preempted, 1);
}

#[test]
fn the_victim_is_the_lowest_priority_and_then_the_latest_to_start() {
    let (mut sim, lathes) = site_with(Resource::new(3));
    let berths = sim.berths(&[1, 2, 3]);
    let team = sim.add("team", Team::new());
    for name in ['x', 'y', 'z'] {
        sim.member(name, team, 0);
    }
    let forever = job(f64::INFINITY);
    let needs = [
        forever.clone().using(lathes, 1),
        forever.clone().at_berths(berths, 0, 1),
        forever.served_by(team, 0, 1),
    ];
    for need in needs {
        let now = sim.now();
        sim.model_mut().log.clear();
        for (name, priority) in [('a', 1.0), ('b', 1.0), ('c', 2.0)] {
            sim.ask(now, name, need.clone().ranked(priority));
        }
        for name in ['d', 'e', 'f'] {
            sim.ask(now, name, need.clone().preempting(3.0));
        }
        sim.run().unwrap();
        assert_eq!(sim.times(What::Interrupted(0.0)), "b@0 a@0 c@0");
    }
}

#[test]
fn equals_uninterruptible_actions_and_kept_units_are_spared() {
    let (mut sim, lathes) = site_with(Resource::new(3));
    sim.ask(0.0, 'a', job(4.0).using(lathes, 1).ranked(1.0));
    sim.ask(0.0, 'b', job(5.0).using(lathes, 1).firm());
    sim.ask(0.0, 'c', job(6.0).keeping(lathes, 1));
    sim.ask(1.0, 'd', job(1.0).using(lathes, 1).preempting(1.0));
    assert_eq!(sim.starts(), "a@0 b@0 c@0 d@4");
}

#[test]
fn a_requester_is_never_its_own_victim() {
    let (mut sim, lathes) = site_with(Resource::new(2));
    sim.ask(0.0, 'a', job(4.0).using(lathes, 1).ranked(5.0));
    let b = sim.ask(0.0, 'b', job(0.0).keeping(lathes, 1));
    sim.start(1.0, b, job(1.0).using(lathes, 1).preempting(1.0));
    assert_eq!(sim.starts(), "a@0 b@0 b@4");
}

#[test]
fn nobody_is_interrupted_until_that_would_be_enough() {
    let (mut sim, lathes) = site_with(Resource::new(3));
    sim.ask(0.0, 'a', job(8.0).using(lathes, 1));
    sim.ask(0.0, 'b', job(8.0).using(lathes, 1));
    sim.ask(0.0, 'c', job(4.0).using(lathes, 1).firm());
    sim.ask(1.0, 'd', job(1.0).using(lathes, 3).preempting(1.0));
    assert_eq!(sim.starts(), "a@0 b@0 c@0 d@4");
    assert_eq!(sim.times(What::Interrupted(0.5)), "b@4 a@4");
}

#[test]
fn what_a_victim_gives_up_goes_to_the_preemptor_and_not_to_the_queue() {
    let (mut sim, lathe) = site_with(Resource::new(1));
    sim.ask(0.0, 'a', job(4.0).using(lathe, 1));
    sim.ask(0.0, 'b', job(1.0).using(lathe, 1));
    sim.ask(1.0, 'c', job(1.0).using(lathe, 1).preempting(1.0));
    assert_eq!(sim.starts(), "a@0 c@1 b@2");
}

#[test]
fn preemption_just_before_the_completion_of_its_instant_leaves_no_work() {
    let (mut sim, lathe) = site_with(Resource::new(1));
    sim.ask(0.0, 'a', job(2.0).using(lathe, 1).resuming());
    sim.ask(2.0, 'b', job(1.0).using(lathe, 1).preempting(1.0));
    assert_eq!(sim.starts(), "a@0 b@2 a@3");
    assert_eq!(sim.times(What::Interrupted(1.0)), "a@2");
    assert_eq!(sim.times(What::Completed), "b@3 a@3");
    assert_eq!(lathe.free_units(&sim), 1);
}

#[test]
fn preemption_just_after_the_completion_of_its_instant_needs_no_victim() {
    let (mut sim, lathe) = site_with(Resource::new(1));
    sim.ask(0.0, 'a', job(2.0).using(lathe, 1).resuming());
    sim.run_until(1.0).unwrap();
    sim.ask(2.0, 'b', job(1.0).using(lathe, 1).preempting(1.0));
    assert_eq!(sim.starts(), "a@0 b@2");
    assert_eq!(lathe.usage(&sim).preempted, 0);
}

#[test]
fn partners_are_preempted_all_or_none_each_by_its_own_rule() {
    let mut sim = site();
    let a = sim.ask(0.0, 'a', job(8.0));
    let b = sim.ask(0.0, 'b', job(4.0));
    sim.get_mut(b).unwrap().stubborn = true;
    sim.ask(1.0, 'c', job(1.0).with(a).with(b).preempting(1.0));
    assert_eq!(sim.starts(), "a@0 b@0 c@4");
    assert_eq!(sim.times(What::Interrupted(0.5)), "a@4");
}

#[test]
fn an_agent_is_preempted_as_soon_as_it_moves_on_to_lesser_work() {
    for by_name in [true, false] {
        let (mut sim, team) = site_with(Team::new());
        let lathe = sim.add("lathe", Resource::new(1));
        let a = sim.member('a', team, 0);
        sim.start(0.0, a, job(9.0).firm());
        let need = if by_name {
            job(1.0).with(a)
        } else {
            job(1.0).served_by(team, 0, 1)
        };
        sim.ask(1.0, 'b', need.preempting(1.0));
        sim.act(2.0, a, move |a| {
            a.cancel_action();
            a.start_action(job(9.0).using(lathe, 1));
        });
        assert_eq!(sim.starts(), "a@0 a@2 b@2", "by name: {by_name}");
    }
}

#[test]
fn equals_do_not_take_a_partner_from_each_other_for_ever() {
    let mut sim = site();
    let vet = sim.person('v');
    sim.ask(0.0, 'a', job(2.0).with(vet).preempting(1.0).resuming());
    sim.ask(1.0, 'b', job(2.0).with(vet).preempting(1.0).resuming());
    assert_eq!(sim.starts(), "a@0 b@2");
}

#[test]
fn an_agent_that_was_called_away_goes_on_to_its_successor_afterwards() {
    for by_name in [true, false] {
        let (mut sim, team) = site_with(Team::new());
        let a = sim.member('a', team, 0);
        sim.start(0.0, a, job(4.0).resuming());
        let need = if by_name {
            job(2.0).with(a)
        } else {
            job(2.0).served_by(team, 0, 1)
        };
        sim.ask(1.0, 'b', need.preempting(1.0));
        assert_eq!(sim.starts(), "a@0 b@1 a@3", "by name: {by_name}");
        assert_eq!(sim.times(What::Completed), "b@3 a@6");
    }
}

#[test]
fn a_pools_unit_is_not_taken_from_an_equal_or_a_better() {
    for priority in [1.0, 2.0] {
        let mut sim = site();
        let berths = sim.berths(&[1]);
        sim.ask(0.0, 'a', job(4.0).at_berths(berths, 0, 1).ranked(priority));
        sim.ask(1.0, 'b', job(1.0).at_berths(berths, 0, 1).preempting(1.0));
        assert_eq!(sim.starts(), "a@0 b@4");
    }
}

#[test]
fn priorities_of_zero_and_negative_zero_are_equal() {
    // Whether the first holder has left or not, the victim is the latest to start.
    for first in [2.5, 9.0] {
        let (mut sim, lathes) = site_with(Resource::new(3));
        let berths = sim.berths(&[1, 2, 3]);
        for (names, job) in [
            (['a', 'b', 'c', 'd', 'e'], job(0.0).using(lathes, 1)),
            (['v', 'w', 'x', 'y', 'z'], job(0.0).at_berths(berths, 0, 1)),
        ] {
            let lasting = |time| Job {
                time,
                ..job.clone()
            };
            sim.ask(0.0, names[0], lasting(first).firm());
            sim.ask(1.0, names[1], lasting(8.0).ranked(-0.0));
            sim.ask(2.0, names[2], lasting(8.0).ranked(0.0));
            sim.ask(3.0, names[3], lasting(8.0).firm());
            sim.ask(4.0, names[4], lasting(1.0).preempting(1.0));
        }
        sim.run().unwrap();
        assert_eq!(sim.times(What::Interrupted(0.25)), "c@4 x@4");
    }
}

#[test]
fn a_waiting_preemptor_is_not_hidden_by_its_like_that_does_not_preempt() {
    let (mut sim, team) = site_with(Team::new());
    let member = sim.member('m', team, 0);
    sim.start(0.0, member, job(3.0).firm());
    sim.act(1.0, member, |member| member.enqueue(job(9.0)));
    sim.ask(1.0, 'a', job(1.0).served_by(team, 0, 1).ranked(1.0));
    sim.ask(2.0, 'b', job(1.0).served_by(team, 0, 1).preempting(1.0));
    assert_eq!(sim.starts(), "m@0 m@3 b@3 a@4");
}

#[test]
fn a_preemptor_that_has_had_to_wait_stays_behind_a_head_that_lacks_units() {
    let (mut sim, lathes) = site_with(Resource::new(2));
    let cranes = sim.add("cranes", Resource::new(2).first_come());
    sim.ask(0.0, 'a', job(3.0).using(lathes, 1).firm());
    sim.ask(0.0, 'b', job(20.0).using(lathes, 1));
    sim.ask(0.0, 'c', job(10.0).using(cranes, 1).firm());
    sim.ask(1.0, 'h', job(1.0).using(cranes, 2).firm());
    sim.ask(
        2.0,
        'p',
        job(1.0).using(lathes, 2).using(cranes, 1).preempting(1.0),
    );
    assert_eq!(sim.starts(), "a@0 b@0 c@0 h@10 p@11");
}

#[test]
fn the_successor_of_a_call_away_does_not_pass_to_an_action_that_is_kept_later() {
    let mut sim = site();
    sim.set_open(0.0, true);
    let a = sim.ask(0.0, 'a', job(9.0).resuming());
    sim.ask(1.0, 'b', job(9.0).with(a).preempting(1.0));
    sim.act(2.0, a, |a| {
        assert!(a.interrupt_for(WhenOpen(job(9.0).ranked(2.0).resuming())));
    });
    sim.act(3.0, a, |a| assert!(a.interrupt_for(job(1.0).ranked(3.0))));
    assert_eq!(sim.starts(), "a@0 b@1 a@2 a@3");
}
