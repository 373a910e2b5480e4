//! Models that would never end are told apart from those that are only large.

use modelly::prelude::*;
use modelly::{Ending, ErrorKind};

use crate::lab::{Note, Script, Worker, finish, job, lab_with_worker};

fn restart(worker: &mut Live<Worker>) {
    worker.start_action(job("again", 0.0).completing(restart));
}

fn restart_twice(worker: &mut Live<Worker>) {
    for _ in 0..2 {
        worker.start_action(job("again", 0.0).completing(restart_twice));
    }
}

fn cancel_and_restart(worker: &mut Live<Worker>) {
    worker.interrupt_for(job("again", 1.0).interrupted(cancel_and_restart));
    worker.cancel_action();
}

fn replace(worker: &mut Live<Worker>) {
    let mut heir = worker.spawn(Worker::default());
    heir.on_remove = Some(replace);
    heir.remove();
}

#[test]
fn endless_recursion_is_an_error_within_the_stack_of_a_test_thread() {
    for script in [
        restart as Script,
        restart_twice,
        cancel_and_restart,
        replace,
    ] {
        let check = move || {
            let (mut sim, id) = lab_with_worker();
            sim.get_mut(id).unwrap().schedule_fn(at(1.0), script);
            sim.schedule(at(2.0), Note("hooks run again"));
            let error = sim.run().unwrap_err();
            assert_eq!(error.kind(), &ErrorKind::EndlessRecursion { limit: 128 });
            assert_eq!(finish(&mut sim).last().unwrap(), "2 hooks run again");
        };
        let thread = std::thread::Builder::new().stack_size(2 << 20);
        thread.spawn(check).unwrap().join().unwrap();
    }
}

#[model(agents(Fan), events(Echo))]
#[derive(Default)]
struct Stadium {
    cheers: u64,
}

#[agent(actions(Cheer))]
struct Fan;

#[action(duration = 1)]
struct Cheer;

impl Action<Fan> for Cheer {
    fn on_complete(&mut self, fan: &mut Live<Fan>) {
        fan.model_mut().schedule(after(0), Echo(Some(4)));
    }
}

impl Behaviour for Fan {
    fn on_idle(fan: &mut Live<Self>, _: Option<Ended<Self>>) {
        fan.model_mut().cheers += 1;
    }
}

/// Comes this many times in all, or for ever.
struct Echo(Option<u32>);

impl Event<Stadium> for Echo {
    fn fire(&mut self, stadium: &mut Live<Stadium>) {
        if self.0 != Some(1) {
            stadium.schedule(after(0), Echo(self.0.map(|left| left - 1)));
        }
    }
}

#[test]
fn events_that_reschedule_each_other_at_one_instant_are_an_error() {
    let mut sim = Simulation::new(Stadium::default(), 1);
    sim.schedule(at(3.0), Echo(None));
    let error = sim.run_until(10.0).unwrap_err();
    assert!(matches!(
        error.kind(),
        ErrorKind::EndlessInstant {
            events: 5_000_000..
        }
    ));
    assert_eq!((error.time(), error.action()), (3.0, Some("Echo")));
}

#[test]
fn a_million_agents_may_act_at_one_instant() {
    let mut sim = Simulation::new(Stadium::default(), 1);
    for _ in 0..1_000_000 {
        sim.spawn(Fan).start_action(Cheer);
    }
    let outcome = sim.run().unwrap();
    assert_eq!(
        (outcome.ending, outcome.events),
        (Ending::Exhausted, 6_000_000)
    );
    assert_eq!((sim.now(), sim.model().cheers), (1.0, 1_000_000));
}
