//! `--minimise`, `--maximise` and `--subject-to`.

use modelly::experiment::{Best, Error};
use modelly::prelude::*;

use crate::harness::{Sandbox, column, numbers};
use crate::known_answers::{Centre, Inputs, drawn, formula, noise};

fn at(best: &Best) -> [f64; 2] {
    ["x", "y"].map(|name| best.winner().unwrap().parameter(name).unwrap())
}

#[test]
fn the_staffing_that_erlang_c_proves_cheapest_is_found_without_trying_every_design() {
    let centre = Centre {
        teams: &[(1.0, 4), (2.0, 5)],
        most_agents: 20,
        length: 50.0,
        limit: 0.25,
    };
    let exact = centre.cheapest(|rota| centre.exact_wait(rota));
    assert_eq!(exact, Some(vec![2, 4]));
    for seed in 0..3 {
        let best = centre.search(seed).run().unwrap();
        assert_eq!(centre.winner(&best), exact, "{best}");
        assert!(best.winner().unwrap().metric("wait").unwrap().high() < centre.limit);
        assert!(best.designs < 150 && !best.is_exhaustive, "{best:?}");
    }
}

#[test]
fn a_continuous_optimum_is_found_in_noise_that_designs_do_not_share() {
    for seed in 0..3 {
        let bowl = formula(|Inputs { x, y, .. }, seed| {
            5.0 - (x - 0.3).powi(2) - (y + 1.0).powi(2)
                + 0.1 * noise(seed ^ x.to_bits() ^ y.to_bits().rotate_left(32))
        });
        let search = bowl
            .sweep("x", "-3..=3")
            .sweep("y", "-3..=3")
            .seed(seed)
            .maximise("f");
        let best = search.budget(3_000).run().unwrap();
        let [x, y] = at(&best);
        assert!(
            (x - 0.3).hypot(y + 1.0) < 0.25 && best.runs <= 3_000,
            "{best}"
        );
    }
}

#[test]
fn an_optimum_on_a_curved_edge_is_found() {
    // The least `x + 4 y` with `x y >= 4` is 8, at (4, 1).
    let model = Experiment::new(|Inputs { x, y, .. }: &Inputs, run: &Run| {
        run.metric("cost", x + 4.0 * y);
        run.metric("area", x * y);
        modelly::Result::<()>::Ok(())
    });
    let search = model
        .sweep("x", "0..=10")
        .sweep("y", "0..=10")
        .minimise("cost");
    let best = search.subject_to("area >= 4").run().unwrap();
    let [x, y] = at(&best);
    assert!(x * y >= 4.0 && x + 4.0 * y < 8.05, "{best}");
}

#[test]
fn a_design_just_beyond_a_limit_seldom_wins_though_its_mean_is_within_it_half_the_time() {
    let lucky = (0..40).filter(|&seed| {
        let model = formula(|inputs, seed| 1.001 - inputs.x + noise(seed))
            .seed(seed)
            .threads(1);
        let search = model.sweep("x", "0, 2").minimise("x").subject_to("f<1");
        at(&search.budget(600).run().unwrap())[0] == 0.0
    });
    assert!(lucky.count() <= 2);
}

#[test]
fn a_rare_event_is_not_taken_for_none() {
    for seed in 0..5 {
        let model = formula(|inputs, seed| f64::from(drawn(seed, |rng| rng.random_bool(inputs.x))));
        let search = model
            .seed(seed)
            .sweep("x", "0, 0.03")
            .maximise("x")
            .subject_to("f<1%");
        assert_eq!(at(&search.run().unwrap())[0], 0.0);
    }
}

#[test]
fn the_winners_interval_is_from_runs_that_did_not_choose_it() {
    // Every design has a mean of zero, so the best of them in the search is well below that.
    let means = (0..20).map(|seed| {
        let model = formula(|inputs, seed| noise(seed ^ inputs.x.to_bits()))
            .seed(seed)
            .threads(1);
        let best = model
            .sweep("x", "1..=20:1")
            .minimise("f")
            .budget(600)
            .run()
            .unwrap();
        assert!(!best.is_settled);
        let mean = best.winner().unwrap().metric("f").unwrap();
        mean.mean / mean.se
    });
    assert!(means.sum::<f64>().abs() < 3.0 * 20_f64.sqrt());
}

#[test]
fn designs_that_tie_are_rivals_and_the_rest_are_not() {
    let model = formula(|inputs, seed| inputs.x.abs() + noise(seed));
    let best = model
        .sweep("x", "-2, -1, 1, 3")
        .minimise("f")
        .run()
        .unwrap();
    let [rival] = best.rivals() else {
        panic!("{best}")
    };
    assert_eq!(at(&best)[0] * rival.parameter::<f64>("x").unwrap(), -1.0);
    assert!(
        best.is_settled && best.is_exhaustive && best.runs < 200,
        "{best:?}"
    );
}

#[test]
fn a_strict_limit_leaves_out_its_end_and_a_design_without_a_value_is_infeasible() {
    let most = |limit| {
        let model = formula(|inputs, _| if inputs.x > 4.0 { f64::NAN } else { inputs.x });
        at(&model
            .sweep("x", "1..=6:1")
            .maximise("x")
            .subject_to(limit)
            .run()
            .unwrap())[0]
    };
    assert_eq!(["f<3", "f<=3", "f≤9"].map(most), [2.0, 3.0, 4.0]);
}

#[test]
fn the_file_has_the_winner_first_and_can_be_run_as_a_design() {
    let sandbox = Sandbox::new();
    let search = "--set minutes=20 --sweep tellers=1..=5 --sweep order=FirstCome,LastCome --minimise tellers";
    let exit = sandbox
        .run(&format!(
            "{search} --subject-to 'tellers.wait<0.4' --budget 600 --out best"
        ))
        .ok();
    assert!(
        exit.out
            .contains("least tellers that meets tellers.wait < 0.4 at 95% confidence is tellers=2"),
        "{exit:?}"
    );
    let rows = sandbox.rows("best/best.csv");
    assert_eq!(column(&rows, "tellers"), ["2", "2"]);
    assert!(rows[0]["order"] != rows[1]["order"] && numbers(&rows, "tellers.wait_high")[0] < 0.4);
    assert!(
        sandbox
            .read("best/report.html")
            .contains("The winner and its rivals")
    );

    sandbox
        .run("--design best/best.csv --replications 2 --out again")
        .ok();
    assert_eq!(
        numbers(&sandbox.rows("again/runs.csv"), "minutes"),
        [20.0; 4]
    );
}

#[test]
fn it_says_so_if_nothing_is_feasible() {
    let sandbox = Sandbox::new();
    let exit = sandbox.run("--set minutes=20 --sweep tellers=1..=3 --minimise tellers --subject-to 'visits>100' --out best");
    let exit = exit.fails(1, "Wrote");
    assert!(
        exit.out.starts_with("Nothing feasible was found")
            && exit.out.contains("The nearest is tellers=")
    );
    assert_eq!(sandbox.rows("best/best.csv").len(), 0);
}

#[test]
fn a_failed_run_stops_the_study_with_the_arguments_that_replay_it() {
    let model = formula(|inputs, _| if inputs.x == 2.0 { f64::INFINITY } else { 0.0 });
    let Err(Error::Stopped(run)) = model.sweep("x", "1, 2, 3").minimise("f").run() else {
        panic!()
    };
    assert_eq!(
        run.replay,
        "--seed 0 --replay 1 --set x=2 --set y=0 --set z=0"
    );
}

#[test]
fn mistakes_are_refused_with_their_cause() {
    let sandbox = Sandbox::new();
    for (arguments, message) in [
        ("--minimise stay", "needs the ranges"),
        ("--sweep tellers=1,2 --minimise sty", "did you mean `stay`"),
        (
            "--sweep tellers=1,2 --minimise stay --subject-to 'visit>1'",
            "did you mean `visits`",
        ),
        (
            "--sweep tellers=1,2 --minimise stay --subject-to stay",
            "in quotes for the shell",
        ),
        (
            "--sweep tellers=1,2 --minimise stay --subject-to '1<stay<2'",
            "is no constraint",
        ),
        (
            "--sweep tellers=1,2 --subject-to 'stay<2'",
            "goes with `--minimise`",
        ),
        (
            "--sweep tellers=1,2 --minimise stay --maximise stay",
            "cannot be used with",
        ),
        (
            "--sweep tellers=1,2 --minimise stay --budget 10",
            "at least 200",
        ),
        (
            "--sweep tellers=1,2 --minimise stay --budget 99999999999",
            "100 million",
        ),
        (
            "--sweep tellers=1,2 --minimise stay --precision 5%",
            "cannot have `--precision`",
        ),
        (
            "--sweep tellers=1,2 --minimise stay --scenario a:gap=2",
            "choose it with `--only`",
        ),
        (
            "--sweep gap=1,2 --minimise stay --scenario a:gap=2 --only a",
            "which the study is to vary",
        ),
        ("--budget 500", "is for a study"),
    ] {
        sandbox.run(arguments).fails(2, message);
    }
}

#[test]
fn a_noisy_edge_is_approached_as_closely_as_the_budget_can_confirm() {
    // A thousand runs confirm a mean that is a tenth of a spread within its limit.
    for seed in 0..3 {
        let model = formula(|inputs, seed| inputs.x + noise(seed))
            .seed(seed)
            .sweep("x", "-5..=5");
        let best = model
            .maximise("x")
            .subject_to("f<0")
            .budget(8_000)
            .run()
            .unwrap();
        assert!((-0.25..0.0).contains(&at(&best)[0]), "{best}");
    }
}

#[test]
fn a_small_budget_in_heavy_noise_still_finds_a_design_that_is_well_within_the_limit() {
    // The mean falls from 380 to 30, against a limit of 100, and `z` matters only where `y` is above zero.
    let model = |Inputs { x, y, z }: &Inputs, run: &Run| {
        let timing = (-((z - 80.0) / 50.0).powi(2)).exp();
        let mean = 30.0 + 350.0 * (-0.15 * x - 0.5 * y * timing).exp();
        run.metric(
            "cases",
            drawn(run.seed(), |rng| {
                modelly::Delay::sample(&lognormal(mean, mean), rng).unwrap()
            }),
        );
        run.metric("cost", 100.0 * x + 400.0 * y);
        modelly::Result::<()>::Ok(())
    };
    for seed in 0..100 {
        let search = Experiment::new(model)
            .seed(seed)
            .sweep("x", "0..=30:1")
            .sweep("y", "0..=4:1");
        let search = search
            .sweep("z", "20..=140:1")
            .minimise("cost")
            .subject_to("cases<100");
        let best = search.budget(1_000).run().unwrap();
        assert!(
            best.winner().is_some() && best.runs <= 1_000,
            "seed {seed}: {best}"
        );
    }
}

#[test]
fn a_search_over_a_table_finds_the_best_on_average_by_the_weights() {
    let sandbox = Sandbox::new();
    // The swept parameter's column is ignored, and the mean of `y` is 3.
    std::fs::write(
        sandbox.path("rows.csv"),
        "x,y,weight\n9,0,1\n9,4,3\n9,100,0\n",
    )
    .unwrap();
    let search = formula(|Inputs { x, y, .. }, _| (x - y).powi(2))
        .sweep("x", "0..=6:1")
        .minimise("f");
    let best = search.design(sandbox.path("rows.csv")).run().unwrap();
    assert_eq!(best.winner().unwrap().parameter("x"), Some(3.0), "{best}");

    std::fs::write(sandbox.path("gaps.csv"), "gap\n0.3\n").unwrap();
    let search = "--sweep tellers=1..=8 --minimise tellers --subject-to 'tellers.wait<0.2'";
    let answers = ["--design gaps.csv", "--set gap=0.3", ""]
        .map(|more| sandbox.run(&format!("{search} {more}")).ok().out);
    let caution = answers[0].strip_prefix(&answers[1]);
    assert!(
        caution.is_some_and(|caution| caution.contains("on means over the rows"))
            && answers[1] != answers[2],
        "{answers:?}"
    );
}
