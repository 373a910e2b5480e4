//! The table of attempts at actions.

use modelly::prelude::*;

use crate::harness::{Sandbox, column, experiment, refusal};

#[model(agents(Patient, Nurse))]
struct Clinic {
    rooms: Resource,
    scanner: Resource,
}

#[agent(actions(Treat, Scan, Sign, Talk, Visit))]
struct Patient;

#[agent]
struct Nurse;

#[action(agent = Patient, uses = rooms, duration = 4.0, patience = 5.0)]
struct Treat;

#[action(agent = Patient, uses = (rooms, scanner), duration = 3.0)]
struct Scan;

#[action(agent = Patient, requires = |_| false, duration = 1.0)]
struct Sign;

#[action(agent = Patient, with = self.0, uses = scanner, duration = 2.0)]
struct Talk(Id<Nurse>);

#[action(agent = Patient, with = self.0, duration = 1.0)]
struct Visit(Id<Patient>);

fn clinic() -> Simulation<Clinic> {
    let (rooms, scanner) = (Resource::new(1).queue_limit(2), Resource::new(1));
    Simulation::new(Clinic { rooms, scanner }, 1)
}

/// The rows of one replication, without the scenario and replication.
fn log_of(model: impl Fn(&Run) + Sync) -> Vec<String> {
    let sandbox = Sandbox::new();
    let logged = experiment(model).event_log().replications(1);
    logged.out(sandbox.path("out")).run().unwrap();
    let text = sandbox.read("out/event_log.csv");
    let header = "scenario,replication,case,activity,resource,queued,started,ended,outcome";
    assert_eq!(text.lines().next(), Some(header));
    let rows = text.lines().skip(1);
    rows.map(|row| row.replace("baseline,1,", "")).collect()
}

#[test]
fn each_way_for_a_wait_to_end_has_its_row() {
    let log = log_of(|run| {
        let mut sim = run.observe(clinic());
        for _ in 0..4 {
            sim.spawn(Patient).start_action(Treat);
        }
        sim.run_until(6.0).unwrap();
        sim.spawn(Patient).start_action(Sign);
        sim.spawn(Patient).start_action(Scan);
        sim.run_until(7.0).unwrap();
    });
    let expected = [
        "Patient 4,Treat,rooms,0.0,,0.0,balked",
        "Patient 1,Treat,rooms,0.0,0.0,4.0,completed",
        "Patient 3,Treat,rooms,0.0,,5.0,reneged",
        "Patient 5,Sign,,6.0,,6.0,failed",
        "Patient 2,Treat,rooms,0.0,4.0,,unfinished",
        "Patient 6,Scan,rooms + scanner,6.0,,,unfinished",
    ];
    assert_eq!(log, expected);
}

#[test]
fn a_resumed_action_is_a_new_attempt_and_a_partner_has_a_row_of_its_own() {
    let log = log_of(|run| {
        let mut sim = run.observe(clinic());
        let (patient, nurse) = (sim.spawn(Patient).id(), sim.spawn(Nurse).id());
        sim.get_mut(patient).unwrap().start_action(Treat);
        sim.spawn(Patient).start_action(Talk(nurse));
        sim.run_until(1.0).unwrap();
        sim.get_mut(patient).unwrap().cancel_action();
        sim.run_until(3.0).unwrap();
        sim.get_mut(patient).unwrap().resume();
        sim.run_until(4.0).unwrap();
        sim.get_mut(patient).unwrap().remove();
    });
    let expected = [
        "Patient 1,Treat,rooms,0.0,0.0,1.0,interrupted",
        "Patient 2,Talk,scanner,0.0,0.0,2.0,completed",
        "Nurse 1,Talk,scanner,0.0,0.0,2.0,completed",
        "Patient 1,Treat,rooms,3.0,3.0,4.0,removed",
    ];
    assert_eq!(log, expected);
}

#[test]
fn a_wait_that_is_put_off_for_a_joint_action_is_two_attempts() {
    let log = log_of(|run| {
        let mut sim = run.observe(clinic());
        let nurse = sim.spawn(Nurse).id();
        let [_, second] = [(); 2].map(|()| {
            let mut patient = sim.spawn(Patient);
            patient.start_action(Talk(nurse));
            patient.id()
        });
        sim.run_until(0.5).unwrap();
        sim.spawn(Patient).start_action(Visit(second));
        sim.run().unwrap();
    });
    let second: Vec<_> = (log.iter().filter_map(|row| row.strip_prefix("Patient 2,"))).collect();
    let expected = [
        "Talk,scanner,0.0,,0.5,postponed",
        "Visit,,0.5,0.5,1.5,completed",
        "Talk,scanner,1.5,2.0,4.0,completed",
    ];
    assert_eq!(second, expected);
}

#[test]
fn attempts_that_began_before_the_log_are_in_it() {
    let log = log_of(|run| {
        let mut sim = clinic();
        for _ in 0..2 {
            sim.spawn(Patient).start_action(Treat);
        }
        sim.run_until(1.0).unwrap();
        run.observe(sim).run().unwrap();
    });
    let expected = [
        "Patient 1,Treat,rooms,,0.0,4.0,completed",
        "Patient 2,Treat,rooms,0.0,4.0,8.0,completed",
    ];
    assert_eq!(log, expected);
}

#[test]
fn the_switch_logs_every_replication_and_changes_no_result() {
    let sandbox = Sandbox::new();
    sandbox.run("--out plain").ok();
    sandbox.run("--event-log --threads 1 --out one").ok();
    sandbox
        .run("--event-log --threads 3 --checkpoint-every 7 --out three")
        .ok();
    sandbox.assert_same("one", "three");
    let mut files = sandbox.files("one");
    files.remove("event_log.csv").unwrap();
    assert!(files.keys().eq(sandbox.files("plain").keys()));
    assert_eq!(sandbox.read("one/runs.csv"), sandbox.read("plain/runs.csv"));

    // The bank records each visit by hand as it ends.
    let (mut log, visits) = (
        sandbox.rows("one/event_log.csv"),
        sandbox.rows("one/visits.csv"),
    );
    log.retain(|row| row["outcome"] != "unfinished");
    assert_eq!(column(&log, "ended"), column(&visits, "time"));
    assert_eq!(column(&log, "replication"), column(&visits, "replication"));
    (sandbox.run("--event-log --out plain")).fails(1, "it has no event log");
}

#[test]
fn a_run_that_resumes_from_a_checkpoint_writes_the_same_log() {
    let sandbox = Sandbox::new();
    let arguments = "--event-log --replications 1 --set stalls=1 --set gate=gate --set gap=0.5";
    sandbox.run(&format!("{arguments} --out whole")).ok();

    std::fs::create_dir(sandbox.path("gate")).unwrap();
    let resumable = format!("{arguments} --checkpoint-every 25 --out resumed");
    let mut child = sandbox
        .command(&format!("exec \"$0\" {resumable}"))
        .spawn()
        .unwrap();
    while !sandbox.path("gate/reached").exists() && child.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(sandbox.journal("resumed", "checkpoint").len(), 1);

    std::fs::remove_dir_all(sandbox.path("gate")).unwrap();
    sandbox.run(&resumable).ok();
    sandbox.assert_same("whole", "resumed");
}

#[test]
fn it_needs_a_folder() {
    let refused = refusal(&experiment(|_| {}).event_log());
    assert_eq!(
        refused,
        "an event log needs a folder; give one with `--out`"
    );
}
