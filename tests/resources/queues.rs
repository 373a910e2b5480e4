//! Counted servers: who is served when, and what ends a wait or a holding.

use modelly::prelude::*;
use modelly::{Ending, ErrorKind};

use crate::site::{Scene, Upset, What, job, site_with};

const RENEGED: What = What::Failed(Failure::Reneged);
const BALKED: What = What::Failed(Failure::Balked);

fn order_of_service(resource: Resource) -> String {
    let (mut sim, desk) = site_with(resource);
    for (name, priority) in [('a', 0.0), ('b', 1.0), ('c', 2.0), ('d', -1.0), ('e', 2.0)] {
        sim.ask(0.0, name, job(1.0).using(desk, 1).ranked(priority));
    }
    sim.starts()
}

#[test]
fn grants_follow_the_discipline_and_then_arrival() {
    let one = Resource::new(1);
    assert_eq!(order_of_service(one), "a@0 c@1 e@2 b@3 d@4");
    assert_eq!(order_of_service(one.first_come()), "a@0 b@1 c@2 d@3 e@4");
    assert_eq!(
        order_of_service(one.last_first().by_priority()),
        "a@0 e@1 c@2 b@3 d@4"
    );
    assert_eq!(order_of_service(one.last_first()), "a@0 e@1 d@2 c@3 b@4");
    assert_eq!(order_of_service(one.by_priority()), "a@0 c@1 e@2 b@3 d@4");
    assert_eq!(
        order_of_service(one.by_priority().last_first()),
        "a@0 e@1 c@2 b@3 d@4"
    );
    assert_eq!(
        order_of_service(Resource::new(2).first_come()),
        "a@0 b@0 c@1 d@1 e@2"
    );
}

#[test]
fn a_waiting_agent_is_busy_and_its_duration_starts_at_the_grant() {
    let (mut sim, desk) = site_with(Resource::new(1));
    let [a, b] = ['a', 'b'].map(|name| sim.person(name));
    let states = [a, b].map(|id| {
        sim.get_mut(id)
            .unwrap()
            .start_action(job(4.0).using(desk, 1))
    });
    assert_eq!(states, [ActionState::Active, ActionState::Waiting]);
    sim.run_until(3.0).unwrap();
    assert!(sim.get(b).unwrap().is_busy());
    assert_eq!(
        sim.get(b).unwrap().current_action().unwrap().progress(),
        0.0
    );
    assert!(!sim.get_mut(b).unwrap().finish_action());
    sim.run().unwrap();
    assert_eq!(sim.times(What::Completed), "a@4 b@8");
}

#[test]
fn a_waiting_agent_can_be_interrupted_cancelled_or_removed() {
    let (mut sim, desk) = site_with(Resource::new(1));
    let [_, b, c, d, _] =
        ['a', 'b', 'c', 'd', 'e'].map(|name| sim.ask(0.0, name, job(5.0).using(desk, 1)));
    sim.act(1.0, b, |b| assert!(b.interrupt_for(job(1.0))));
    sim.act(2.0, c, |c| assert!(c.cancel_action()));
    sim.act(3.0, d, |d| d.remove());
    assert_eq!(sim.starts(), "a@0 b@1 e@5");
    assert_eq!(sim.times(What::Interrupted(0.0)), "b@1 c@2");
}

#[test]
fn a_resumed_action_queues_again_for_its_remainder() {
    let (mut sim, desk) = site_with(Resource::new(1));
    let a = sim.ask(0.0, 'a', job(4.0).using(desk, 1));
    sim.ask(0.0, 'b', job(5.0).using(desk, 1));
    sim.act(1.0, a, |a| assert!(a.cancel_action() && a.resume()));
    assert_eq!(sim.starts(), "a@0 b@1 a@6");
    assert_eq!(sim.times(What::Completed), "b@6 a@9");
}

#[test]
fn units_come_back_once_whatever_ends_the_holding() {
    for upset in [Upset::Cancel, Upset::Finish, Upset::Remove] {
        let (mut sim, desks) = site_with(Resource::new(2));
        let [a, ..] = ['a', 'b', 'c'].map(|name| sim.ask(0.0, name, job(5.0).using(desks, 2)));
        sim.schedule_fn(every(1.0).count(2), move |site| upset.befall(site, a));
        assert_eq!(sim.starts(), "a@0 b@1 c@6", "{upset:?}");
        assert_eq!(desks.free_units(&sim), 2);
    }
}

#[test]
fn a_released_unit_goes_to_a_waiter_before_anyone_who_asks_later() {
    for resource in [
        Resource::new(1),
        Resource::new(1).by_priority(),
        Resource::new(1).last_first(),
    ] {
        let (mut sim, desk) = site_with(resource);
        let [a, _] = ['a', 'b'].map(|name| sim.ask(0.0, name, job(5.0).using(desk, 1)));
        sim.act(1.0, a, move |a| {
            assert!(a.interrupt_for(job(1.0).using(desk, 1).ranked(9.0)));
        });
        assert_eq!(sim.starts(), "a@0 b@1 a@6");
    }
}

#[test]
fn patience_ends_a_wait_and_the_agent_may_ask_again() {
    let (mut sim, desk) = site_with(Resource::new(1));
    sim.ask(0.0, 'a', job(5.0).using(desk, 1).patient_for(1.0));
    let b = sim.ask(0.0, 'b', job(1.0).using(desk, 1).patient_for(2.0));
    sim.ask(1.0, 'c', job(1.0).using(desk, 1));
    sim.start(3.0, b, job(1.0).using(desk, 1).patient_for(9.0));
    assert_eq!(sim.starts(), "a@0 c@5 b@6");
    assert_eq!(sim.times(RENEGED), "b@2");
    assert_eq!(desk.usage(&sim).reneged, 1);
    assert_eq!(
        sim.now(),
        7.0,
        "unspent patience does not keep the run alive"
    );
}

#[test]
fn a_grant_beats_the_end_of_patience_even_from_a_low_priority_event() {
    let (mut sim, desk) = site_with(Resource::new(1));
    let a = sim.ask(0.0, 'a', job(9.0).using(desk, 1));
    sim.ask(0.0, 'b', job(1.0).using(desk, 1).patient_for(2.0));
    sim.run_until(1.0).unwrap();
    sim.schedule_fn(at(2.0).priority(Priority::Low), move |site| {
        Upset::Cancel.befall(site, a);
    });
    assert_eq!(sim.starts(), "a@0 b@2");
}

#[test]
fn a_full_queue_turns_newcomers_away() {
    for (limit, served, balked) in [(0, "a@0", "b@0 c@0"), (1, "a@0 b@1", "c@0")] {
        let (mut sim, desk) = site_with(Resource::new(1).queue_limit(limit));
        for name in ['a', 'b', 'c'] {
            sim.ask(0.0, name, job(1.0).using(desk, 1));
        }
        assert_eq!(sim.starts(), served);
        assert_eq!(sim.times(BALKED), balked);
        assert_eq!(desk.usage(&sim).balked, 2 - limit as u64);
    }
}

#[test]
fn a_queue_limit_holds_when_the_newcomer_gives_way_to_a_waiter() {
    let (mut sim, desk) = site_with(Resource::new(1));
    let booth = sim.add("booth", Resource::new(1).queue_limit(0));
    let [a, _] = ['a', 'b'].map(|name| sim.ask(0.0, name, job(5.0).using(desk, 1)));
    let c = sim.person('c');
    sim.act(1.0, c, move |c| {
        c.start_action(job(1.0).using(desk, 1).using(booth, 1));
        Upset::Cancel.befall(c, a);
    });
    assert_eq!(sim.starts(), "a@0 b@1");
    assert_eq!(sim.times(BALKED), "c@1");
}

#[test]
fn a_large_request_is_overtaken_only_where_the_queue_allows_it() {
    let three = Resource::new(3);
    for (resource, expected) in [(three, "a@0 b@4 c@5"), (three.overtaking(), "a@0 c@2 b@4")] {
        let (mut sim, tugs) = site_with(resource);
        sim.ask(0.0, 'a', job(4.0).using(tugs, 2));
        sim.ask(1.0, 'b', job(1.0).using(tugs, 3));
        sim.ask(2.0, 'c', job(1.0).using(tugs, 1));
        sim.run_until(1.5).unwrap();
        assert_eq!(tugs.free_units(&sim), 1);
        assert_eq!(sim.starts(), expected);
    }
}

#[test]
fn those_behind_a_large_request_go_on_when_it_leaves() {
    let (mut sim, tugs) = site_with(Resource::new(3));
    sim.ask(0.0, 'a', job(9.0).using(tugs, 1));
    sim.ask(0.0, 'b', job(1.0).using(tugs, 3).patient_for(2.0));
    sim.ask(1.0, 'c', job(1.0).using(tugs, 1));
    sim.ask(1.0, 'd', job(1.0).using(tugs, 1));
    assert_eq!(sim.starts(), "a@0 c@2 d@2");
}

#[test]
fn a_request_for_several_resources_takes_all_or_nothing_and_heads_each_queue() {
    let (mut sim, nurse) = site_with(Resource::new(1));
    let room = sim.add("room", Resource::new(1));
    sim.ask(0.0, 'a', job(4.0).using(room, 1));
    sim.ask(1.0, 'b', job(1.0).using(nurse, 1).using(room, 1));
    sim.ask(2.0, 'c', job(1.0).using(nurse, 1));
    sim.run_until(3.0).unwrap();
    assert_eq!(nurse.in_use(&sim), 0);
    assert_eq!(sim.starts(), "a@0 b@4 c@5");
}

#[test]
fn queues_that_disagree_on_who_is_first_do_not_deadlock() {
    let (mut sim, fifo) = site_with(Resource::new(1));
    let lifo = sim.add("lifo", Resource::new(1).last_first());
    for name in ['a', 'b', 'c'] {
        sim.ask(0.0, name, job(1.0).using(fifo, 1).using(lifo, 1));
    }
    assert_eq!(sim.run().unwrap().waiting, []);
    assert_eq!(sim.now(), 3.0);
}

#[test]
fn a_bed_is_kept_while_nurses_come_and_go() {
    let (mut sim, bed) = site_with(Resource::new(1));
    let nurse = sim.add("nurse", Resource::new(1));
    let a = sim.ask(0.0, 'a', job(1.0).keeping(bed, 1).using(nurse, 1));
    sim.ask(0.0, 'b', job(1.0).keeping(bed, 1).using(nurse, 1));
    sim.start(3.0, a, job(1.0).using(nurse, 1).releasing(bed));
    assert_eq!(sim.starts(), "a@0 a@3 b@4");
    assert_eq!((bed.in_use(&sim), nurse.in_use(&sim)), (1, 0));
}

#[test]
fn what_is_kept_outlasts_reneging_until_release_or_removal() {
    let (mut sim, bed) = site_with(Resource::new(1));
    let nurse = sim.add("nurse", Resource::new(1));
    sim.ask(0.0, 'n', job(9.0).using(nurse, 1));
    let [a, b, _] = ['a', 'b', 'c'].map(|name| sim.ask(0.0, name, job(0.0).keeping(bed, 1)));
    sim.start(1.0, a, job(1.0).using(nurse, 1).patient_for(1.0));
    sim.act(3.0, a, move |a| assert!(bed.release(a) && !bed.release(a)));
    sim.act(4.0, b, |b| b.remove());
    assert_eq!(sim.starts(), "n@0 a@0 b@3 c@4");
    assert_eq!(sim.times(RENEGED), "a@2");
}

#[test]
fn a_resumed_action_does_not_keep_a_second_unit() {
    let (mut sim, beds) = site_with(Resource::new(2));
    let a = sim.ask(0.0, 'a', job(2.0).keeping(beds, 1).resuming());
    sim.act(1.0, a, |a| assert!(a.cancel_action()));
    assert_eq!(sim.starts(), "a@0 a@1");
    assert_eq!(beds.in_use(&sim), 1);
}

#[test]
fn a_keeper_passes_those_held_up_by_a_head_that_lacks_what_it_keeps() {
    let (mut sim, bed) = site_with(Resource::new(1));
    let [nurse, doctor] = ["nurse", "doctor"].map(|name| sim.add(name, Resource::new(1)));
    let k = sim.ask(0.0, 'k', job(0.0).keeping(bed, 1));
    sim.ask(1.0, 'h', job(1.0).using(bed, 1).using(doctor, 1));
    sim.ask(2.0, 'n', job(1.0).using(doctor, 1).using(nurse, 1));
    sim.start(3.0, k, job(1.0).using(nurse, 1).releasing(bed));
    assert_eq!(sim.starts(), "k@0 n@3 k@4 h@5");
}

#[test]
fn a_keeper_passes_a_head_that_comes_to_lack_what_it_keeps() {
    let (mut sim, beds) = site_with(Resource::new(2));
    let [nurse, doctor] = ["nurse", "doctor"].map(|name| sim.add(name, Resource::new(1)));
    let k = sim.ask(0.0, 'k', job(0.0).keeping(beds, 1));
    sim.ask(0.0, 'd', job(9.0).using(doctor, 1));
    sim.ask(
        1.0,
        'h',
        job(1.0).using(beds, 1).using(doctor, 1).using(nurse, 1),
    );
    sim.start(2.0, k, job(1.0).using(nurse, 1).releasing(beds));
    sim.schedule_fn(at(3.0), move |site| beds.set_capacity(site, 1));
    assert_eq!(sim.starts(), "k@0 d@0 k@3 h@9");
}

#[test]
fn a_keeper_passes_another_that_asks_for_more_than_is_left() {
    let (mut sim, beds) = site_with(Resource::new(3));
    let [a, b] = ['a', 'b'].map(|name| sim.ask(0.0, name, job(0.0).keeping(beds, 1)));
    sim.ask(0.0, 'c', job(2.0).using(beds, 1));
    sim.start(1.0, a, job(1.0).using(beds, 2));
    sim.start(1.0, b, job(1.0).using(beds, 1).releasing(beds));
    assert_eq!(sim.starts(), "a@0 b@0 c@0 b@2 a@3");
}

#[test]
fn a_request_that_can_never_be_met_is_an_error() {
    let (mut sim, desks) = site_with(Resource::new(2));
    let a = sim.ask(1.0, 'a', job(1.0).using(desks, 2).keeping(desks, 1));
    let error = sim.run().unwrap_err();
    let expected = ErrorKind::NeverEnough {
        resource: "part".into(),
        amount: 3.0,
        most: 2.0,
    };
    assert_eq!((error.kind(), error.time()), (&expected, 1.0));
    assert!(!sim.get(a).unwrap().is_busy());
    assert_eq!(desks.queue_length(&sim), 0);
}

#[test]
fn bad_patience_is_an_error() {
    for patience in [-1.0, f64::NAN] {
        let (mut sim, desk) = site_with(Resource::new(1));
        sim.ask(0.0, 'a', job(1.0).using(desk, 1).patient_for(patience));
        let error = sim.run().unwrap_err();
        assert!(matches!(
            error.kind(),
            ErrorKind::BadValue {
                what: "patience",
                ..
            }
        ));
        assert_eq!(desk.in_use(&sim), 0);
    }
}

#[test]
fn a_run_that_ends_with_agents_waiting_says_who_waits_for_what() {
    let (mut sim, fork) = site_with(Resource::new(1));
    sim.allow_deadlock();
    let knife = sim.add("knife", Resource::new(1));
    for (name, first, second) in [('a', fork, knife), ('b', knife, fork)] {
        let id = sim.ask(0.0, name, job(0.0).keeping(first, 1));
        sim.start(1.0, id, job(1.0).using(second, 1));
    }
    sim.ask_when_open(2.0, 'c', job(1.0));
    let outcome = sim.run().unwrap();
    assert_eq!(outcome.ending, Ending::Exhausted);
    let waiting: Vec<_> = outcome.waiting.iter().map(ToString::to_string).collect();
    let expected = [
        "Person 1 waits in `Job` for knife",
        "Person 2 waits in `Job` for part",
        "Person 3 waits in `WhenOpen` for its condition",
    ];
    assert_eq!(waiting, expected);
}

#[test]
fn a_waiter_that_gives_back_what_it_kept_no_longer_speaks_for_those_who_keep_it() {
    let (mut sim, beds) = site_with(Resource::new(2));
    let nurse = sim.add("nurse", Resource::new(1));
    let [x, y] = ['x', 'y'].map(|name| sim.ask(0.0, name, job(0.5).keeping(beds, 1)));
    sim.ask(0.0, 'z', job(10.0).using(nurse, 1));
    sim.ask(1.0, 'h', job(1.0).using(beds, 2).using(nurse, 1));
    for keeper in [x, y] {
        sim.start(2.0, keeper, job(1.0).using(nurse, 1));
    }
    sim.act(3.0, x, move |person| _ = beds.release(person));
    assert_eq!(sim.starts(), "x@0 y@0 z@0 y@10");
}

#[test]
fn a_request_for_no_units_waits_for_nobody() {
    let (mut sim, desk) = site_with(Resource::new(1));
    for (name, count) in [('a', 1), ('b', 1), ('c', 0)] {
        sim.ask(0.0, name, job(1.0).using(desk, count));
    }
    assert_eq!(sim.starts(), "a@0 c@0 b@1");
}

#[test]
fn an_unlimited_resource_keeps_nobody_waiting() {
    let (mut sim, beds) = site_with(Resource::unlimited());
    sim.ask(0.0, 'a', job(1.0).using(beds, 1_000_000));
    sim.ask(0.0, 'b', job(1.0).using(beds, 1));
    assert_eq!(sim.starts(), "a@0 b@0");
}

#[test]
fn a_resource_named_twice_is_asked_for_the_sum_and_waits_are_recorded_for_each_resource() {
    let (mut sim, beds) = site_with(Resource::new(6));
    let nurse = sim.add("nurse", Resource::new(1));
    sim.ask(0.0, 'a', job(7.0).using(beds, 2));
    sim.ask(
        2.0,
        'b',
        job(9.0).using(beds, 2).using(nurse, 1).using(beds, 3),
    );
    sim.run_until(8.0).unwrap();
    assert_eq!(
        (sim.times(What::Started), beds.in_use(&sim)),
        ("a@0 b@7".to_owned(), 5)
    );
    assert_eq!(
        [beds, nurse].map(|each| each.usage(&sim).waits.max()),
        [5.0; 2]
    );
}
