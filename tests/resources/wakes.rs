//! An action that could have waited wakes its agent, even in the instant in which `on_idle` began it.

use modelly::prelude::*;

#[model(agents(Robot))]
struct Depot {
    jobs: Store<u32>,
    bay: Resource,
    log: Vec<(f64, u64, Option<&'static str>)>,
}

#[agent(actions(TakeJob, Dock, Greet))]
struct Robot {
    /// What it does at each `on_idle`, from the last to the first.
    plan: Vec<Step>,
}

type Step = fn(&mut Live<Robot>);

#[action(agent = Robot, takes = jobs, duration = 0)]
struct TakeJob;

#[action(agent = Robot, uses = bay, duration = 5, patience = 0)]
struct Dock;

#[action(agent = Robot, with = self.0, duration = 0)]
struct Greet(Id<Robot>);

impl Behaviour for Robot {
    fn on_idle(robot: &mut Live<Self>, previous: Option<Ended<Self>>) {
        let previous = previous.map(|action| action.name());
        let entry = (robot.now(), robot.id().number(), previous);
        robot.model_mut().log.push(entry);
        if let Some(step) = robot.plan.pop() {
            step(robot);
        }
    }
}

fn depot(bay: Resource, plans: &[&[Step]]) -> Simulation<Depot> {
    let (jobs, log) = (Store::default(), Vec::new());
    let mut sim = Simulation::new(Depot { jobs, bay, log }, 1);
    for plan in plans {
        let plan = plan.to_vec();
        sim.spawn(Robot { plan }).wake();
    }
    sim
}

#[test]
fn an_agent_decides_again_after_each_item_that_was_ready() {
    let take: Step = |robot| _ = robot.start_action(TakeJob);
    let mut sim = depot(Resource::new(1), &[&[take; 2]]);
    let jobs = sim.model().jobs;
    for job in 0..3 {
        jobs.try_put(&mut sim, job).unwrap();
    }
    assert_eq!(sim.run().unwrap().stalled, 0);
    let taken = (0.0, 1, Some("TakeJob"));
    assert_eq!(sim.model().log, [(0.0, 1, None), taken, taken]);
    assert_eq!(jobs.count(&sim), 1);
}

#[test]
fn an_agent_decides_again_after_balking_or_reneging_at_once() {
    let dock: Step = |robot| _ = robot.start_action(Dock);
    for bay in [Resource::new(1), Resource::new(1).queue_limit(0)] {
        let mut sim = depot(bay, &[&[dock], &[dock]]);
        assert_eq!(sim.run().unwrap().stalled, 0);
        let ended = [(0.0, 2, Some("Dock")), (5.0, 1, Some("Dock"))];
        assert_eq!(sim.model().log[2..], ended);
    }
}

#[test]
fn both_decide_again_after_a_joint_action_of_no_duration() {
    let greet: Step = |robot| {
        let first = robot.agents::<Robot>().next().unwrap().id();
        robot.start_action(Greet(first));
    };
    let mut sim = depot(Resource::new(1), &[&[], &[greet]]);
    assert_eq!(sim.run().unwrap().stalled, 0);
    let greeted = [(0.0, 2, Some("Greet")), (0.0, 1, Some("Greet"))];
    assert_eq!(sim.model().log[2..], greeted);
}

#[test]
fn retrying_a_full_queue_for_ever_is_an_error() {
    fn retry(robot: &mut Live<Robot>) {
        robot.model_mut().log.clear();
        robot.plan.push(retry);
        robot.start_action(Dock);
    }
    let mut sim = depot(Resource::new(1).queue_limit(0), &[&[retry], &[retry]]);
    let error = sim.run().unwrap_err();
    assert!(matches!(
        error.kind(),
        modelly::ErrorKind::EndlessInstant { .. }
    ));
}
