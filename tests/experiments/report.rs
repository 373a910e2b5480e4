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
fn text_stays_text() {
    let attack = "</title><script>alert(\"x\")</script>";
    let page = page(
        Experiment::new(day)
            .set("errs", 2)
            .scenario(attack, [("label", attack)]),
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
