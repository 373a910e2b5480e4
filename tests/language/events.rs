//! Events that are scheduled once, and their handles.

use modelly::prelude::*;
use modelly::{Ending, EventStatus};

use crate::lab::{Note, Parcel, Token, Worker, finish, held, job, lab, lab_with_worker, note};

#[test]
fn typed_events_and_closures_of_any_owner_share_one_order() {
    let (mut sim, id) = lab_with_worker();
    sim.schedule(at(2.0).priority(Priority::Low), Note("low"));
    sim.schedule_fn(after(2), |lab| note(lab, "closure"));
    let mut worker = sim.get_mut(id).unwrap();
    worker.schedule(after(constant(2.0)), Note("typed"));
    worker.schedule_fn(at(2.0).priority(Priority::High), |worker| {
        let id = worker.id();
        note(worker, id);
    });
    assert_eq!(
        finish(&mut sim),
        ["2 Worker 1", "2 closure", "2 typed for Worker 1", "2 low"]
    );
}

#[test]
fn a_drawn_delay_counts_from_now() {
    let mut sim = lab();
    sim.run_until(10.0).unwrap();
    let time = sim.schedule(after(uniform(1.0, 2.0)), Note("due")).time();
    assert!((11.0..12.0).contains(&time));
    assert_eq!(finish(&mut sim), [format!("{time} due")]);
}

#[test]
fn a_handle_tells_time_priority_and_fate() {
    let mut sim = lab();
    let fired = sim.schedule(at(1.0).priority(Priority::High), Note("fired"));
    let cancelled = sim.schedule(after(2.0), Note("cancelled"));
    assert_eq!((fired.time(), fired.priority()), (1.0, Priority::High));
    assert_eq!(
        (cancelled.time(), cancelled.priority()),
        (2.0, Priority::Default)
    );
    assert_eq!(cancelled.status(&sim), EventStatus::Pending);

    assert!(cancelled.cancel(&mut sim));
    assert!(!cancelled.cancel(&mut sim));
    sim.run_until(5.0).unwrap();
    assert!(!fired.cancel(&mut sim));
    assert_eq!(fired.status(&sim), EventStatus::Fired);
    assert_eq!(cancelled.status(&sim), EventStatus::Cancelled);
}

#[test]
fn a_stale_handle_never_reaches_the_event_that_took_its_place() {
    let mut sim = lab();
    let fired = sim.schedule(at(0.0), Note("first"));
    sim.run().unwrap();
    let cancelled = sim.schedule(at(1.0), Note("second"));
    cancelled.cancel(&mut sim);
    let heir = sim.schedule(at(1.0), Note("third"));

    assert!(!fired.cancel(&mut sim));
    assert!(!cancelled.cancel(&mut sim));
    assert_eq!(heir.status(&sim), EventStatus::Pending);
    assert_eq!(finish(&mut sim), ["0 first", "1 third"]);
}

#[test]
fn an_event_of_a_removed_agent_never_fires_though_its_handle_is_kept() {
    let (mut sim, id) = lab_with_worker();
    let mut worker = sim.get_mut(id).unwrap();
    let orphan = worker.schedule(at(1.0), Note("orphan"));
    worker.remove();
    sim.spawn(Worker::default()).schedule(at(2.0), Note("own"));

    assert_eq!(orphan.status(&sim), EventStatus::Cancelled);
    assert!(!orphan.cancel(&mut sim));
    assert_eq!(finish(&mut sim), ["2 own for Worker 2"]);
}

#[test]
fn a_payload_is_dropped_as_soon_as_its_event_is_cancelled_or_has_fired() {
    let (mut sim, token) = (lab(), Token::default());
    let typed = sim.schedule(at(9.0), Parcel(token.clone()));
    let captured = token.clone();
    let closure = sim.schedule_fn(at(9.0), move |lab| note(lab, held(&captured)));
    let schedule = sim.schedule(every(9.0), Parcel(token.clone()));
    sim.schedule(at(1.0), Parcel(token.clone()));
    assert_eq!(held(&token), 4);

    typed.cancel(&mut sim);
    assert_eq!(held(&token), 3);
    closure.cancel(&mut sim);
    assert_eq!(held(&token), 2);
    schedule.stop(&mut sim);
    assert_eq!(held(&token), 1);
    sim.run_until(1.0).unwrap();
    assert_eq!(held(&token), 0);
}

#[test]
fn an_event_at_an_infinite_time_stays_pending_and_keeps_no_run_alive() {
    let mut sim = lab();
    let never = sim.schedule(after(exponential_rate(0.0)), Note("never"));
    let outcome = sim.run().unwrap();
    assert_eq!(
        (outcome.ending, outcome.events, sim.now()),
        (Ending::Exhausted, 0, 0.0)
    );
    assert_eq!(never.status(&sim), EventStatus::Pending);
    assert!(never.cancel(&mut sim));
}

#[test]
fn mass_cancellation_spares_every_other_kind_of_entry() {
    let (mut sim, id) = lab_with_worker();
    let mut worker = sim.get_mut(id).unwrap();
    worker.on_idle = Some(|_| {});
    worker.start_action(job("work", 5.0));
    let mut other = sim.spawn(Worker::default());
    other.on_idle = Some(|_| {});
    other.wake();
    sim.schedule(every(3.0).count(1), Note("tick"));
    for time in 0..5_000 {
        sim.schedule(after(time), Note("cancelled"))
            .cancel(&mut sim);
    }
    assert_eq!(
        finish(&mut sim),
        [
            "0 start work",
            "0 idle after nothing",
            "3 tick",
            "5 complete work",
            "5 idle after work Completed"
        ]
    );
}

#[test]
fn order_holds_after_a_run_that_found_only_cancelled_events() {
    let mut sim = lab();
    let spread = (0..60).map(|step| 1000.0 + f64::from(step));
    for time in spread.chain([1e6; 60]) {
        sim.schedule(at(time), Note("cancelled")).cancel(&mut sim);
    }
    assert_eq!(sim.run().unwrap().events, 0);

    let times = || (1..=100).map(|step| step * 20).chain([2_000_000]);
    for time in times().rev() {
        sim.schedule(after(time), Note("due"));
    }
    let expected: Vec<_> = times().map(|time| format!("{time} due")).collect();
    assert_eq!(finish(&mut sim), expected);
}

#[test]
fn upcoming_lists_live_events_in_order_and_runs_none() {
    let (mut sim, id) = lab_with_worker();
    sim.schedule(at(3.0), Note("last"));
    sim.schedule(at(1.0), Note("cancelled")).cancel(&mut sim);
    let mut worker = sim.get_mut(id).unwrap();
    worker.start_action(job("work", 2.0));
    worker.wake();
    worker.schedule_fn(at(2.0).priority(Priority::High), |_| {});

    let listed: Vec<_> = sim
        .upcoming()
        .map(|next| {
            (
                next.time,
                next.priority,
                next.agent.map(|agent| agent.number),
                next.name,
            )
        })
        .collect();
    assert_eq!(
        listed,
        [
            (0.0, Priority::Low, Some(1), "on_idle"),
            (2.0, Priority::High, Some(1), "closure"),
            (2.0, Priority::Default, Some(1), "Job"),
            (3.0, Priority::Default, None, "Note"),
        ]
    );
    assert_eq!(sim.model().log, ["0 start work"]);
}
