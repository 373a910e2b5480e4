//! The examples against their published results.

use modelly::experiment::{Estimate, Experiment, Scenario};

#[expect(dead_code, reason = "its `main` is not called")]
#[path = "../../examples/stroke.rs"]
mod stroke;

#[expect(dead_code, reason = "its `main` is not called")]
#[path = "../../examples/treatment_centre.rs"]
mod treatment_centre;

#[expect(dead_code, reason = "its `main` is not called")]
#[path = "../../examples/factory/main.rs"]
mod factory;

#[expect(dead_code, reason = "its `main` is not called")]
#[path = "../../examples/hospital.rs"]
mod hospital;

/// Each metric must be within four standard errors of a peer's mean, which has an error of its own.
#[track_caller]
fn assert_agrees(results: &Scenario, peer: &[(&str, f64, f64)]) {
    for &(name, expected, their_error) in peer {
        let Estimate { mean, se, .. } = results.metric(name).unwrap();
        assert!(
            (mean - expected).abs() < 4.0 * se.hypot(their_error),
            "{name}: {mean} ± {se}"
        );
    }
}

#[test]
fn the_stroke_wards_match_their_poisson_steady_state() {
    let acute = [
        (9, 0.1915),
        (10, 0.1379),
        (11, 0.0948),
        (12, 0.0619),
        (13, 0.0383),
        (14, 0.0223),
    ];
    let rehab = [
        (10, 0.2015),
        (12, 0.1091),
        (13, 0.0754),
        (14, 0.0497),
        (15, 0.0312),
        (16, 0.0186),
    ];
    let results = Experiment::new(stroke::years).replications(150).run();
    let results = results.unwrap();
    for (ward, rows) in [("acute", acute), ("rehab", rehab)] {
        for (beds, exact) in rows {
            let delay = stroke::delay(results.baseline(), ward, beds);
            assert!((delay - exact).abs() < 0.01, "{ward}, {beds} beds: {delay}");
        }
    }
}

/// The means and standard errors of 1,000 runs of `treat-sim` 3.0.0, with exact thinning of arrivals.
const TREAT_SIM: [(&str, f64, f64); 10] = [
    ("arrivals", 229.87, 0.49),
    ("triage_wait", 31.30, 0.57),
    ("registration_wait", 103.72, 0.74),
    ("examination_wait", 25.40, 0.28),
    ("treatment_wait", 134.26, 0.82),
    ("stabilisation_wait", 153.38, 2.43),
    ("trauma_treatment_wait", 17.68, 0.41),
    ("non_trauma_time", 228.28, 0.74),
    ("trauma_time", 292.40, 2.37),
    ("throughput", 166.03, 0.26),
];

#[test]
fn the_treatment_centre_matches_treat_sim() {
    let days = Experiment::new(treatment_centre::day).replications(1_000);
    assert_agrees(days.run().unwrap().baseline(), &TREAT_SIM);
}

/// The figures are of 100 runs of the same model in `SimPy`.
#[test]
fn the_factory_matches_simpy() {
    let results = Experiment::new(factory::weeks)
        .replications(30)
        .run()
        .unwrap();
    let simpy = [
        ("lead_time", 139.00, 0.58),
        ("pumps", 1_002.2, 2.9),
        ("batch", 5.530, 0.005),
    ];
    assert_agrees(results.baseline(), &simpy);
}

/// The figures are of 30 or 40 runs of the same model in Ciw 3.2.7.
#[test]
fn the_hospital_matches_ciw() {
    let flat = [
        ("wait_routine", 0.218, 0.008),
        ("wait_urgent", 0.094, 0.005),
        ("boarding", 0.036, 0.006),
        ("delayed", 0.72, 0.11),
    ];
    let overtime = [
        ("wait_routine", 0.289, 0.006),
        ("wait_urgent", 0.122, 0.002),
    ];
    let preempt = [
        ("wait_routine", 0.400, 0.009),
        ("wait_urgent", 0.164, 0.004),
        ("interrupted_wk", 59.97, 0.20),
    ];
    for (rota, ward, rehab, ciw) in [
        ("flat", 32, 18, &flat[..]),
        ("overtime", 70, 40, &overtime),
        ("preempt", 70, 40, &preempt),
    ] {
        let weeks = Experiment::new(hospital::weeks).replications(40);
        let weeks = weeks
            .set("rota", rota)
            .set("ward", ward)
            .set("rehab", rehab);
        assert_agrees(weeks.run().unwrap().baseline(), ciw);
    }
}
