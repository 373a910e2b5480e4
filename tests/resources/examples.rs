//! The examples against their published results.

use modelly::experiment::{Estimate, Experiment};

#[expect(dead_code, reason = "its `main` is not called")]
#[path = "../../examples/stroke.rs"]
mod stroke;

#[expect(dead_code, reason = "its `main` is not called")]
#[path = "../../examples/treatment_centre.rs"]
mod treatment_centre;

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
    let results = days.run().unwrap();
    for (name, expected, their_error) in TREAT_SIM {
        let Estimate {
            mean, se: error, ..
        } = results.baseline().metric(name).unwrap();
        assert!(
            (mean - expected).abs() < 4.0 * error.hypot(their_error),
            "{name}: {mean} ± {error}"
        );
    }
}
