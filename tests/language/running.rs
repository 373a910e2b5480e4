//! Running, stepping and stopping.

use modelly::Ending;
use modelly::prelude::*;

use crate::lab::{Lab, Note, Worker, finish, job, lab, lab_doing, note};

#[test]
fn running_until_now_runs_what_is_due() {
    let mut sim = lab();
    sim.schedule(at(0.0), Note("due"));
    sim.schedule(at(1.0), Note("later"));
    let outcome = sim.run_until(0.0).unwrap();
    assert_eq!((outcome.ending, outcome.events), (Ending::TimeReached, 1));
    assert_eq!(sim.model().log, ["0 due"]);
}

#[test]
fn running_to_exhaustion_leaves_the_clock_at_the_last_event() {
    let mut sim = lab();
    sim.schedule(at(3.0), Note("last"));
    sim.schedule(at(8.0), Note("cancelled")).cancel(&mut sim);
    assert_eq!(
        (sim.run().unwrap().ending, sim.now()),
        (Ending::Exhausted, 3.0)
    );
    assert_eq!(
        (sim.run_for(2.0).unwrap().ending, sim.now()),
        (Ending::Exhausted, 5.0)
    );
}

#[test]
fn a_clock_may_start_below_zero() {
    let mut sim = Simulation::starting_at(-3.0, Lab::default(), 1);
    sim.schedule(every(1.5).count(3), Note("tick"));
    let mut worker = sim.spawn(Worker::default());
    worker.start_action(job("work", 4.0));
    let id = worker.id();
    sim.run_until(-2.0).unwrap();
    let action = sim.get(id).unwrap().current_action().unwrap();
    assert_eq!((action.progress(), action.remaining_time()), (0.25, 3.0));
    assert_eq!(
        finish(&mut sim),
        [
            "-3 start work",
            "-1.5 tick",
            "0 tick",
            "1 complete work",
            "1.5 tick"
        ]
    );
}

#[test]
fn stopping_ends_the_run_after_the_event_and_the_next_run_goes_on() {
    let (mut sim, id) = lab_doing(job("work", 2.0).completing(|worker| {
        worker.stop();
        note(worker, "still running");
    }));
    sim.get_mut(id).unwrap().on_idle = Some(|_| {});
    assert_eq!(
        (sim.run_until(10.0).unwrap().ending, sim.now()),
        (Ending::Stopped, 2.0)
    );
    assert_eq!(sim.model().log[1..], ["2 complete work", "2 still running"]);
    assert_eq!(finish(&mut sim)[3..], ["2 idle after work Completed"]);
}

#[test]
fn a_step_runs_one_event_and_a_wake_is_one() {
    let (mut sim, id) = lab_doing(job("work", 2.0));
    sim.get_mut(id).unwrap().on_idle = Some(|_| {});
    assert!(sim.step().unwrap());
    assert_eq!(sim.model().log[1..], ["2 complete work"]);
    assert!(sim.step().unwrap());
    assert_eq!(sim.model().log[2..], ["2 idle after work Completed"]);
    assert_eq!((sim.step().unwrap(), sim.now()), (false, 2.0));
}

#[test]
fn a_stop_makes_the_next_step_false_once() {
    let mut sim = lab();
    sim.schedule_fn(at(1.0), |lab| {
        note(lab, "stop");
        lab.stop();
    });
    sim.schedule(at(2.0), Note("later"));
    let steps = [(); 4].map(|()| (sim.step().unwrap(), sim.now()));
    assert_eq!(
        steps,
        [(true, 1.0), (false, 1.0), (true, 2.0), (false, 2.0)]
    );
}

#[model(agents(Ant))]
#[derive(Default)]
struct Nest {
    trace: Vec<(f64, u64, &'static str)>,
}

#[agent(actions(Carry, Dodge), events(Scare, Tire, Perish))]
#[derive(Default)]
struct Ant {
    loads: u32,
}

// Whole durations make ties, and the rest make completions that are alone in their instant.
#[action(agent = Ant, duration = |ant| match ant.id().number() % 2 {
    0 => constant(1.0),
    _ => uniform(0.5, 1.5),
})]
struct Carry;

#[action(duration = 0.5, priority = 1)]
struct Dodge;

fn mark(ant: &mut Live<Ant>, what: &'static str) {
    let line = (ant.now(), ant.id().number(), what);
    ant.model_mut().trace.push(line);
}

impl Action<Ant> for Carry {
    fn on_complete(&mut self, ant: &mut Live<Ant>) {
        mark(ant, "carried");
        ant.loads += 1;
        let priorities = [Priority::High, Priority::Default, Priority::Low];
        if ant.chance(0.5) {
            let priority = ant
                .choose(&priorities.map(|priority| (priority, 1.0)))
                .unwrap();
            ant.schedule_fn(after(0).priority(priority), |ant| mark(ant, "echo"));
        }
    }
}

impl Behaviour for Ant {
    fn on_spawn(ant: &mut Live<Self>) {
        ant.wake();
    }

    fn on_idle(ant: &mut Live<Self>, _: Option<Ended<Self>>) {
        mark(ant, "idle");
        if !ant.resume() {
            ant.start_action(Carry);
        }
    }
}

conditional_event! {
    Scare for Ant {
        rate: |ant| 0.1 * f64::from(1 + ant.loads),
        repeat: true,
        then: |ant| {
            mark(ant, "scared");
            ant.interrupt_for(Dodge);
        },
    }

    Tire for Ant {
        when: |ant| ant.loads % 2 == 1,
        repeat: on_rise,
        priority: Priority::Low,
        then: |ant| mark(ant, "tired"),
    }

    Perish for Ant {
        when: |ant| ant.loads >= 5,
        after: exponential_mean(2.0),
        then: |ant| {
            mark(ant, "perished");
            ant.remove();
            if ant.now() < 40.0 {
                ant.spawn(Ant::default());
            }
        },
    }
}

fn nest(seed: u64) -> Simulation<Nest> {
    let mut sim = Simulation::new(Nest::default(), seed);
    for _ in 0..100 {
        sim.spawn(Ant::default());
    }
    sim
}

#[test]
fn steps_and_split_runs_give_the_trace_of_one_run() {
    let mut whole = nest(5);
    let events = whole.run().unwrap().events;
    assert!(events > 5_000);

    let (mut stepped, mut steps) = (nest(5), 0);
    while stepped.step().unwrap() {
        steps += 1;
    }
    assert_eq!(steps, events);
    assert_eq!(stepped.model().trace, whole.model().trace);

    let (mut split, mut sum) = (nest(5), 0);
    while split.count::<Ant>() > 0 {
        sum += split.run_for(0.125).unwrap().events;
        assert!(split.upcoming().is_sorted_by_key(|next| next.time));
    }
    assert_eq!(sum, events);
    assert_eq!(split.model().trace, whole.model().trace);
}

#[test]
fn another_seed_gives_another_trace() {
    let trace = |seed| {
        let mut sim = nest(seed);
        sim.run_until(3.0).unwrap();
        sim.model().trace.clone()
    };
    assert_ne!(trace(5), trace(6));
}

#[test]
fn a_trace_prints_its_times_to_the_precision_asked_for() {
    let mut sim = Simulation::starting_at(0.125, Lab::default(), 1);
    sim.start_trace(Trace::all());
    sim.spawn(Worker::default());
    let log = sim.trace().unwrap();
    assert_eq!(format!("{log}"), "0.125 Worker 1: spawned\n");
    assert_eq!(format!("{log:.1}"), "0.1 Worker 1: spawned\n");
}
