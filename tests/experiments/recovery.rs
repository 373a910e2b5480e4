use std::process::Stdio;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;
use std::{fs, thread};

use modelly::prelude::*;

use crate::harness::{Sandbox, column, experiment};

#[test]
fn failed_runs_are_reported_and_the_others_finish() {
    let sandbox = Sandbox::new();
    let exit = sandbox.run("--set errs=3 --set panics=8 --out out");
    let exit = exit.fails(1, "2 of 10 runs failed");
    assert!(exit.out.contains("2 replications failed"));
    assert!(
        exit.err
            .contains("Replication 8 of baseline failed: panicked: the vault is open")
    );

    let summary = sandbox.rows("out/summary.csv");
    assert_eq!((&*summary[0]["n"], &*summary[0]["failed"]), ("8", "2"));
    let runs = sandbox.rows("out/runs.csv");
    assert_eq!(
        (runs.len(), &*runs[2]["failure"]),
        (10, "high street is closed")
    );
    assert_eq!(
        column(&sandbox.rows("out/failures.csv"), "replication"),
        ["3", "8"]
    );
    let visits = sandbox.rows("out/visits.csv");
    let mut recorded = column(&visits, "replication");
    recorded.dedup();
    assert_eq!(recorded, ["1", "2", "4", "5", "6", "7", "9", "10"]);
    assert!(
        sandbox
            .read("out/report.html")
            .contains("2 of 10 runs failed")
    );
}

#[test]
fn identical_failures_are_told_once() {
    let sandbox = Sandbox::new();
    let exit = sandbox
        .run("--set panics=2 --set errs=3 --sweep tellers=1..=20 --replications 3 --out out");
    let exit = exit.fails(
        1,
        "Replication 2 of tellers=1 and 19 other runs failed: panicked",
    );
    let exit = exit.fails(
        1,
        "Replication 3 of tellers=1 and 19 other runs failed: high",
    );
    let counts = ["panicked at", "replay it with"].map(|text| exit.err.matches(text).count());
    assert_eq!(counts, [1, 2]);
    assert_eq!(sandbox.rows("out/failures.csv").len(), 40);
}

#[test]
fn the_replay_command_repeats_a_failure_and_runs_no_text() {
    let sandbox = Sandbox::new();
    let label = "a b'c \"d\" $(touch hit) `touch hit`; *";
    fs::write(sandbox.path("label"), label).unwrap();
    let exit = sandbox.run("--seed 4 --set \"label=$(cat label)\" --scenario bad:errs=6");
    let (_, command) = exit.err.split_once("replay it with: ").unwrap();
    let replayed = sandbox.shell(command.lines().next().unwrap());
    replayed.fails(
        1,
        &format!("Replication 6 of baseline failed: {label} is closed"),
    );
    assert!(!sandbox.path("hit").exists());
}

#[test]
fn the_same_command_carries_on_after_a_signal() {
    let design = "--set stalls=150 --set gate=gate --replications 200 --threads 1";
    let sandbox = Sandbox::new();
    sandbox.run(&format!("{design} --out whole")).ok();
    for signal in ["KILL", "TERM"] {
        let arguments = format!("{design} --out {signal}");
        fs::create_dir(sandbox.path("gate")).unwrap();
        let mut command = sandbox.command(&format!("exec \"$0\" {arguments}"));
        let mut child = command.stderr(Stdio::null()).spawn().unwrap();
        while !sandbox.path("gate/reached").exists() {
            assert!(child.try_wait().unwrap().is_none());
            thread::sleep(Duration::from_millis(5));
        }
        sandbox
            .shell(&format!("kill -{signal} {}", child.id()))
            .ok();
        assert!(!child.wait().unwrap().success());
        assert!(!sandbox.path(signal).join("summary.csv").exists());

        fs::remove_dir_all(sandbox.path("gate")).unwrap();
        sandbox
            .run(&format!("--merge --out {signal}"))
            .fails(1, "not finished");
        sandbox.run(&arguments).fails(0, "of them earlier");
        sandbox.assert_same("whole", signal);
    }
}

#[test]
fn only_the_runs_after_a_tear_in_the_journal_are_done_again() {
    type Tear = fn(&mut Vec<u8>);

    let (sandbox, calls) = (Sandbox::new(), AtomicU64::new(0));
    let model = |run: &Run| {
        calls.fetch_add(1, Ordering::Relaxed);
        run.metric("x", run.seed() % 1_000);
        run.table("t", ["seed"]).record((run.seed(),));
    };
    let run = |folder: &str| {
        let experiment = experiment(model).replications(20).threads(1);
        experiment.out(sandbox.path(folder)).run().unwrap();
        calls.swap(0, Ordering::Relaxed)
    };
    assert_eq!([run("whole"), run("whole")], [20, 0]);
    let tears: [(Tear, u64); 5] = [
        (|bytes| _ = bytes.pop(), 1),
        (|bytes| *bytes.last_mut().unwrap() ^= 1, 1),
        (|bytes| bytes.extend([0; 100]), 0),
        (|bytes| bytes.extend([0xff; 100]), 0),
        (|bytes| bytes.truncate(5), 20),
    ];
    for (case, (tear, repeated)) in tears.into_iter().enumerate() {
        let folder = &case.to_string();
        run(folder);
        let file = &sandbox.journal(folder, "runs")[0];
        let mut bytes = fs::read(file).unwrap();
        tear(&mut bytes);
        fs::write(file, bytes).unwrap();
        assert_eq!(run(folder), repeated);
        sandbox.assert_same("whole", folder);
    }
}

#[test]
fn the_runs_of_another_folder_are_refused() {
    let sandbox = Sandbox::new();
    sandbox.run("--threads 1 --out a").ok();
    sandbox.run("--threads 1 --out b --seed 1").ok();
    fs::copy(
        &sandbox.journal("a", "runs")[0],
        sandbox.path("b/journal/copy.runs"),
    )
    .unwrap();
    sandbox
        .run("--merge --out b")
        .fails(1, "copy.runs belongs to another manifest");
}

#[test]
fn runs_whose_rows_were_lost_in_a_power_cut_are_done_again() {
    type Loss = fn(&mut Vec<u8>);

    let sandbox = Sandbox::new();
    sandbox.run("--out whole").ok();
    let losses: [(Loss, &str); 3] = [
        (|bytes| _ = bytes.pop(), "9 of them earlier"),
        (|bytes| bytes[100..200].fill(0), "9 of them earlier"),
        (Vec::clear, "10 of 10 runs done\n"),
    ];
    for (case, (lose, progress)) in losses.into_iter().enumerate() {
        let folder = &case.to_string();
        let shard = format!("--threads 1 --shard 1/1 --out {folder}");
        let merge = format!("--merge --out {folder}");
        sandbox.run(&shard).ok();
        let file = &sandbox.journal(folder, "rows")[0];
        let mut bytes = fs::read(file).unwrap();
        lose(&mut bytes);
        fs::write(file, bytes).unwrap();
        sandbox.run(&merge).fails(1, "not finished");
        sandbox.run(&shard).fails(0, progress);
        sandbox.run(&merge).ok();
        sandbox.assert_same("whole", folder);
    }
}

#[test]
fn a_folder_grows_to_more_replications() {
    let sandbox = Sandbox::new();
    let run = |rest: &str| sandbox.run(&format!("--sweep tellers=1,2 {rest}")).ok();
    run("--replications 6 --out whole");
    run("--replications 4 --out grown");
    run("--replications 6 --out grown").fails(0, "8 of them earlier");
    sandbox.assert_same("whole", "grown");
}

#[test]
fn only_the_added_replications_are_run() {
    let (sandbox, runs) = (Sandbox::new(), AtomicU64::new(0));
    for replications in [5, 6] {
        let counting = experiment(|_| _ = runs.fetch_add(1, Ordering::Relaxed));
        let counting = counting.replications(replications).out(sandbox.path("out"));
        assert_eq!(counting.run().unwrap().replications(), replications);
    }
    assert_eq!(runs.into_inner(), 6);
}

#[test]
fn a_folder_that_holds_something_else_is_left_alone() {
    let sandbox = Sandbox::new();
    sandbox.run("--out out").ok();
    let before = sandbox.files("out");
    for (arguments, message) in [
        ("--seed 1", "its seed is 0, not 1"),
        ("--replications 9", "replications is 10, not 9"),
        ("--replications 11 --set gap=2", "its `gap` is 1, not 2"),
        ("--set tellers=2 --shard 1/2", "its `tellers` is 1, not 2"),
        ("--sweep tellers=1,2 --merge", "other scenarios"),
    ] {
        sandbox
            .run(&format!("{arguments} --out out"))
            .fails(1, message);
    }
    // Bytes after its end do not stop a program from running.
    let rebuilt = "cp \"$0\" subject && echo edit >>subject && ./subject --out out";
    sandbox.shell(rebuilt).fails(1, "another build");
    assert!(sandbox.files("out") == before);

    sandbox
        .shell("mkdir mine && echo precious >mine/summary.csv")
        .ok();
    sandbox.run("--out mine").fails(1, "is not empty");
    assert_eq!(sandbox.read("mine/summary.csv"), "precious\n");
    assert!(!sandbox.path("mine/journal").exists());
}

#[test]
fn a_disk_that_fills_is_an_error_and_loses_nothing() {
    let sandbox = Sandbox::new();
    let design = "--replications 200 --threads 1";
    sandbox.run(&format!("{design} --out whole")).ok();
    // A limit on the size of files fails writes as a full disk does. The blocks are of 512 bytes.
    let fill = |blocks: u32| {
        let script = format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" {design} --out out");
        sandbox.shell(&script).fails(1, "File too large").err
    };
    assert!(fill(1).contains("manifest.json"));
    assert!(fill(400).contains("journal"));
    assert!(!sandbox.path("out/summary.csv").exists());
    sandbox.run(&format!("{design} --out out")).ok();
    assert!(fill(400).contains("visits.csv"));
    sandbox.assert_same("whole", "out");
}
