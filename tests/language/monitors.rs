//! Closures that look on without taking part.

use modelly::Ending;
use modelly::prelude::*;
use serde::{Deserialize, Serialize};

#[model(agents(Caller))]
#[derive(Clone, Serialize, Deserialize)]
struct Desk {
    lines: Resource,
    wakes: u32,
    draws: Vec<f64>,
    /// The time, the queue and the wakes.
    seen: Vec<(f64, usize, u32)>,
}

#[agent(actions(Call))]
#[derive(Clone, Serialize, Deserialize)]
struct Caller;

#[action(agent = Caller, uses = lines, duration = 3.0, patience = 2.0)]
struct Call;

impl Behaviour for Caller {
    fn on_idle(caller: &mut Live<Self>, _: Option<Ended<Self>>) {
        caller.model_mut().wakes += 1;
    }
}

fn look(desk: &mut Live<Desk>) {
    let seen = (desk.now(), desk.lines.queue_length(desk), desk.wakes);
    desk.seen.push(seen);
}

fn draw(desk: &mut Live<Desk>) {
    let drawn = desk.draw(uniform(0.0, 1.0));
    desk.draws.push(drawn);
}

/// One caller gives up at 2, and the other is done at 3.
fn desk() -> Simulation<Desk> {
    let desk = Desk {
        lines: Resource::new(1),
        wakes: 0,
        draws: Vec::new(),
        seen: Vec::new(),
    };
    let mut sim = Simulation::new(desk, 1);
    for _ in 0..2 {
        sim.spawn(Caller).start_action(Call);
    }
    sim
}

const SEEN: [(f64, usize, u32); 4] = [(0.0, 1, 0), (1.0, 1, 0), (2.0, 0, 1), (3.0, 0, 2)];

#[test]
fn a_monitor_sees_whole_instants_and_keeps_no_run_going() {
    let mut sim = desk();
    sim.monitor(every(1.0).start(0.0), look);
    let outcome = sim.run().unwrap();
    assert_eq!(outcome, desk().run().unwrap());
    assert_eq!((sim.now(), &sim.model().seen[..]), (3.0, &SEEN[..]));
    sim.run_until(5.0).unwrap();
    assert_eq!(sim.model().seen[4..], [(4.0, 0, 2), (5.0, 0, 2)]);
}

#[test]
fn stepping_shows_it_the_same() {
    let mut sim = desk();
    sim.monitor(every(1.0).start(0.0), look);
    while sim.step().unwrap() {}
    assert_eq!((sim.now(), &sim.model().seen[..]), (3.0, &SEEN[..]));
}

#[test]
fn its_draws_leave_those_of_the_model_alone() {
    let draws = |is_monitored| {
        let mut sim = desk();
        if is_monitored {
            sim.monitor(every(exponential_mean(0.1)), |desk| _ = desk.chance(0.5));
        }
        sim.schedule_fn(every(exponential_mean(1.0)).count(9), draw);
        sim.run().unwrap();
        (sim.now(), sim.model().draws.clone())
    };
    assert_eq!(draws(true), draws(false));
}

#[test]
fn monitors_take_turns_and_can_end_or_stop_the_run() {
    let mut sim = desk();
    sim.monitor(every(0.5).count(2), |desk| desk.wakes += 10);
    sim.monitor(every(1.0), look);
    sim.monitor(at_times([2.5]), |desk| desk.stop());
    assert_eq!(sim.run().unwrap().ending, Ending::Stopped);
    assert_eq!(sim.now(), 2.5);
    assert_eq!(sim.model().seen, [(1.0, 1, 20), (2.0, 0, 21)]);
}

#[test]
fn it_goes_on_in_a_fork_and_after_a_checkpoint() {
    let set_up = || {
        let mut sim = desk();
        sim.monitor(every(1.0).start(0.0), look);
        sim.monitor(every(exponential_mean(0.2)), draw);
        sim
    };
    let (mut whole, mut half, mut loaded) = (set_up(), set_up(), set_up());
    let directory = tempfile::tempdir().unwrap();
    whole.run().unwrap();
    half.run_until(1.0).unwrap();
    half.save(directory.path().join("half")).unwrap();
    loaded.load(directory.path().join("half")).unwrap();
    for mut copy in [half.fork().unwrap(), loaded] {
        copy.run().unwrap();
        assert_eq!(copy.model().seen, SEEN);
        assert_eq!(copy.model().draws, whole.model().draws);
    }
    let error = desk().load(directory.path().join("half")).unwrap_err();
    assert!(error.to_string().contains("schedule the same ones"));
}

#[test]
fn a_bad_interval_is_an_error() {
    let mut sim = desk();
    sim.monitor(every(0.0), look);
    let error = sim.run().unwrap_err().to_string();
    assert!(error.contains("`interval` of `every` is 0"), "{error}");
}
