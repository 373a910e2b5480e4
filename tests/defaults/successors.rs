//! No way of ending leaves an agent idle for ever by accident.

use modelly::ErrorKind;
use modelly::prelude::*;

use crate::refusal;

#[model(agents(Patient, Decider, Doctor, Maker, Sorter))]
struct Clinic {
    beds: Resource,
    ward: Resource,
    doctors: Team<Doctor>,
    inbox: Store<u32>,
    log: Vec<(f64, &'static str)>,
    made: u32,
}

fn clinic(ward: Resource) -> Simulation<Clinic> {
    let (beds, doctors, inbox) = (Resource::new(5), Team::new(), Store::default());
    let clinic = Clinic {
        beds,
        ward,
        doctors,
        inbox,
        log: Vec::new(),
        made: 0,
    };
    Simulation::new(clinic, 1)
}

#[agent(actions(Stay, Urgent, Impatient, Fussy, Content, Consult, Summon))]
struct Patient;

#[agent(actions(Stay, Impatient))]
struct Decider {
    gives_up: bool,
}

#[agent(actions(Paperwork))]
struct Doctor;

#[action(agent = Patient | Decider, keeps = beds, uses = ward, duration = 4.0, then = leave)]
struct Stay;

#[action(agent = Patient, uses = ward, priority = 1, preempts = true, duration = 1.0, then = leave)]
struct Urgent;

#[action(agent = Patient | Decider, uses = ward, patience = 1.0, duration = 4.0, then = leave)]
struct Impatient;

#[action(agent = Patient, requires = false, duration = 1.0, then = leave)]
struct Fussy;

#[action(agent = Patient, uses = ward, duration = 1.0, then = leave, if_balked = idle)]
struct Content;

#[action(agent = Patient, uses = doctors, duration = 4.0, then = leave)]
struct Consult;

#[action(agent = Patient, uses = doctors, priority = 1, preempts = true, duration = 2.0, then = leave)]
struct Summon;

#[action(agent = Doctor, duration = 3.0, priority = self.0)]
struct Paperwork(u8);

macro_rules! logged {
    ($($action:ident for $agent:ident),*) => {$(
        impl Action<$agent> for $action {
            fn on_complete(&mut self, agent: &mut Live<$agent>) {
                let entry = (agent.now(), stringify!($action));
                agent.model_mut().log.push(entry);
            }
        }
    )*};
}

logged!(Stay for Patient, Stay for Decider, Consult for Patient, Paperwork for Doctor);

impl Behaviour for Decider {
    fn on_idle(decider: &mut Live<Self>, _: Option<Ended<Self>>) {
        if decider.gives_up {
            decider.remove();
        }
    }
}

#[test]
fn an_action_that_is_preempted_or_evicted_resumes() {
    let mut sim = clinic(Resource::new(1).evicting());
    sim.spawn(Patient).start_action(Stay);
    sim.schedule_fn(at(1.0), |clinic| {
        _ = clinic.spawn(Patient).start_action(Urgent);
    });
    sim.schedule_fn(at(3.0), |clinic| clinic.ward.set_capacity(clinic, 0));
    sim.schedule_fn(at(5.0), |clinic| clinic.ward.set_capacity(clinic, 1));
    sim.run().unwrap();
    assert_eq!(sim.model().log, [(7.0, "Stay")]);
    assert_eq!(sim.model().beds.in_use(&sim), 0);
}

#[test]
fn it_resumes_after_on_idle_unless_that_decides() {
    for (gives_up, log) in [(false, &[(5.0, "Stay")][..]), (true, &[])] {
        let mut sim = clinic(Resource::new(1));
        sim.spawn(Decider { gives_up }).start_action(Stay);
        sim.schedule_fn(at(1.0), |clinic| {
            _ = clinic.spawn(Patient).start_action(Urgent);
        });
        sim.run().unwrap();
        assert_eq!(sim.model().log, log);
    }
}

#[test]
fn a_cancelled_action_stays_cancelled() {
    let mut sim = clinic(Resource::new(1));
    let mut patient = sim.spawn(Patient);
    patient.start_action(Stay);
    patient.schedule_fn(at(1.0), |patient| _ = patient.cancel_action());
    sim.run().unwrap();
    assert_eq!((sim.now(), sim.model().log.len()), (1.0, 0));
}

#[test]
fn a_member_that_is_called_away_goes_back_to_its_own_work() {
    let mut sim = clinic(Resource::new(1));
    let doctors = sim.model().doctors;
    let mut doctor = sim.spawn(Doctor);
    doctors.enlist(&mut doctor);
    doctor.start_action(Paperwork(0));
    sim.schedule_fn(at(1.0), |clinic| {
        _ = clinic.spawn(Patient).start_action(Summon);
    });
    sim.run().unwrap();
    assert_eq!(sim.model().log, [(5.0, "Paperwork")]);
}

#[test]
fn an_action_whose_partner_turns_to_something_else_resumes() {
    let mut sim = clinic(Resource::new(1));
    let doctors = sim.model().doctors;
    let mut doctor = sim.spawn(Doctor);
    doctors.enlist(&mut doctor);
    doctor.schedule_fn(at(1.0), |doctor| _ = doctor.interrupt_for(Paperwork(1)));
    sim.spawn(Patient).start_action(Consult);
    sim.run().unwrap();
    assert_eq!(sim.model().log, [(4.0, "Paperwork"), (7.0, "Consult")]);
}

#[test]
fn a_failure_with_no_successor_names_the_option_to_write() {
    type Start = fn(&mut Simulation<Clinic>) -> ActionState;
    let cases: [(_, Start, _); 4] = [
        (0, |sim| sim.spawn(Patient).start_action(Stay), "if_balked"),
        (
            9,
            |sim| sim.spawn(Patient).start_action(Impatient),
            "if_reneged",
        ),
        (9, |sim| sim.spawn(Patient).start_action(Fussy), "if_failed"),
        (
            9,
            |sim| {
                sim.spawn(Decider { gives_up: false })
                    .start_action(Impatient)
            },
            "if_reneged",
        ),
    ];
    for (limit, start, option) in cases {
        let mut sim = clinic(Resource::new(1).queue_limit(limit));
        sim.spawn(Patient).start_action(Stay);
        start(&mut sim);
        let message = refusal(sim.run());
        assert!(
            message.contains(&format!("add `{option} = leave`")),
            "{message}"
        );
        assert!(message.contains("successors.rs"), "{message}");
    }
}

#[test]
fn a_failure_is_no_error_if_idle_is_written_or_the_model_decides() {
    let mut sim = clinic(Resource::new(1).queue_limit(1));
    sim.spawn(Patient).start_action(Stay);
    sim.spawn(Decider { gives_up: true })
        .start_action(Impatient);
    sim.spawn(Patient).start_action(Content);
    let mut patient = sim.spawn(Patient);
    assert_eq!(patient.start_action(Fussy), ActionState::Failed);
    patient.start_action(Content);
    sim.run().unwrap();
    assert_eq!((sim.count::<Patient>(), sim.count::<Decider>()), (2, 0));
}

#[agent(actions(Make))]
struct Maker;

#[action(duration = self.0)]
struct Make(Distribution);

impl Behaviour for Maker {
    fn on_idle(maker: &mut Live<Self>, previous: Option<Ended<Self>>) {
        if let Some(&Make(duration)) = previous.as_ref().and_then(Ended::data) {
            maker.model_mut().made += 1;
            maker.start_action(Make(duration));
        }
    }
}

#[test]
fn a_duration_that_is_drawn_as_zero_stalls_nobody() {
    // The second is often too small to move the clock.
    for duration in [normal(5.0, 2.0).at_least(0.0), gamma(0.1, 50.0)] {
        let mut sim = clinic(Resource::new(1));
        for _ in 0..10 {
            sim.spawn(Maker).start_action(Make(duration));
        }
        assert_eq!(sim.run_until(20_000.0).unwrap().stalled, 0);
        assert!(
            sim.model().made.abs_diff(40_000) < 2_500,
            "{}",
            sim.model().made
        );
    }
}

#[test]
fn a_fixed_duration_of_zero_still_stalls_and_is_counted() {
    let mut sim = clinic(Resource::new(1));
    sim.spawn(Maker).start_action(Make(constant(0.0)));
    assert_eq!(sim.run().unwrap().stalled, 1);
}

#[agent(actions(Sort, File, Rest), starts = Sort)]
struct Sorter;

#[action(agent = Sorter, takes = inbox, duration = 0, then = File)]
struct Sort;

#[action(agent = Sorter, duration = 0, then = Sort)]
struct File;

#[action(duration = 1.0)]
struct Rest;

impl Action<Sorter> for File {
    fn on_complete(&mut self, sorter: &mut Live<Sorter>) {
        let item = sorter.model().inbox.collect(sorter);
        assert_eq!(item, Some(sorter.model().made));
        sorter.model_mut().made += 1;
    }
}

#[test]
fn successors_that_take_no_time_loop_for_as_long_as_there_is_work() {
    let mut sim = clinic(Resource::new(1));
    let inbox = sim.model().inbox;
    for item in 0..50_000 {
        inbox.try_put(&mut sim, item).unwrap();
    }
    assert!(sim.spawn(Sorter).is_waiting_to::<Sort>());
    assert_eq!(sim.model().made, 50_000);
    sim.run().unwrap();
}

#[test]
fn queueing_an_action_for_an_agent_that_is_never_free_is_an_error() {
    let mut sim = clinic(Resource::new(1));
    sim.spawn(Sorter).enqueue(Rest);
    sim.schedule_fn(at(1.0), |clinic| clinic.inbox.try_put(clinic, 0).unwrap());
    assert_eq!(sim.run().unwrap_err().kind(), &ErrorKind::NeverFree);
}
