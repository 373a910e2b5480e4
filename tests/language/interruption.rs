//! Pre-emption, and what becomes of interrupted actions.

use modelly::ErrorKind;
use modelly::prelude::*;

use crate::lab::{Job, Token, Worker, finish, held, job, lab_doing, lab_with_worker};

fn kept(worker: &Live<Worker>) -> Option<&'static str> {
    Some(worker.interrupted_action()?.data::<Job>()?.label)
}

#[test]
fn an_action_started_by_on_interrupt_keeps_its_place_and_the_caller_is_told() {
    let (mut sim, id) = lab_doing(job("a", 4.0).interrupted(|worker| {
        worker.start_action(job("b", 2.0));
    }));
    let mut worker = sim.get_mut(id).unwrap();
    assert!(!worker.interrupt_for(job("c", 1.0).priority(9.0)));
    assert_eq!(kept(&worker), Some("a"));
    assert_eq!(
        finish(&mut sim),
        ["0 start a", "0 interrupt a 0", "0 start b", "2 complete b"]
    );
}

#[test]
fn an_instant_action_in_on_interrupt_does_not_stand_in_the_way() {
    let (mut sim, id) = lab_doing(job("a", 4.0).interrupted(|worker| {
        worker.start_action(job("b", 0.0));
    }));
    assert!(sim.get_mut(id).unwrap().interrupt_for(job("c", 1.0)));
    assert_eq!(
        finish(&mut sim)[2..],
        ["0 start b", "0 complete b", "0 start c", "1 complete c"]
    );
}

#[test]
fn removal_in_on_interrupt_turns_the_incoming_action_away_without_an_error() {
    let token = Token::default();
    let (mut sim, id) = lab_doing(job("a", 4.0).holding(&token).interrupted(|worker| {
        assert!(!worker.is_busy());
        worker.remove();
    }));
    assert!(
        !sim.get_mut(id)
            .unwrap()
            .interrupt_for(job("c", 1.0).holding(&token))
    );
    assert_eq!(held(&token), 0);
    assert_eq!(finish(&mut sim), ["0 start a", "0 interrupt a 0"]);
}

#[test]
fn an_instant_action_that_fails_at_its_end_counts_as_started() {
    let (mut sim, id) = lab_doing(job("a", 4.0));
    assert!(sim.get_mut(id).unwrap().interrupt_for(Job {
        doomed: true,
        ..job("b", 0.0)
    }));
    assert_eq!(
        finish(&mut sim)[2..],
        ["0 start b", "0 fail b CompletionRequirement 1"]
    );
}

#[test]
fn nested_interruptions_are_taken_out_and_resumed_in_any_order() {
    for (order, ends) in [
        ([0, 1], ["10 complete a", "14 complete b"]),
        ([1, 0], ["8 complete b", "14 complete a"]),
    ] {
        let (mut sim, id) = lab_doing(job("a", 8.0));
        let mut stored = [(2.0, job("b", 5.0)), (3.0, job("c", 1.0))].map(|(time, incoming)| {
            sim.run_until(time).unwrap();
            let mut worker = sim.get_mut(id).unwrap();
            assert!(worker.interrupt_for(incoming));
            let taken = worker.take_interrupted();
            assert_eq!(kept(&worker), None);
            taken
        });
        let log = finish(&mut sim);
        assert_eq!(log.last().unwrap(), "4 complete c");
        for (index, end) in order.into_iter().zip(ends) {
            let action = stored[index].take().unwrap();
            assert_eq!(action.state(), ActionState::Interrupted);
            sim.get_mut(id).unwrap().start_action(action);
            assert_eq!(finish(&mut sim).last().unwrap(), end);
        }
    }
}

#[test]
fn a_model_that_never_resumes_piles_nothing_up() {
    let ((mut sim, id), token) = (lab_with_worker(), Token::default());
    let mut worker = sim.get_mut(id).unwrap();
    for label in ["a", "b", "c", "d"].repeat(2_500) {
        worker.interrupt_for(job(label, 1.0).holding(&token));
        assert!(held(&token) < 70);
    }
    assert_eq!(kept(&worker), Some("c"));
}

#[test]
fn of_interruptions_inside_one_another_the_inner_is_kept() {
    let (mut sim, id) = lab_doing(job("outer", 4.0).interrupted(|worker| {
        worker.start_action(job("inner", 2.0));
        worker.cancel_action();
    }));
    let mut worker = sim.get_mut(id).unwrap();
    worker.cancel_action();
    assert_eq!(kept(&worker), Some("inner"));
}

#[test]
fn a_busy_or_refused_resumption_leaves_the_action_with_the_agent() {
    let (mut sim, id) = lab_doing(job("a", 4.0));
    let mut worker = sim.get_mut(id).unwrap();
    worker.interrupt_for(job("b", 1.0).priority(1.0));

    let action = worker.take_interrupted().unwrap();
    assert!(!worker.interrupt_for(action));
    assert_eq!(kept(&worker), Some("a"));
    assert!(!worker.resume());
    assert_eq!(kept(&worker), Some("a"));
    assert_eq!(
        sim.run().unwrap_err().kind(),
        &ErrorKind::Busy { current: "Job" }
    );
}

#[test]
fn resuming_inside_the_actions_own_on_interrupt_is_an_error_that_loses_nothing() {
    let (mut sim, id) = lab_doing(job("a", 4.0).interrupted(|worker| assert!(!worker.resume())));
    sim.get_mut(id).unwrap().cancel_action();
    assert_eq!(sim.run().unwrap_err().kind(), &ErrorKind::StillInterrupting);
    assert!(sim.get_mut(id).unwrap().resume());
}

#[test]
fn a_hook_interrupts_another_agent_whose_hook_reaches_back() {
    let (mut sim, _) = lab_doing(job("victim", 4.0).interrupted(|victim| {
        victim.for_each::<Worker>(|other| {
            if other.id().number() == 2 {
                other.start_action(job("reply", 1.0));
            }
        });
    }));
    sim.spawn(Worker::default())
        .start_action(job("approach", 1.0).completing(|worker| {
            let first = worker.agents::<Worker>().next().unwrap().id();
            worker.get_mut(first).unwrap().cancel_action();
            assert!(worker.is_busy());
        }));
    assert_eq!(
        finish(&mut sim)[2..],
        [
            "1 complete approach",
            "1 interrupt victim 0.25",
            "1 start reply",
            "2 complete reply"
        ]
    );
}

#[model(agents(Clerk))]
struct Office;

#[agent(actions(Task))]
struct Clerk;

#[action(duration = 4)]
struct Task {
    from_boss: bool,
}

impl Behaviour for Clerk {
    fn should_interrupt(
        _: &Live<Self>,
        current: ActionRef<Self>,
        incoming: ActionRef<Self>,
    ) -> bool {
        assert_eq!(
            (current.state(), incoming.state()),
            (ActionState::Active, ActionState::Pending)
        );
        incoming.data::<Task>().unwrap().from_boss && current.progress() < 0.5
    }
}

#[test]
fn should_interrupt_sees_the_data_and_progress_of_both_actions() {
    let mut sim = Simulation::new(Office, 1);
    let id = sim.spawn(Clerk).id();
    let started =
        [(0.0, false), (1.0, false), (1.0, true), (3.0, true)].map(|(time, from_boss)| {
            sim.run_until(time).unwrap();
            sim.get_mut(id).unwrap().interrupt_for(Task { from_boss })
        });
    assert_eq!(started, [true, false, true, false]);
}

#[test]
fn another_agent_can_take_over_an_interrupted_action() {
    let (mut sim, first) = lab_doing(job("work", 10.0));
    sim.run_until(4.0).unwrap();
    let mut worker = sim.get_mut(first).unwrap();
    worker.cancel_action();
    let work = worker.take_interrupted().unwrap();
    worker.remove();
    sim.spawn(Worker::default()).start_action(work);
    assert_eq!(finish(&mut sim)[2..], ["4 resume work", "10 complete work"]);
}
