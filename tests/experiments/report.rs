//! `.ci/report` looks at the page in a browser.

use modelly::prelude::*;

use crate::bank::day;
use crate::harness::{Sandbox, experiment};

fn page<P: modelly::experiment::Parameters>(experiment: Experiment<P>) -> String {
    let sandbox = Sandbox::new();
    _ = experiment.out(sandbox.path("out")).run();
    sandbox.read("out/report.html")
}

fn section<'p>(page: &'p str, id: &str) -> &'p str {
    let (_, rest) = page
        .split_once(&format!("<section id=\"{id}\">"))
        .expect(id);
    rest.split_once("</section>").unwrap().0
}

#[test]
fn the_page_shows_the_results_and_how_the_model_works() {
    let experiment = Experiment::new(day).sweep("tellers", "1..=3");
    let results = experiment.run().unwrap();
    let change = results.scenarios()[2].difference("stay").unwrap();
    let page = page(experiment);
    for (id, expected) in [
        ("summary", &*format!("class=\"clear\">{change}<")),
        ("sweeps", ">tellers</text>"),
        ("series", "class=\"band\" d=\"M"),
        ("histograms", "<figcaption>stays<"),
        ("resources", ">tellers=3<"),
        ("diagrams", ">completed, reneged<"),
        ("timeline", "waiting for Serve"),
        ("parameters", "Tellers on duty."),
    ] {
        assert!(
            section(&page, id).contains(expected),
            "{id}: {}",
            section(&page, id)
        );
    }
}

#[test]
fn the_page_says_what_it_leaves_out() {
    #[model]
    struct Depot {
        bays: Vec<Resource>,
    }

    let model = |branch: &crate::bank::Branch, run: &Run| {
        let bays = vec![Resource::new(1); 30];
        let has_value = run.replication() <= 7;
        run.metric("some", if has_value { branch.gap } else { f64::NAN });
        let mut sim = run.observe(Simulation::new(Depot { bays }, 0));
        sim.run_until(1.0).map(drop)
    };
    let page = page(Experiment::new(model).sweep("gap", "1, 2"));
    assert!(section(&page, "summary").contains("2 ± 0 from 7 of 10"));
    assert!(section(&page, "resources").contains("first 24 are shown"));
}

#[test]
fn text_stays_text() {
    let attack = "</title><script>alert(\"x\")</script>";
    let page = page(
        Experiment::new(day)
            .set("errs", 2)
            .scenario(attack, &format!("label={attack}")),
    );
    assert!(!page.contains("<script") && !page.contains("<b>impatient"));
    assert!(page.contains("&lt;/title&gt;&lt;script&gt;alert(&quot;x&quot;)"));
}

#[test]
fn missing_constant_and_extreme_values_are_drawn() {
    #[model]
    struct Empty;

    let odd = |run: &Run| {
        let mut sim = run.observe(Simulation::new(Empty, 0));
        let number = run.replication() as f64;
        for (name, value) in [
            ("none", f64::NAN),
            ("zero", 0.0),
            ("tiny", 1e-100 * number),
            ("huge", -1e100 * number),
        ] {
            run.metric(name, value);
            sim.series(name, 1.0, move |_| value);
        }
        sim.run_until(3.0).unwrap();
    };
    for replications in [1, 5] {
        let page = page(experiment(odd).replications(replications));
        assert_eq!(section(&page, "series").matches("<figure>").count(), 4);
        assert!(!page.contains("NaN") && !page.contains("inf"), "{page}");
    }
}

#[test]
fn a_long_replay_is_thinned_and_shows_each_agent_in_its_place() {
    #[model(agents(Ant))]
    struct Nest {
        grid: Grid<Ant>,
    }

    #[agent]
    struct Ant;

    let walk = |run: &Run| {
        let grid = Grid::bounded(500, 250);
        let mut sim = run.observe(Simulation::new(Nest { grid }, 0));
        let grid = sim.model().grid;
        let mut ant = sim.spawn(Ant);
        grid.place(&mut ant, [0, 10]);
        ant.schedule_fn(every(1.0), move |ant| {
            let [x, y] = grid.cell(ant).unwrap();
            grid.place(ant, [x + 1, y]);
        });
        sim.animate(1.0, move |scene| scene.show(grid, |_| "<ant>"));
        sim.run_until(400.0).unwrap();
    };
    let page = page(experiment(walk));
    let replay = section(&page, "replay");
    assert_eq!(replay.matches("data-time=").count(), 101);
    assert!(
        replay.contains("data-time=\"400\"><path class=\"c0\" d=\"M801 21h0\""),
        "{replay}"
    );
    assert!(replay.contains("&lt;ant&gt;"));
}

#[test]
fn a_replay_shows_a_traveller_on_its_way() {
    #[model(agents(Ship))]
    struct Ocean {
        chart: Grid<Ship>,
        sea: Continuous<Ship>,
    }

    #[agent(actions(Plot, Sail))]
    struct Ship;

    #[action(agent = Ship, travels = chart, to = [40, 0], speed = 10.0)]
    struct Plot;

    #[action(agent = Ship, travels = sea, to = [0.0, 40.0], speed = 10.0)]
    struct Sail;

    let page = page(experiment(|run| {
        let (chart, sea) = (Grid::bounded(100, 100), Continuous::bounded([100.0, 100.0]));
        let mut sim = run.observe(Simulation::new(Ocean { chart, sea }, 0));
        let Ocean { chart, sea } = *sim.model();
        let mut ship = sim.spawn(Ship);
        chart.place(&mut ship, [0, 0]);
        ship.start_action(Plot);
        let mut ship = sim.spawn(Ship);
        sea.place(&mut ship, [0.0, 0.0]);
        ship.start_action(Sail);
        sim.animate(2.0, move |scene| {
            scene.show(chart, |_| "ship");
            scene.show(sea, |_| "ship");
        });
        sim.run_until(4.0).unwrap();
    }));
    let replay = section(&page, "replay");
    assert!(
        replay.contains("data-time=\"2\"><path class=\"c0\" d=\"M205 5h0M0 200h0\""),
        "{replay}"
    );
}

#[test]
fn steps_that_hooks_take_are_drawn_dashed_and_interruptions_are_marked() {
    #[model(agents(Cat))]
    struct House;

    #[agent(actions(Sleep, Eat), starts = Sleep)]
    struct Cat;

    #[action(duration = 10.0)]
    struct Sleep;

    #[action(duration = 1.0, priority = 1)]
    struct Eat;

    let page = page(experiment(|run| {
        let mut sim = run.observe(Simulation::new(House, 0));
        (sim.spawn(Cat)).schedule_fn(at(4.0), |cat| _ = cat.interrupt_for(Eat));
        sim.run().unwrap();
    }));
    let (diagram, timeline) = (section(&page, "diagrams"), section(&page, "timeline"));
    assert_eq!(diagram.matches("class=\"arrow seen\"").count(), 1);
    assert!(diagram.contains(">interrupted<"));
    assert!(
        timeline.contains("Sleep, 0 to 4, interrupted")
            && timeline.contains("Eat, 4 to 5, completed")
    );
    assert_eq!(timeline.matches("class=\"cut\"").count(), 1);
}
