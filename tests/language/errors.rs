//! Misuse ends the run with an error that says what, when, who and where.

use modelly::prelude::*;
use modelly::{ErrorKind, EventStatus};

use crate::lab::{Lab, Note, Script, Worker, finish, job, lab, lab_doing, lab_with_worker, note};

#[test]
fn an_error_names_the_time_the_agent_the_action_and_the_line() {
    let (mut sim, id) = lab_doing(job("work", 4.0));
    let line = line!() + 2;
    let misuse: Script = |worker| {
        worker.start_action(job("second", 1.0));
    };
    sim.get_mut(id).unwrap().schedule_fn(at(1.5), misuse);
    let error = sim.run().unwrap_err();
    assert_eq!((error.time(), error.action()), (1.5, Some("Job")));
    assert_eq!(
        (error.location().file(), error.location().line()),
        (file!(), line)
    );
    assert_eq!(
        error.to_string(),
        format!(
            "at time 1.5, Worker 1, `Job`: the agent is busy with `Job`; \
             use `interrupt_for`, or `cancel_action` first ({})",
            error.location()
        )
    );
}

#[test]
fn the_faulty_event_finishes_and_the_run_can_be_inspected_and_continued() {
    let mut sim = lab();
    sim.schedule_fn(at(2.0), |lab| {
        lab.schedule(at(1.0), Note("past"));
        lab.schedule(after(-1.0), Note("negative"));
        note(lab, "finished");
    });
    sim.schedule(at(2.0), Note("next"));
    let error = sim.run_until(9.0).unwrap_err();
    assert_eq!(
        (error.kind(), error.agent()),
        (&ErrorKind::InThePast { time: 1.0 }, None)
    );
    assert!(
        error
            .to_string()
            .ends_with("; 1 more followed in the same event")
    );
    assert_eq!((sim.now(), sim.model().log.len()), (2.0, 1));
    assert_eq!(finish(&mut sim), ["2 finished", "2 next"]);
}

#[test]
fn a_try_form_leaves_the_error_to_its_caller() {
    let (mut sim, id) = lab_doing(job("work", 1.0));
    let mut worker = sim.get_mut(id).unwrap();
    let busy = worker.try_start_action(job("second", 1.0)).unwrap_err();
    let past = worker.try_schedule(at(-1.0), Note("past")).unwrap_err();
    assert_eq!(busy.kind(), &ErrorKind::Busy { current: "Job" });
    assert_eq!(
        (past.kind(), past.action()),
        (&ErrorKind::InThePast { time: -1.0 }, Some("Note"))
    );
    assert_eq!(finish(&mut sim), ["0 start work", "1 complete work"]);
}

/// The cause of the error that a script ends in, once it is seen to have left no trace.
#[track_caller]
fn refusal(script: Script) -> String {
    let (mut sim, id) = lab_with_worker();
    script(&mut sim.get_mut(id).unwrap());
    let error = sim.run().unwrap_err();
    assert_eq!(error.location().file(), file!());
    assert_eq!(error.agent().unwrap().to_string(), "Worker 1");
    assert!(sim.agents::<Worker>().all(|worker| !worker.is_busy()));
    assert_eq!((sim.run().unwrap().events, sim.model().log.len()), (0, 0));
    error.kind().to_string()
}

#[test]
fn a_removed_agent_cannot_be_put_to_work() {
    let misuses: [Script; 5] = [
        |worker| _ = removed(worker).start_action(job("work", 1.0)),
        |worker| _ = removed(worker).interrupt_for(job("work", 1.0)),
        |worker| _ = removed(worker).schedule(at(1.0), Note("once")),
        |worker| _ = removed(worker).schedule(every(1.0), Note("often")),
        |worker| removed(worker).wake(),
    ];
    for misuse in misuses {
        assert_eq!(refusal(misuse), "the agent has been removed");
    }
}

fn removed<'a, 'w>(worker: &'a mut Live<'w, Worker>) -> &'a mut Live<'w, Worker> {
    worker.remove();
    worker
}

#[test]
fn a_bad_duration_or_priority_is_an_error_before_anything_changes() {
    assert_eq!(
        refusal(|worker| _ = worker.start_action(job("work", -1.0))),
        "the duration is -1, but must be zero or more"
    );
    assert_eq!(
        refusal(|worker| _ = worker.start_action(job("work", f64::NAN))),
        "the duration is NaN, but must be zero or more"
    );
    assert_eq!(
        refusal(|worker| _ = worker.start_action(job("work", 1.0).priority(f64::NAN))),
        "the priority is NaN, but must be a number"
    );
}

#[test]
fn a_bad_incoming_priority_leaves_the_current_action_alone() {
    let (mut sim, id) = lab_doing(job("work", 1.0));
    assert!(
        !sim.get_mut(id)
            .unwrap()
            .interrupt_for(job("bad", 1.0).priority(f64::NAN))
    );
    let error = sim.run().unwrap_err();
    assert!(matches!(
        error.kind(),
        ErrorKind::BadValue {
            what: "priority",
            ..
        }
    ));
    assert_eq!(finish(&mut sim), ["0 start work", "1 complete work"]);
}

#[test]
fn a_bad_incoming_duration_is_found_after_the_interruption_which_can_be_undone() {
    let (mut sim, id) = lab_doing(job("work", 1.0));
    assert!(!sim.get_mut(id).unwrap().interrupt_for(job("bad", -1.0)));
    let error = sim.run().unwrap_err();
    assert!(matches!(
        error.kind(),
        ErrorKind::BadValue {
            what: "duration",
            ..
        }
    ));
    assert!(sim.get_mut(id).unwrap().resume());
    assert_eq!(
        finish(&mut sim)[1..],
        ["0 interrupt work 0", "0 resume work", "1 complete work"]
    );
}

#[test]
fn a_time_delay_or_interval_cannot_be_nan() {
    assert_eq!(
        refusal(|worker| _ = worker.schedule(at(f64::NAN), Note("bad"))),
        "the time is NaN, but must be a number"
    );
    assert_eq!(
        refusal(|worker| _ = worker.schedule_fn(after(f64::NAN), |_| {})),
        "the delay is NaN, but must be zero or more"
    );
    assert_eq!(
        refusal(|worker| _ = worker.schedule(every(f64::NAN), Note("bad"))),
        "`interval` of `every` is NaN, but must be positive and finite"
    );
    assert_eq!(
        refusal(|worker| _ = worker.schedule(every(1.0).start(f64::NAN), Note("bad"))),
        "`start` of `every` is NaN, but must be finite"
    );
    assert_eq!(
        refusal(|worker| _ = worker.schedule(every(1.0).end(f64::NAN), Note("bad"))),
        "`end` of `every` is NaN, but must be a number"
    );
}

#[test]
fn the_handle_of_a_refused_event_is_harmless() {
    let mut sim = lab();
    let good = sim.schedule(at(1.0), Note("good"));
    let refused = sim.schedule(at(-1.0), Note("past"));
    assert!(!refused.cancel(&mut sim));
    assert_eq!(refused.status(&sim), EventStatus::Cancelled);
    assert_eq!(good.status(&sim), EventStatus::Pending);
    assert!(sim.run().is_err());
}

#[test]
fn a_bad_drawn_interval_ends_its_schedule_and_blames_the_line_that_made_it() {
    let mut sim = lab();
    let (when, line) = (every(uniform(-1.0, -1.0)).start(1.0), line!() + 1);
    let schedule = sim.schedule(when, Note("tick"));
    let error = sim.run().unwrap_err();
    assert_eq!(
        error.kind().to_string(),
        "`interval` of `every` is -1, but must be zero or more"
    );
    assert_eq!((error.time(), error.location().line()), (1.0, line));
    assert!(!schedule.is_active(&sim));
}

#[test]
fn a_run_cannot_end_in_the_past_or_at_nan() {
    let mut sim = lab();
    sim.run_until(2.0).unwrap();
    let past = ErrorKind::InThePast { time: 1.0 };
    assert_eq!(sim.run_until(1.0).unwrap_err().kind(), &past);
    assert_eq!(sim.run_for(-1.0).unwrap_err().kind(), &past);
    let nan = sim.run_until(f64::NAN).unwrap_err();
    assert_eq!(
        nan.kind().to_string(),
        "the time is NaN, but must be a number"
    );
    assert_eq!(sim.now(), 2.0);
}

#[test]
fn the_start_time_must_be_finite() {
    for time in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY] {
        let error = Simulation::starting_at(time, Lab::default(), 1)
            .run()
            .unwrap_err();
        assert_eq!(
            error.kind().to_string(),
            format!("the start time is {time}, but must be finite")
        );
    }
}

#[model(agents(Atom))]
struct Sample;

#[agent(events(Decay, Escape))]
struct Atom {
    rate: f64,
    delay: f64,
}

conditional_event! {
    Decay for Atom {
        rate: |atom| atom.rate,
        then: |atom| atom.remove(),
    }

    Escape for Atom {
        after: |atom| atom.delay,
        then: |atom| atom.remove(),
    }
}

#[test]
fn a_bad_rate_or_delay_of_a_conditional_event_names_the_event() {
    for (rate, delay, event, message) in [
        (
            f64::NAN,
            1.0,
            "Decay",
            "the rate is NaN, but must be finite and not negative",
        ),
        (
            -1.0,
            1.0,
            "Decay",
            "the rate is -1, but must be finite and not negative",
        ),
        (
            1.0,
            f64::NAN,
            "Escape",
            "the delay is NaN, but must be zero or more",
        ),
        (
            1.0,
            -1.0,
            "Escape",
            "the delay is -1, but must be zero or more",
        ),
    ] {
        let mut sim = Simulation::new(Sample, 1);
        sim.spawn(Atom { rate, delay });
        let error = sim.run().unwrap_err();
        assert_eq!(error.kind().to_string(), message);
        assert_eq!(
            (error.action(), error.location().file()),
            (Some(event), file!())
        );
    }
}
