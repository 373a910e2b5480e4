//! An action's options, states and hooks.

use modelly::Ending;
use modelly::prelude::*;

use crate::lab::{Job, Token, finish, held, job, lab_doing, lab_with_worker, note};

#[model(agents(Walker))]
struct Park {
    pace: f64,
}

#[agent(actions(Walk, Sit))]
struct Walker {
    stubborn: bool,
}

#[action(agent = Walker, name = "strolling", priority = self.urgency,
         duration = |walker| self.distance * walker.model().pace,
         interruptible = |walker| !walker.stubborn)]
struct Walk {
    distance: f64,
    urgency: u8,
}

#[action(duration = uniform(4.0, 6.0))]
struct Sit;

#[test]
fn options_read_the_action_the_agent_and_the_model_once() {
    let mut sim = Simulation::new(Park { pace: 2.0 }, 1);
    let mut walker = sim.spawn(Walker { stubborn: true });
    walker.start_action(Walk {
        distance: 4.0,
        urgency: 3,
    });
    walker.stubborn = false;
    walker.model_mut().pace = 100.0;

    let walk = walker.current_action().unwrap();
    assert_eq!(
        (walk.name(), walk.duration(), walk.priority()),
        ("strolling", 8.0, 3.0)
    );
    assert!(!walk.is_interruptible());
    assert!(walk.is::<Walk>() && !walk.is::<Sit>());
    assert_eq!(walk.data::<Walk>().unwrap().distance, 4.0);
    assert!(walk.data::<Sit>().is_none());
}

#[test]
fn an_action_with_only_a_duration_has_the_default_options() {
    let mut sim = Simulation::new(Park { pace: 1.0 }, 1);
    let mut walker = sim.spawn(Walker { stubborn: true });
    walker.start_action(Sit);
    let sit = *walker.current_action().unwrap();
    assert_eq!(
        (sit.name(), sit.priority(), sit.is_interruptible()),
        ("Sit", 0.0, true)
    );
    assert!((4.0..6.0).contains(&sit.duration()));
    sim.run().unwrap();
    assert_eq!(sim.now(), sit.duration());
}

#[test]
fn on_fail_is_told_which_requirement_failed() {
    let (mut sim, id) = lab_doing(Job {
        doomed: true,
        ..job("late", 2.0)
    });
    sim.run().unwrap();
    let mut worker = sim.get_mut(id).unwrap();
    worker.unfit = true;
    assert_eq!(worker.start_action(job("early", 1.0)), ActionState::Failed);
    assert_eq!(
        finish(&mut sim)[1..],
        [
            "2 fail late CompletionRequirement 1",
            "2 fail early StartRequirement 0"
        ]
    );
}

#[test]
fn a_cancel_in_on_start_waits_for_the_hook_and_leaves_no_completion() {
    let (mut sim, id) = lab_with_worker();
    let state = sim
        .get_mut(id)
        .unwrap()
        .start_action(job("work", 4.0).starting(|worker| {
            assert!(worker.cancel_action() && worker.is_busy());
            note(worker, "hook returns");
        }));
    assert_eq!(state, ActionState::Interrupted);
    sim.run_until(3.0).unwrap();
    assert!(sim.get_mut(id).unwrap().resume());
    assert_eq!(
        finish(&mut sim),
        [
            "0 start work",
            "0 hook returns",
            "0 interrupt work 0",
            "3 resume work",
            "7 complete work"
        ]
    );
}

#[test]
fn interrupt_for_is_refused_in_on_start() {
    let (mut sim, _) = lab_doing(job("work", 4.0).starting(|worker| {
        let started = worker.interrupt_for(job("urgent", 1.0).priority(9.0));
        note(worker, started);
    }));
    assert_eq!(
        finish(&mut sim),
        ["0 start work", "0 false", "4 complete work"]
    );
}

#[test]
fn removal_in_on_start_abandons_the_action() {
    for duration in [0.0, 4.0] {
        let (mut sim, _) = lab_doing(job("work", duration).starting(|worker| {
            worker.on_idle = Some(|_| {});
            worker.remove();
        }));
        assert_eq!(finish(&mut sim), ["0 start work"]);
    }
}

#[test]
fn an_open_ended_action_stays_at_progress_zero_and_counts_its_time() {
    let (mut sim, id) = lab_doing(job("wait", f64::INFINITY));
    assert_eq!(
        (sim.run().unwrap().ending, sim.now()),
        (Ending::Exhausted, 0.0)
    );
    sim.run_until(3.0).unwrap();
    sim.get_mut(id).unwrap().cancel_action();
    sim.run_until(5.0).unwrap();
    sim.get_mut(id).unwrap().resume();
    sim.run_until(7.0).unwrap();

    let mut worker = sim.get_mut(id).unwrap();
    let wait = worker.current_action().unwrap();
    assert_eq!(
        (wait.progress(), wait.elapsed_time(), wait.remaining_time()),
        (0.0, 5.0, f64::INFINITY)
    );
    assert!(worker.finish_action());
    assert_eq!(
        finish(&mut sim)[1..],
        ["3 interrupt wait 0", "5 resume wait", "7 complete wait"]
    );
}

#[test]
fn finishing_early_completes_once() {
    let (mut sim, id) = lab_doing(job("work", 4.0));
    sim.run_until(1.0).unwrap();
    let mut worker = sim.get_mut(id).unwrap();
    assert!(worker.finish_action());
    assert!(!worker.finish_action());
    assert_eq!(finish(&mut sim), ["0 start work", "1 complete work"]);
}

#[test]
fn finishing_early_still_asks_the_completion_requirement() {
    let (mut sim, id) = lab_doing(Job {
        doomed: true,
        ..job("work", 4.0)
    });
    sim.get_mut(id).unwrap().finish_action();
    assert_eq!(
        finish(&mut sim)[1..],
        ["0 fail work CompletionRequirement 1"]
    );
}

#[test]
fn an_action_is_on_record_but_its_data_is_lent_during_its_own_hook() {
    let (mut sim, _) = lab_doing(job("work", 4.0).starting(|worker| {
        let action = worker.current_action().unwrap();
        let seen = (
            action.state(),
            action.duration(),
            action.data::<Job>().is_some(),
        );
        note(worker, format!("{seen:?}"));
    }));
    assert_eq!(finish(&mut sim)[1], "0 (Active, 4.0, false)");
}

#[test]
fn a_completed_action_is_dropped_with_its_wake() {
    let token = Token::default();
    let (mut sim, _) = lab_doing(job("work", 1.0).holding(&token));
    assert_eq!(held(&token), 1);
    sim.run().unwrap();
    assert_eq!(held(&token), 0);
}

#[test]
fn is_doing_names_the_current_action_and_no_other() {
    let mut sim = Simulation::new(Park { pace: 1.0 }, 1);
    let mut walker = sim.spawn(Walker { stubborn: false });
    walker.start_action(Sit);
    assert!(walker.is_doing::<Sit>() && !walker.is_doing::<Walk>());
    walker.finish_action();
    assert!(!walker.is_doing::<Sit>());
}

impl Action<Walker> for Sit {
    fn on_start(&mut self, walker: &mut Live<Walker>) {
        walker.model_mut().pace *= 2.0;
    }
}

#[test]
fn without_an_on_resume_a_resumption_calls_on_start_again() {
    let mut sim = Simulation::new(Park { pace: 1.0 }, 1);
    let mut walker = sim.spawn(Walker { stubborn: false });
    walker.start_action(Sit);
    assert!(walker.cancel_action() && walker.resume());
    assert_eq!(sim.model().pace, 4.0);
}
