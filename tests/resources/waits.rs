//! `on_wait` and `time_waited`.

use modelly::prelude::*;

#[model(agents(Robot))]
struct Depot {
    charger: Resource,
    log: Vec<String>,
}

#[agent(actions(Charge))]
struct Robot;

type Script = fn(&mut Live<Robot>);

#[action(agent = Robot, uses = charger, with = self.helper, duration = 4, patience = 9)]
#[derive(Default)]
struct Charge {
    helper: Option<Id<Robot>>,
    on_wait: Option<Script>,
}

fn note(robot: &mut Live<Robot>, what: &str) {
    let (now, number, waited) = (robot.now(), robot.id().number(), robot.time_waited());
    let line = format!("{now}: {number} {what} {waited:?}");
    robot.model_mut().log.push(line);
}

impl Action<Robot> for Charge {
    fn on_wait(&mut self, robot: &mut Live<Robot>) {
        let state = robot.current_action().unwrap().state();
        assert_eq!(state, ActionState::Waiting);
        note(robot, "waits");
        if let Some(script) = self.on_wait {
            script(robot);
        }
    }

    fn on_start(&mut self, robot: &mut Live<Robot>) {
        note(robot, "starts");
    }

    fn on_interrupt(&mut self, robot: &mut Live<Robot>, _: f64) {
        note(robot, "is interrupted");
    }

    fn on_fail(&mut self, robot: &mut Live<Robot>, reason: Failure, _: f64) {
        note(robot, &format!("{reason:?}"));
    }
}

/// It is time 1, and the first robot has the charger until 4.
fn busy_depot() -> Simulation<Depot> {
    let (charger, log) = (Resource::new(1), Vec::new());
    let mut sim = Simulation::new(Depot { charger, log }, 1);
    sim.spawn(Robot).start_action(Charge::default());
    sim.run_until(1.0).unwrap();
    sim
}

#[test]
fn only_an_action_that_waits_hears_of_it_and_it_learns_how_long() {
    let mut sim = busy_depot();
    let id = sim.spawn(Robot).id();
    sim.get_mut(id).unwrap().start_action(Charge::default());
    for (time, waited) in [(3.0, Some(2.0)), (7.0, Some(3.0)), (8.0, None)] {
        sim.run_until(time).unwrap();
        assert_eq!(sim.get_mut(id).unwrap().time_waited(), waited);
    }
    let log = [
        "0: 1 starts Some(0.0)",
        "1: 2 waits Some(0.0)",
        "4: 2 starts Some(3.0)",
    ];
    assert_eq!(sim.model().log, log);
}

#[test]
fn whatever_on_wait_does_to_the_action_leaves_the_queue_in_order() {
    let cases: [(Script, ActionState, &str); 5] = [
        (
            |robot| assert!(robot.cancel_action()),
            ActionState::Interrupted,
            "1: 3 is interrupted None",
        ),
        (
            |robot| robot.remove(),
            ActionState::Interrupted,
            "1: 3 waits Some(0.0)",
        ),
        (
            |robot| assert!(!robot.finish_action()),
            ActionState::Waiting,
            "4: 3 starts Some(3.0)",
        ),
        (
            |robot| assert!(!robot.interrupt_for(Charge::default())),
            ActionState::Waiting,
            "4: 3 starts Some(3.0)",
        ),
        (
            |robot| {
                let helper = robot.agents::<Robot>().nth(1).unwrap().id();
                robot.get_mut(helper).unwrap().remove();
            },
            ActionState::Failed,
            "1: 3 PartnerGone None",
        ),
    ];
    for (script, state, last) in cases {
        let mut sim = busy_depot();
        let (helper, on_wait) = (Some(sim.spawn(Robot).id()), Some(script));
        assert_eq!(
            sim.spawn(Robot).start_action(Charge { helper, on_wait }),
            state
        );
        assert_eq!(sim.run().unwrap().waiting, []);
        assert_eq!(sim.model().log.last().unwrap(), last);
        let charger = sim.model().charger;
        assert_eq!((charger.in_use(&sim), charger.queue_length(&sim)), (0, 0));
        assert!(sim.now() < 9.0, "its patience is forgotten");
    }
}
