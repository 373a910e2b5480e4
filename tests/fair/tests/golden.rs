//! Seeded results, which are the same in every profile and with any features. A change to them
//! belongs in the changelog.

use modelly::prelude::*;

#[test]
fn seeded_fairs_give_their_golden_traces() {
    let found = [1, 2, 3, 4].map(|seed| {
        let mut sim = fair::set_up(seed);
        let events = sim.run_until(200.0).unwrap().events;
        let text = format!("{}{}", sim.trace().unwrap(), fair::results(&sim));
        format!("{events} events, {:016x}", fair::hash(0, text.as_bytes()))
    });
    assert_eq!(
        found,
        [
            "5780 events, 50c6e89b36c0909e",
            "5958 events, 8716e96462e2173a",
            "5286 events, d8022048630841a9",
            "5652 events, 796a0893422adbe4"
        ]
    );
}

#[test]
fn each_distribution_gives_its_golden_draws() {
    #[model]
    struct Table;

    let mut sim = Simulation::new(Table, 1);
    let distributions = [
        exponential_mean(2.0),
        uniform(1.0, 3.0),
        normal(5.0, 2.0),
        lognormal(5.0, 2.0),
        triangular(1.0, 2.0, 4.0),
        weibull(1.5, 2.0),
        gamma(0.5, 2.0),
        gamma(3.0, 2.0),
    ];
    let found = distributions.map(|distribution| {
        let draws = (0..10_000).map(|_| sim.draw(distribution).to_le_bytes());
        format!(
            "{:016x}",
            draws.fold(0, |hash, draw| fair::hash(hash, &draw))
        )
    });
    assert_eq!(
        found,
        [
            "46be59e747fdbebb",
            "19694981b0ce94e8",
            "41e07e76ff825e4a",
            "c62b8cad168e45e9",
            "3d14dd09ef746fc8",
            "adedf08aa39f2cc6",
            "c404b486d5c54715",
            "dbe7f293cc814685"
        ]
    );
}
