//! Distributions as values: their draws and means, their text, and their fit to data.

mod draws;
mod fitting;
mod stored;
mod text;

use modelly::prelude::*;
use proptest::test_runner::{Config, RngSeed};

#[model]
struct Empty;

fn draws(delay: &impl modelly::Delay, count: usize) -> Vec<f64> {
    let mut sim = Simulation::new(Empty, 1);
    let draws = (0..count).map(|_| sim.draw(delay)).collect();
    sim.run().unwrap();
    draws
}

fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}

/// Distributions of every family and adjustment, with numbers from the ordinary to the extreme. Many
/// have a bad parameter.
fn any_distribution() -> impl proptest::strategy::Strategy<Value = Distribution> {
    use proptest::prelude::*;
    let number = || {
        prop_oneof![
            4 => 0.0..10.0_f64,
            2 => (-12.0..12.0_f64).prop_map(|power| 10_f64.powf(power)),
            1 => -5.0..0.0_f64,
            1 => (0..4_u8).prop_map(f64::from),
        ]
    };
    let adjustments = proptest::collection::vec((0..5, number(), number()), 0..3);
    (
        0..14,
        [number(), number(), number()],
        0..40_u32,
        adjustments,
    )
        .prop_map(|(family, [a, b, c], k, adjustments)| {
            let plain = match family {
                0 => constant(a),
                1 => exponential_mean(a),
                2 => exponential_rate(a),
                3 => uniform(a, a + b),
                4 => normal(a, b),
                5 => lognormal(a, b),
                6 => triangular(a, a + b, a + b + c),
                7 => weibull(a.max(0.05), b),
                8 => gamma(a, b),
                9 => erlang(k, a),
                10 => beta(a, b),
                11 => pert(a, a + b, a + b + c),
                12 => poisson_mean(a),
                _ => binomial(u64::from(k).pow(3), a / 10.0),
            };
            (adjustments.into_iter()).fold(plain, |so_far, (which, x, y)| match which {
                0 => so_far.shifted(x),
                1 => so_far.scaled(x),
                2 => so_far.truncated(x, x + y),
                3 => so_far.truncated(x, f64::INFINITY),
                _ => so_far.at_least(x),
            })
        })
}
