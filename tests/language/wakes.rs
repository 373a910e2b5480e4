//! Explicit wakes, and what the wake guard reports.

use std::sync::Mutex;

use modelly::prelude::*;
use tracing::level_filters::LevelFilter;
use tracing::{Dispatch, Level, Metadata, Subscriber, span};

use crate::lab::{Lab, Note, Script, Worker, finish, job, lab, lab_doing};

fn idler(script: Script) -> Worker {
    Worker {
        on_idle: Some(script),
        ..Worker::default()
    }
}

/// Its second wake is dropped, which leaves it with nothing to do.
fn spawn_staller(sim: &mut Simulation<Lab>) -> Id<Worker> {
    let mut worker = sim.spawn(idler(|worker| _ = worker.start_action(job("blink", 0.0))));
    worker.wake();
    worker.id()
}

#[test]
fn spawning_sends_no_wake() {
    let mut sim = lab();
    sim.spawn(idler(|_| {}));
    let outcome = sim.run().unwrap();
    assert_eq!((outcome.events, outcome.stalled), (0, 0));
}

#[test]
fn explicit_wakes_merge_and_pass_no_previous_action() {
    let (mut sim, id) = lab_doing(job("work", 1.0));
    sim.run_until(2.0).unwrap();
    let mut worker = sim.get_mut(id).unwrap();
    worker.on_idle = Some(|_| {});
    worker.wake();
    worker.wake();
    sim.schedule(at(2.0), Note("first"));
    assert_eq!(finish(&mut sim)[2..], ["2 first", "2 idle after nothing"]);
}

#[test]
fn an_explicit_wake_leaves_a_pending_one_its_previous_action() {
    let (mut sim, _) = lab_doing(job("work", 1.0).completing(|worker| {
        worker.on_idle = Some(|_| {});
        worker.wake();
    }));
    assert_eq!(finish(&mut sim)[2..], ["1 idle after work Completed"]);
}

#[test]
fn the_data_of_an_interrupted_action_stays_with_the_agent() {
    let (mut sim, id) = lab_doing(job("work", 1.0));
    let mut worker = sim.get_mut(id).unwrap();
    worker.on_idle = Some(|worker| _ = worker.resume());
    worker.cancel_action();
    assert_eq!(
        finish(&mut sim)[2..],
        [
            "0 idle after - Interrupted",
            "0 resume work",
            "1 complete work",
            "1 idle after work Completed"
        ]
    );
}

#[test]
fn the_outcome_counts_stalled_agents_and_names_the_first() {
    let mut sim = lab();
    sim.spawn(idler(|_| {})).wake();
    for _ in 0..3 {
        spawn_staller(&mut sim);
    }
    let outcome = sim.run_until(5.0).unwrap();
    assert_eq!(outcome.stalled, 3);
    assert_eq!(outcome.first_stalled.unwrap().to_string(), "Worker 2");
}

#[test]
fn a_stall_stays_counted_whatever_becomes_of_the_agent() {
    let cures: [Script; 4] = [
        |worker| _ = worker.start_action(job("work", 9.0)),
        |worker| _ = worker.schedule(after(9.0), Note("later")),
        |worker| {
            worker.on_idle = None;
            worker.wake();
        },
        |worker| {
            worker.remove();
            worker.spawn(Worker::default());
        },
    ];
    for cure in cures {
        let mut sim = lab();
        let id = spawn_staller(&mut sim);
        assert_eq!(sim.run_until(1.0).unwrap().stalled, 1);
        cure(&mut sim.get_mut(id).unwrap());
        let outcome = sim.run_until(2.0).unwrap();
        assert_eq!(outcome.stalled, 1);
        assert_eq!(outcome.first_stalled.unwrap().to_string(), "Worker 1");
    }
}

#[test]
fn an_agent_that_is_set_going_or_removed_in_the_same_event_has_not_stalled() {
    let scripts: [Script; 3] = [
        |worker| _ = worker.start_action(job("work", 9.0)),
        |worker| worker.wake(),
        |worker| worker.remove(),
    ];
    for script in scripts {
        let mut sim = lab();
        let mut worker = sim.spawn(idler(|worker| {
            worker.on_idle = None;
            let script = worker.on_remove.take().unwrap();
            worker.start_action(job("blink", 0.0).completing(script));
        }));
        worker.on_remove = Some(script);
        worker.wake();
        assert_eq!(sim.run().unwrap().stalled, 0);
    }
}

#[test]
fn an_explicit_wake_is_never_dropped() {
    let mut sim = lab();
    let id = sim.spawn(idler(|_| {})).id();
    for _ in 0..2 {
        sim.get_mut(id).unwrap().wake();
        sim.run().unwrap();
    }
    assert_eq!(finish(&mut sim), ["0 idle after nothing"; 2]);
}

/// Keeps the level of each `tracing` event.
struct Listener(LevelFilter, Mutex<Vec<Level>>);

impl Subscriber for Listener {
    fn max_level_hint(&self) -> Option<LevelFilter> {
        Some(self.0)
    }

    fn enabled(&self, _: &Metadata) -> bool {
        true
    }

    fn event(&self, event: &tracing::Event) {
        self.1.lock().unwrap().push(*event.metadata().level());
    }

    fn new_span(&self, _: &span::Attributes) -> span::Id {
        span::Id::from_u64(1)
    }

    fn record(&self, _: &span::Id, _: &span::Record) {}
    fn record_follows_from(&self, _: &span::Id, _: &span::Id) {}
    fn enter(&self, _: &span::Id) {}
    fn exit(&self, _: &span::Id) {}
}

#[test]
fn each_dropped_wake_is_a_debug_event() {
    // With a single dispatcher, `tracing` would let another test's thread mute the call site.
    let [_silent, dispatch] = [LevelFilter::OFF, LevelFilter::DEBUG]
        .map(|level| Dispatch::new(Listener(level, Mutex::default())));
    let mut sim = lab();
    spawn_staller(&mut sim);
    spawn_staller(&mut sim);
    tracing::dispatcher::with_default(&dispatch, || sim.run().unwrap());
    let listener = dispatch.downcast_ref::<Listener>().unwrap();
    assert_eq!(*listener.1.lock().unwrap(), [Level::DEBUG; 2]);
}

#[test]
fn the_guard_holds_for_an_action_too_short_to_move_the_clock() {
    let (mut sim, id) = lab_doing(job("a", 1.0));
    sim.get_mut(id).unwrap().on_idle = Some(|worker| _ = worker.start_action(job("b", 1e-20)));
    assert_eq!(sim.run().unwrap().stalled, 1);
    assert_eq!(
        sim.model().log[2..],
        ["1 idle after a Completed", "1 start b", "1 complete b"]
    );
}
