use modelly::experiment::Error;
use modelly::prelude::*;

use crate::harness::{Sandbox, column, experiment, numbers};

#[model(agents(Atom))]
struct Sample;

#[agent(events(Decay))]
struct Atom {
    mass: u32,
}

conditional_event! {
    Decay for Atom {
        rate: 1.0,
        then: |atom| atom.remove(),
    }
}

fn atoms(count: u32, seed: u64) -> Simulation<Sample> {
    let mut sim = Simulation::new(Sample, seed);
    for mass in 0..count {
        sim.spawn(Atom { mass });
    }
    sim
}

fn count(sim: &Simulation<Sample>) -> f64 {
    sim.count::<Atom>() as f64
}

#[test]
fn sampling_changes_no_result_and_keeps_no_run_alive() {
    let model = |run: &Run| {
        let mut alone = atoms(50, run.seed());
        let mut sim = run.observe(atoms(50, run.seed()));
        sim.series("atoms", 0.01, count);
        assert_eq!(sim.run().unwrap(), alone.run().unwrap());
        assert_eq!(sim.now(), alone.now());
        run.metric("end", sim.now());
    };
    let results = experiment(model).replications(1).run().unwrap();
    let (last, _) = *results.baseline().series("atoms").unwrap().last().unwrap();
    // The last point is the first after the end, and shows the final state.
    assert!((0.0..0.01).contains(&(last - results.baseline().mean("end"))));
}

#[test]
fn a_sample_sees_its_whole_instant_and_the_final_state_follows_a_stop() {
    let model = |run: &Run| {
        let mut sim = run.observe(atoms(0, 0));
        sim.schedule_fn(at(0.3).priority(Priority::Low), |sample| {
            sample.spawn(Atom { mass: 1 });
            sample.schedule_fn(after(1e-9), |sample| sample.stop());
        });
        sim.series("atoms", 0.1, count);
        sim.warm_up(0.1).unwrap();
        sim.run_for(5.0).unwrap();
    };
    let results = experiment(model).run().unwrap();
    let series = results.baseline().series("atoms").unwrap();
    let means: Vec<_> = series.iter().map(|(time, at)| (*time, at.mean)).collect();
    assert_eq!(
        means,
        [(0.0, 0.0), (0.1, 0.0), (0.2, 0.0), (0.3, 1.0), (0.4, 1.0)]
    );
}

#[test]
fn a_band_follows_the_known_mean() {
    let model = |run: &Run| {
        let mut sim = run.observe(atoms(20, run.seed()));
        sim.series("atoms", 0.5, count);
        sim.run_until(4.0).unwrap();
    };
    let results = experiment(model).replications(500).run().unwrap();
    let series = results.baseline().series("atoms").unwrap();
    assert_eq!(series.len(), 9);
    for (time, at) in series {
        assert_eq!(at.n, 500);
        assert!(
            (at.mean - 20.0 * (-time).exp()).abs() <= 4.0 * at.se,
            "{time}: {at}"
        );
    }
}

#[test]
fn snapshots_have_a_row_for_each_agent_at_each_time() {
    let sandbox = Sandbox::new();
    let model = |run: &Run| {
        let table = run.table("atoms", ["time", "atom", "mass"]);
        let mut sim = run.observe(atoms(5_000, run.seed()));
        sim.series("atoms", 1.0, count);
        sim.sample(1.0, move |sim| {
            for atom in sim.agents::<Atom>() {
                table.record((sim.now(), atom.id(), atom.mass));
            }
        });
        sim.run_until(2.0).unwrap();
    };
    experiment(model)
        .replications(3)
        .out(sandbox.path("out"))
        .run()
        .unwrap();
    let (rows, series) = (
        sandbox.rows("out/atoms.csv"),
        sandbox.rows("out/series.csv"),
    );
    assert_eq!(
        rows.len() as f64,
        numbers(&series, "value").iter().sum::<f64>()
    );
    let masses = numbers(&rows, "mass").into_iter();
    assert!(masses.map(|mass| mass + 1.0).eq(numbers(&rows, "atom")));
    assert!(numbers(&rows, "replication").is_sorted());
}

#[test]
fn numbers_are_written_exactly_and_text_stays_text() {
    let sandbox = Sandbox::new();
    let texts = [
        "=1+1",
        "+x",
        "-x",
        "@x",
        " =x",
        "\tx",
        "a,\"b\"\nc",
        "ünï;=x\r",
    ];
    let model = |run: &Run| {
        let table = run.table("cells", ["=text", "number", "count"]);
        for text in texts {
            table.record((text, -0.1 - 0.2, u64::MAX));
        }
        run.metric("=metric", -1.0);
    };
    experiment(model)
        .replications(1)
        .out(sandbox.path("out"))
        .run()
        .unwrap();
    let rows = sandbox.rows("out/cells.csv");
    let expected = [
        "'=1+1",
        "'+x",
        "'-x",
        "'@x",
        "' =x",
        "'\tx",
        "a,\"b\"\nc",
        "ünï;=x\r",
    ];
    assert_eq!(column(&rows, "'=text"), expected);
    assert_eq!(numbers(&rows, "number")[0], -0.1 - 0.2);
    assert_eq!(rows[0]["count"], u64::MAX.to_string());
    assert_eq!(sandbox.rows("out/summary.csv")[0]["metric"], "'=metric");
    assert_eq!(sandbox.rows("out/runs.csv")[0]["'=metric"], "-1.0");
}

#[test]
fn a_mistake_in_recording_fails_the_run() {
    fn table(run: &Run, name: &str, column: &str) {
        run.table::<(f64,)>(name, [column]);
    }
    fn sampled(run: &Run, interval: f64, go: fn(&mut modelly::experiment::Observed<Sample>)) {
        let mut sim = run.observe(atoms(1, 0));
        sim.series("atoms", interval, count);
        go(&mut sim);
    }
    type Mistake = fn(&Run);
    let mistakes: [(Mistake, &str); 13] = [
        (
            |run| (0..2).for_each(|_| run.metric("x", 1.0)),
            "given twice",
        ),
        (|run| run.metric("x", f64::INFINITY), "is infinite"),
        (|run| run.metric("replication", 1.0), "another name"),
        (
            |run| (0..=1_000).for_each(|n| run.metric(n.to_string(), 1.0)),
            "`1000` is past the limit of 1000",
        ),
        (
            |run| (0..=256).for_each(|n| table(run, &n.to_string(), "x")),
            "`256` is past the limit of 256",
        ),
        (|run| table(run, "../up", "x"), "small letters"),
        (|run| table(run, "aux", "x"), "a device on Windows"),
        (|run| table(run, "com1", "x"), "a device on Windows"),
        (|run| table(run, "summary", "x"), "own files"),
        (|run| table(run, "t", "scenario"), "already has a column"),
        (|run| sampled(run, 0.0, |_| {}), "must be positive"),
        (
            |run| sampled(run, 1e-12, |sim| _ = sim.run_until(1.0)),
            "a billion samples",
        ),
        (
            |run| sampled(run, 1.0, |sim| _ = Simulation::run_until(sim, 2.0)),
            "was missed",
        ),
    ];
    for (mistake, message) in mistakes {
        let error = experiment(mistake).run().unwrap_err();
        assert!(
            matches!(error, Error::Failed(_)) && error.to_string().contains(message),
            "{error}"
        );
    }
}

#[test]
fn rows_are_streamed_in_little_memory() {
    let sandbox = Sandbox::new();
    let settings = format!("--set minutes=12000 --set label={}", "x".repeat(10_000));
    let script =
        format!("ulimit -d 60000; exec \"$0\" {settings} --replications 1 --threads 1 --out out");
    sandbox.shell(&script).ok();
    assert!(sandbox.path("out/visits.csv").metadata().unwrap().len() > 100_000_000);
}

#[test]
fn text_that_pandas_takes_for_a_missing_value_gets_an_apostrophe() {
    let sandbox = Sandbox::new();
    sandbox
        .run("--sweep label=None,NA,none --replications 1 --out out")
        .ok();
    let runs = sandbox.rows("out/runs.csv");
    assert_eq!(column(&runs, "label"), ["'None", "'NA", "none"]);
}

#[cfg(not(feature = "parquet"))]
#[test]
fn parquet_is_refused_without_its_feature() {
    let parquet = experiment(|_| {}).format(modelly::experiment::Format::Parquet);
    let refusal = crate::harness::refusal(&parquet);
    assert!(refusal.contains("`parquet` feature"), "{refusal}");
}

#[test]
fn a_row_of_megabytes_is_read_back_whole() {
    let (sandbox, text) = (Sandbox::new(), "x".repeat(2 << 20));
    let model = |run: &Run| run.table("notes", ["text"]).record((text.clone(),));
    let twice = experiment(model).replications(2).threads(1);
    twice.out(sandbox.path("out")).run().unwrap();
    let expected = format!("scenario,replication,text\nbaseline,1,{text}\nbaseline,2,{text}\n");
    assert!(sandbox.read("out/notes.csv") == expected);
}
