//! `.ci/slurm` tries `--slurm` on a real cluster.

use std::thread;

use crate::harness::Sandbox;

const DESIGN: &str = "--replications 40 --seed 3 --sweep tellers=1..=3";

#[test]
fn shards_that_run_at_once_merge_into_the_files_of_one_machine() {
    let sandbox = &Sandbox::new();
    let whole = sandbox.run(&format!("{DESIGN} --out whole")).ok();
    thread::scope(|scope| {
        for shard in 1..=6 {
            scope.spawn(move || {
                sandbox
                    .run(&format!("{DESIGN} --shard {shard}/6 --out parts"))
                    .ok()
            });
        }
    });
    assert_eq!(sandbox.run("--merge --out parts").ok().out, whole.out);
    sandbox.assert_same("whole", "parts");
    sandbox.run(&format!("{DESIGN} --merge --out parts")).ok();
}

#[test]
fn a_merge_names_the_missing_shards_and_overlaps_count_once() {
    let sandbox = Sandbox::new();
    let run = |shard: &str| {
        sandbox
            .run(&format!("{DESIGN} --shard {shard} --out parts"))
            .ok()
    };
    run("1/4");
    run("3/4");
    sandbox
        .run("--merge --out parts")
        .fails(1, "2 shards missing or unfinished: 2/4, 4/4");
    assert!(!sandbox.path("parts/summary.csv").exists());

    sandbox.run(&format!("{DESIGN} --out whole")).ok();
    sandbox.shell("cp whole/journal/*.r* parts/journal").ok();
    sandbox.run("--merge --out parts").ok();
    sandbox.assert_same("whole", "parts");
}

#[test]
fn a_failure_in_a_shard_shows_in_it_and_in_the_merge() {
    let sandbox = Sandbox::new();
    sandbox.run("--set errs=2 --shard 1/2 --out out").ok();
    sandbox
        .run("--set errs=2 --shard 2/2 --out out")
        .fails(1, "--replay 2");
    sandbox
        .run("--merge --out out")
        .fails(1, "1 of 10 runs failed");
}

#[test]
fn shards_that_make_no_sense_are_refused() {
    let sandbox = Sandbox::new();
    for (arguments, message) in [
        ("--shard 0/4 --out out", "count from 1"),
        ("--shard 5/4 --out out", "there is no 5/4"),
        ("--shard 1/4", "--out"),
        ("--shard 1/4 --merge --out out", "cannot be used with"),
        (
            "--shard 1/4 --precision 5% --out out",
            "give a number of replications",
        ),
        ("--slurm 5000 --out out", "at most 1000 shards"),
        ("--slurm 50%0 --out out", "`50%10` for ten at a time"),
        (
            "--slurm 50 --sbatch --array=1-50%5 --out out",
            "write `--slurm 50%10`",
        ),
    ] {
        sandbox.run(arguments).fails(2, message);
    }
    sandbox
        .run("--merge --out out")
        .fails(1, "holds no experiment");
    assert!(!sandbox.path("out").exists());
    sandbox
        .shell("PATH=/nowhere \"$0\" --slurm 2 --out out")
        .fails(1, "cannot run `sbatch`");
}

#[test]
fn sbatch_gets_the_users_options_and_the_merge_follows_the_array_to_its_cluster() {
    let sandbox = Sandbox::new();
    let sbatch = "#!/bin/sh\necho \"$*\" >>calls\necho '41;south'\n";
    std::fs::write(sandbox.path("sbatch"), sbatch).unwrap();
    let submit = "\"$0\" --slurm 50%10 --sbatch --nice --sbatch=--clusters=north,south --out out";
    sandbox
        .shell(&format!("chmod +x sbatch; PATH=. {submit}"))
        .ok();
    let calls = sandbox.read("calls");
    let (array, merge) = calls.split_once('\n').unwrap();
    assert!(
        array.contains("--array=1-50%10 ") && array.contains(" --nice "),
        "{array}"
    );
    let options = "--nice --clusters=north,south --dependency=afterany:41 --clusters=south ";
    assert!(merge.contains(options), "{merge}");
    assert!(!sandbox.read("out/slurm/shard.sh").contains("--nice"));

    let throttled = sandbox.shell(&format!("SBATCH_ARRAY_INX=1-50%5 PATH=. {submit}"));
    throttled.fails(2, "write `--slurm 50%10`");
}
