//! File systems without locks or syncs, and processes that share a folder. `mock.c` plays the part.

use std::process::{Child, Stdio};
use std::time::Duration;
use std::{fs, thread};

use crate::harness::Sandbox;

const DESIGN: &str = "--replications 2 --threads 1 --checkpoint-every 20";

/// A sandbox with the mock in it, and the experiment's files in `whole`.
fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    fs::write(sandbox.path("mock.c"), include_str!("mock.c")).unwrap();
    sandbox.shell("cc -shared -fPIC -o mock.so mock.c").ok();
    sandbox.run(&format!("{DESIGN} --out whole")).ok();
    sandbox
}

fn mocked(variables: &str, arguments: &str) -> String {
    format!("LD_PRELOAD=./mock.so {variables} exec \"$0\" {DESIGN} {arguments}")
}

/// Starts the subject, and returns when it is about to sync a file whose name contains `name`.
fn held_at(sandbox: &Sandbox, name: &str, arguments: &str) -> Child {
    fs::create_dir_all(sandbox.path("hold")).unwrap();
    let mut command = sandbox.command(&mocked(&format!("HOLD={name}"), arguments));
    let command = command.stdout(Stdio::null()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    while !sandbox.path("hold/reached").exists() {
        assert!(child.try_wait().unwrap().is_none());
        thread::sleep(Duration::from_millis(5));
    }
    child
}

fn release(sandbox: &Sandbox, child: Child) -> std::process::Output {
    fs::rename(sandbox.path("hold"), sandbox.path("released")).unwrap();
    let output = child.wait_with_output().unwrap();
    fs::remove_dir_all(sandbox.path("released")).unwrap();
    output
}

#[test]
fn a_file_system_needs_neither_locks_nor_syncs() {
    let sandbox = sandbox();
    // These are Cray's ENOTSUPP, ENOLCK, EINVAL, EBADF, ENOTSUP and ENOSYS.
    for fault in [
        "LOCK_ERROR=524",
        "LOCK_ERROR=37",
        "DIRECTORY_SYNC_ERROR=22",
        "DIRECTORY_SYNC_ERROR=9",
        "SYNC_ERROR=22",
        "SYNC_ERROR=95",
        "SYNC_ERROR=38",
    ] {
        sandbox
            .shell(&mocked(fault, &format!("--out {fault}")))
            .ok();
        sandbox.assert_same("whole", fault);
    }
    let full = sandbox.shell(&mocked("SYNC_ERROR=28", "--out full"));
    full.fails(1, "No space left on device");
}

#[test]
fn a_process_goes_on_when_another_finishes_its_work_and_deletes_its_draft() {
    let sandbox = sandbox();
    for (name, folder) in [(".checkpoint", "a"), ("visits.csv", "b"), ("manifest", "c")] {
        let slow = held_at(&sandbox, name, &format!("--out {folder}"));
        sandbox.run(&format!("{DESIGN} --out {folder}")).ok();
        let output = release(&sandbox, slow);
        assert!(output.status.success(), "{output:?}");
        sandbox.assert_same("whole", folder);
        for left in ["checkpoint", "draft"] {
            assert_eq!(sandbox.journal(folder, left).len(), 0);
        }
    }
}

#[test]
fn the_draft_of_a_killed_process_is_deleted() {
    let sandbox = sandbox();
    let mut killed = held_at(&sandbox, "visits.csv", "--out out");
    killed.kill().unwrap();
    killed.wait().unwrap();
    assert!(!sandbox.journal("out", "draft").is_empty());
    sandbox.run("--merge --out out").ok();
    assert_eq!(sandbox.journal("out", "draft").len(), 0);
    sandbox.assert_same("whole", "out");
}

#[test]
fn a_slow_process_leaves_the_files_of_a_folder_that_has_grown() {
    let sandbox = sandbox();
    let slow = held_at(&sandbox, ".checkpoint", "--out grown");
    for folder in ["grown", "three"] {
        sandbox
            .run(&format!("--replications 3 --out {folder}"))
            .ok();
    }
    let complaint = String::from_utf8(release(&sandbox, slow).stderr).unwrap();
    assert!(
        complaint.contains("replications is 3, not 2"),
        "{complaint}"
    );
    sandbox.assert_same("three", "grown");
}
