//! Runs that go on from a checkpoint, and scenarios that branch from a warm-up.

use std::process::Stdio;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;
use std::{fs, thread};

use modelly::experiment::Results;
use modelly::prelude::*;
use serde::{Deserialize, Serialize};

use crate::harness::{Nothing, Sandbox, experiment, refusal};

#[model(agents(Ant), events(Tick))]
#[derive(Clone, Serialize, Deserialize)]
struct Nest {
    grid: Grid<Ant>,
    step: f64,
    total: f64,
    ticks: Table<(f64, f64, String)>,
}

#[agent]
#[derive(Clone, Serialize, Deserialize)]
struct Ant;

#[derive(Clone, Serialize, Deserialize)]
struct Tick;

impl Event<Nest> for Tick {
    fn fire(&mut self, nest: &mut Live<Nest>) {
        let (grid, step) = (nest.grid, nest.draw(uniform(0.0, nest.step)));
        nest.total += step;
        // Long enough that some rows are on the disk at a checkpoint, and some are not.
        nest.ticks
            .record((nest.now(), nest.total, "x".repeat(2_000)));
        nest.for_each::<Ant>(|ant| _ = grid.wander(ant, Moore(1)));
    }
}

fn nest(seed: u64, ticks: Table<(f64, f64, String)>) -> Simulation<Nest> {
    let (grid, step, total) = (Grid::torus(9, 9), 1.0, 0.0);
    let mut sim = Simulation::new(
        Nest {
            grid,
            step,
            total,
            ticks,
        },
        seed,
    );
    sim.model().grid.scatter(&mut sim.spawn(Ant));
    sim.schedule(every(1.0), Tick);
    sim
}

#[test]
fn a_resumed_run_skips_what_was_saved_and_writes_the_same_files() {
    static TICKS: AtomicU64 = AtomicU64::new(0);
    static BREAKS_AT: AtomicU64 = AtomicU64::new(0);

    let life = |_: &Nothing, run: &Run| {
        let ticks = run.table("ticks", ["time", "total", "padding"]);
        let mut sim = run.observe(nest(run.seed(), ticks)).resumable();
        sim.schedule_fn(every(1.0), |nest| {
            TICKS.fetch_add(1, Relaxed);
            // This cannot be saved, which ends the experiment at the next checkpoint.
            if nest.now() == BREAKS_AT.load(Relaxed) as f64 {
                nest.schedule_fn(after(100.0), |_| {});
            }
        });
        let grid = sim.model().grid;
        sim.series("total", 7.0, |sim| sim.model().total);
        sim.animate(1.0, move |scene| scene.show(grid, |_| "ant"));
        sim.warm_up(130.0)?;
        let first = sim.model().total;
        sim.model_mut().step = 2.0;
        let events = sim.run_until(400.0)?.events;
        run.metric("gain", sim.model().total - first);
        run.metric("events", events as f64);
        modelly::Result::<()>::Ok(())
    };
    let sandbox = Sandbox::new();
    let plain = |folder| {
        Experiment::new(life)
            .replications(1)
            .out(sandbox.path(folder))
    };
    let curve = |results: Results| format!("{:?}", results.baseline().series("total").unwrap());
    let whole = curve(plain("whole").run().unwrap());

    // Checkpoints are at 50 and 100, and then at 180, 230 and so on.
    for (breaks_at, ticks) in [(190, 230), (290, 30 + 150)] {
        TICKS.store(0, Relaxed);
        BREAKS_AT.store(breaks_at, Relaxed);
        let error = plain("broken")
            .checkpoint_every(50.0)
            .run()
            .unwrap_err()
            .to_string();
        assert!(
            error.contains("a hook scheduled a closure") && error.contains(file!()),
            "{error}"
        );
        assert_eq!(
            (
                TICKS.load(Relaxed),
                sandbox.journal("broken", "checkpoint").len()
            ),
            (ticks, 2)
        );
    }
    TICKS.store(0, Relaxed);
    BREAKS_AT.store(0, Relaxed);
    assert_eq!(curve(plain("broken").run().unwrap()), whole);
    assert_eq!(TICKS.load(Relaxed), 30 + 120);
    sandbox.assert_same("whole", "broken");
    assert_eq!(sandbox.journal("broken", "checkpoint").len(), 0);
}

/// Starts the subject, and kills it some time after it has made a checkpoint that is not `former`.
fn kill_after_a_checkpoint(
    sandbox: &Sandbox,
    arguments: &str,
    former: &[u8],
    delay: u64,
) -> Vec<u8> {
    let mut command = sandbox.command(&format!("exec \"$0\" {arguments}"));
    let mut child = command.stderr(Stdio::null()).spawn().unwrap();
    let latest = || fs::read(sandbox.path("killed/journal/0-0.checkpoint")).unwrap_or_default();
    while latest() == former && !sandbox.path("gate/reached").exists() {
        assert!(child.try_wait().unwrap().is_none());
        thread::sleep(Duration::from_millis(1));
    }
    thread::sleep(Duration::from_micros(delay));
    child.kill().unwrap();
    child.wait().unwrap();
    latest()
}

#[test]
fn a_run_that_is_killed_again_and_again_gives_the_same_files() {
    let design = "--set minutes=6000 --set stalls=1 --set gate=gate --replications 2 --threads 1";
    let sandbox = Sandbox::new();
    sandbox.run(&format!("{design} --out whole")).ok();

    let arguments = format!("{design} --checkpoint-every 25 --out killed");
    fs::create_dir(sandbox.path("gate")).unwrap();
    let delays = (0..20).map(|kill| 700 * kill);
    let last = delays.fold(Vec::new(), |former, delay| {
        kill_after_a_checkpoint(&sandbox, &arguments, &former, delay)
    });
    fs::remove_dir_all(sandbox.path("gate")).unwrap();

    let path = sandbox.path("killed/journal/0-0.checkpoint");
    fs::write(&path, &last[..last.len() / 2]).unwrap();
    sandbox
        .run(&arguments)
        .fails(1, "0-0.checkpoint is cut short");
    fs::write(&path, last).unwrap();
    sandbox.run(&arguments).ok();
    sandbox.assert_same("whole", "killed");
    assert_eq!(
        [
            sandbox.journal("killed", "checkpoint"),
            sandbox.journal("killed", "draft")
        ]
        .concat()
        .len(),
        0
    );
}

#[test]
fn a_stretch_without_events_gets_no_checkpoint() {
    let sandbox = Sandbox::new();
    let idle = experiment(|run| {
        let mut sim = run.observe(nest(0, Table::default())).resumable();
        sim.run_until(0.9).unwrap();
        assert_eq!(sandbox.journal("out", "checkpoint").len(), 0);
        sim.run_until(1.5).unwrap();
        assert_eq!(sandbox.journal("out", "checkpoint").len(), 1);
    });
    idle.replications(1)
        .checkpoint_every(0.1)
        .out(sandbox.path("out"))
        .run()
        .unwrap();
}

#[test]
fn checkpoints_that_could_not_help_are_refused() {
    let sandbox = Sandbox::new();
    sandbox
        .run("--checkpoint-every 5")
        .fails(2, "checkpoints need a folder");
    sandbox
        .run("--checkpoint-every 0 --out a")
        .fails(2, "must be positive and finite");
    sandbox
        .run("--checkpoint-every 1e-9 --out b")
        .fails(2, "makes over a million");

    let has_run = AtomicBool::new(false);
    let unready = experiment(|run| {
        let ran = run.observe(nest(0, Table::default())).run_until(10.0);
        has_run.fetch_or(ran.is_ok(), Relaxed);
    });
    for (model, folder) in [(unready, "c"), (experiment(|_| {}), "d")] {
        let message = refusal(&model.checkpoint_every(1.0).out(sandbox.path(folder)));
        assert!(message.contains("must call `resumable`") && !has_run.load(Relaxed));
    }
}

#[parameters]
struct Policy {
    #[parameter(default = 20.0)]
    warm_up: f64,
    #[parameter(default = 1.0)]
    step: f64,
    #[parameter(default = true)]
    branches: bool,
}

#[test]
fn scenarios_share_a_warm_up_and_give_what_they_would_alone() {
    static WARM_UPS: AtomicU64 = AtomicU64::new(0);

    let warm_up = |&end: &f64, seed| {
        WARM_UPS.fetch_add(1, Relaxed);
        let mut sim = nest(seed, Table::default());
        sim.warm_up(end).map(|_| sim)
    };
    let model = |policy: &Policy, run: &Run| {
        let mut sim = if policy.branches {
            run.branch(policy.warm_up, warm_up)?
        } else {
            warm_up(&policy.warm_up, run.seed())?
        };
        sim.model_mut().step = policy.step;
        sim.run_for(10.0)
            .map(|_| run.metric("total", sim.model().total))
    };
    let means = |results: Results| -> Vec<_> {
        results
            .scenarios()
            .iter()
            .map(|one| one.metric("total").unwrap().mean)
            .collect()
    };
    let [alone, branched, on_threads] =
        [(false, 1), (true, 1), (true, 2)].map(|(branches, threads)| {
            let design = Experiment::new(model)
                .sweep("step", "1, 2, 3, 4")
                .sweep("warm_up", "20, 30");
            let results = design
                .set("branches", branches)
                .replications(30)
                .threads(threads)
                .run();
            (means(results.unwrap()), WARM_UPS.swap(0, Relaxed))
        });
    assert_eq!((alone.1, branched.1), (8 * 30, 2 * 30));
    assert!(alone.0 == branched.0 && alone.0 == on_threads.0);
    assert!(
        on_threads.1 < 3 * 30,
        "threads mostly do whole replications: {}",
        on_threads.1
    );
}
