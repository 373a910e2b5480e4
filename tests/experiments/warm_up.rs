//! The `warm_up` column of recorded rows.

use modelly::prelude::*;

use crate::harness::{Rows, Sandbox, experiment};

#[model]
struct Clock {
    ticks: Table<(f64,)>,
    seen: Tally,
}

/// It records a row and an observation at 0, as it is set up, and then at 1, 2 and so on.
fn clock(run: &Run) -> Simulation<Clock> {
    let (ticks, seen) = (run.table("ticks", ["time"]), Tally::new());
    let mut sim = Simulation::new(Clock { ticks, seen }, run.seed());
    sim.model().ticks.record((0.0,));
    sim.model().seen.record(&mut sim, 0.0);
    sim.schedule_fn(every(1.0), |clock| {
        clock.ticks.record((clock.now(),));
        clock.model().seen.record(clock, clock.now());
    });
    sim
}

fn recorded(model: fn(&Run)) -> Sandbox {
    let sandbox = Sandbox::new();
    let twice = experiment(model).replications(2).threads(1);
    twice.out(sandbox.path("out")).run().unwrap();
    sandbox
}

/// The times of the second replication's rows that are marked so.
fn times(rows: &Rows, warm_up: bool) -> Vec<f64> {
    let is_chosen = |row: &&std::collections::BTreeMap<_, _>| {
        row["replication"] == "2" && row["warm_up"] == warm_up.to_string()
    };
    let chosen = rows.iter().filter(is_chosen);
    chosen.map(|row| row["time"].parse().unwrap()).collect()
}

#[test]
fn the_rows_after_the_warm_up_are_those_that_the_statistics_count() {
    let sandbox = recorded(|run| {
        let mut sim = run.observe(clock(run));
        sim.series("now", 1.0, |sim| sim.now());
        sim.run_until(1.0).unwrap();
        sim.warm_up(3.0).unwrap();
        sim.run_until(5.0).unwrap();
        assert_eq!(sim.model().seen.summary(&sim).total(), 4.0 + 5.0);
    });
    for file in ["out/ticks.csv", "out/series.csv"] {
        let rows = sandbox.rows(file);
        assert_eq!(times(&rows, true), [0.0, 1.0, 2.0, 3.0]);
        assert_eq!(times(&rows, false), [4.0, 5.0]);
    }
}

#[test]
fn each_warm_up_of_an_unobserved_simulation_is_marked() {
    let sandbox = recorded(|run| {
        let mut sim = clock(run);
        for start in [0.0, 4.0] {
            sim.warm_up(start + 2.0).unwrap();
            sim.run_until(start + 4.0).unwrap();
        }
    });
    assert_eq!(
        times(&sandbox.rows("out/ticks.csv"), false),
        [3.0, 4.0, 7.0, 8.0]
    );
}

#[test]
fn the_held_values_of_a_run_that_stopped_in_its_warm_up_are_marked_by_their_time() {
    let sandbox = recorded(|run| {
        let mut sim = run.observe(clock(run));
        sim.series("now", 1.0, |sim| sim.now());
        if run.replication() == 2 {
            sim.schedule_fn(at(1.5), |clock| clock.stop());
        }
        if sim
            .warm_up(3.0)
            .is_ok_and(|outcome| outcome.ending != modelly::Ending::Stopped)
        {
            sim.run_until(5.0).unwrap();
        }
    });
    assert_eq!(times(&sandbox.rows("out/series.csv"), false), [4.0, 5.0]);
}

#[test]
fn the_column_is_left_out_without_a_warm_up_and_gives_way_to_the_models_own() {
    let cold = recorded(|run| _ = clock(run).run_until(1.0));
    assert!(
        cold.read("out/ticks.csv")
            .starts_with("scenario,replication,time\n")
    );
    let own = recorded(|run| {
        run.table("own", ["warm_up"]).record((3,));
        clock(run).warm_up(3.0).unwrap();
    });
    let expected = "scenario,replication,warm_up,run_warm_up\nbaseline,1,3,true\n";
    assert!(own.read("out/own.csv").starts_with(expected));
}
