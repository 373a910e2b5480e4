use modelly::Delay;
use modelly::prelude::*;
use proptest::prelude::*;

use crate::{Empty, any_distribution, draws, seeded};

const DRAWS: usize = 20_000;

/// Each distribution with its mean, and three values with the probability up to each, by `SciPy` 1.17.
const KNOWN: &str = "\
erlang(3, 6) | 6 | 2.2041 0.10000 5.3481 0.50000 10.645 0.90001
beta(2, 5) | 0.28571428571 | 0.092595 0.10000 0.26445 0.50000 0.51032 0.90000
beta(0.3, 0.6) | 0.33333333333 | 0.00097803 0.10000 0.19597 0.50000 0.9049 0.90000
pert(1, 2, 7) | 2.6666666667 | 1.456 0.10001 2.5117 0.49999 4.1116 0.90000
poisson(3.5) | 3.5 | 1 0.13589 3 0.53663 6 0.93471
poisson(400) | 400 | 374 0.10019 400 0.51329 426 0.90642
binomial(12, 0.3) | 3.6 | 2 0.25282 4 0.72366 6 0.96140
binomial(5000, 0.9) | 4500 | 4473 0.10641 4500 0.50690 4527 0.90334
gamma(2, 3).scaled(2).shifted(5) | 17 | 8.1909 0.10000 15.07 0.50000 28.338 0.90000
normal(5, 4).truncated(min=0) | 5.8169018356 | 1.5628 0.10000 5.5312 0.50000 10.377 0.90000
normal(0, 1).truncated(9, 9.5) | 9.1038814368 | 9.0114 0.09961 9.0748 0.50010 9.2408 0.89998
lognormal(36, 24).truncated(100, 240) | 126.48923056 | 102.68 0.09995 118.07 0.50007 162.94 0.90001
exponential(mean=2).truncated(1, 3) | 1.8360465863 | 1.1306 0.10000 1.7598 0.50002 2.6829 0.90001
weibull(1.5, 2).truncated(min=7) | 7.682004598 | 7.0749 0.10001 7.4857 0.50002 8.5574 0.90000
gamma(0.5, 2).shifted(1).truncated(max=1.01) | 1.003328891 | 1.0001 0.10017 1.0025 0.50062 1.0081 0.90028
erlang(4, 8).truncated(min=30) | 32.421128799 | 30.259 0.10014 31.693 0.49995 35.56 0.90002
triangular(1, 2, 6).truncated(1.5, 3) | 2.2666666667 | 1.7071 0.10000 2.2583 0.49997 2.8377 0.89999
uniform(0, 10).truncated(min=9.5) | 9.75 | 9.55 0.10000 9.75 0.50000 9.95 0.90000
pert(1, 2, 7).truncated(min=6) | 6.190575445 | 6.0246 0.10000 6.1509 0.50004 6.4179 0.89999
poisson(2).truncated(min=9) | 9.2375768208 | 9 0.80418 9 0.80418 10 0.96501
binomial(100, 0.5).truncated(20, 35) | 34.037426619 | 32 0.11621 34 0.50884 35 1.00000";

/// Holds a share of the draws to five standard errors, which chance exceeds once in 1.7 million.
#[track_caller]
fn assert_share(name: &str, draws: &[f64], limit: f64, expected: f64) {
    let count = draws.len() as f64;
    let share = draws.iter().filter(|&&draw| draw <= limit).count() as f64 / count;
    let tolerance = 5.0 * (expected * (1.0 - expected) / count).sqrt();
    assert!(
        (share - expected).abs() <= tolerance,
        "{name}: {share} up to {limit}, not {expected}"
    );
}

#[test]
fn means_and_draws_agree_with_scipy() {
    for line in KNOWN.lines() {
        let (name, numbers) = line.split_once(" | ").unwrap();
        let numbers: Vec<f64> = numbers.split(' ').flat_map(str::parse).collect();
        assert_eq!(numbers.len(), 7);
        let distribution: Distribution = name.parse().unwrap();
        let mean = distribution.mean().unwrap();
        assert!((mean / numbers[0] - 1.0).abs() < 1e-9, "{name}: {mean}");
        let draws = draws(&distribution, DRAWS);
        for &[limit, share] in numbers[1..].as_chunks().0 {
            assert_share(name, &draws, limit, share);
        }
    }
}

#[test]
fn adjustments_apply_in_the_order_written() {
    let plain = draws(&normal(0.0, 1.0), 100);
    let by_hand = plain.iter().map(|draw| (draw + 1.0).max(0.5) * 4.0);
    let adjusted = normal(0.0, 1.0).shifted(1.0).at_least(0.5).scaled(4.0);
    assert_eq!(draws(&adjusted, 100), by_hand.collect::<Vec<_>>());
    assert_eq!(
        uniform(0.0, 4.0).truncated(1.0, 2.0).scaled(2.0).mean(),
        Some(3.0)
    );
    assert_eq!(
        uniform(0.0, 4.0).scaled(2.0).truncated(1.0, 2.0).mean(),
        Some(1.5)
    );
}

#[test]
fn a_mixture_picks_its_parts_by_weight() {
    let parts = [
        (constant(1.0), 3.0),
        (constant(50.0), 0.0),
        (uniform(8.0, 10.0), 1.0),
    ];
    let stay = mixture(parts);
    assert_eq!(stay.mean(), Some(3.0));
    let draws = draws(&stay, DRAWS);
    for (limit, share) in [(1.0, 0.75), (9.0, 0.875), (10.0, 1.0)] {
        assert_share("the mixture", &draws, limit, share);
    }
}

#[test]
fn a_bad_parameter_ends_the_run_and_is_named() {
    let complaint = |delay: &dyn Fn(&mut Simulation<Empty>) -> f64| {
        let mut sim = Simulation::new(Empty, 1);
        assert!(delay(&mut sim).is_nan());
        sim.run().unwrap_err().kind().to_string()
    };
    for (bad, words) in [
        (erlang(0, 1.0), "`k` of `erlang` is 0"),
        (beta(1.0, 0.0), "`beta` of `beta` is 0"),
        (pert(1.0, 5.0, 2.0), "`mode` of `pert` is 5"),
        (poisson_mean(-1.0), "`mean` of `poisson_mean` is -1"),
        (binomial(3, 1.5), "`p` of `binomial` is 1.5"),
        (constant(1.0).scaled(-2.0), "`by` of `scaled` is -2"),
        (uniform(0.0, 1.0).truncated(2.0, 3.0), "some probability"),
        (poisson_mean(2.0).truncated(1.2, 1.8), "some probability"),
        (normal(0.0, 1.0).truncated(2.0, 1.0), "at least `min`"),
    ] {
        assert_eq!(bad.mean(), None);
        let rare = mixture([(constant(1.0), 1e9), (bad, 1.0)]);
        for message in [
            complaint(&|sim| sim.draw(bad)),
            complaint(&|sim| sim.draw(&rare)),
        ] {
            assert!(message.contains(words), "{message}");
        }
    }
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn a_truncated_draw_and_mean_are_in_the_range(
        base in any_distribution(),
        min in prop_oneof![0.0..10.0, 0.0..1e6],
        width in prop_oneof![0.0..1e-6, 0.0..10.0, Just(f64::INFINITY)],
    ) {
        let (range, truncated) = (min..=min + width, base.truncated(min, min + width));
        // Text is read only if every draw from it will succeed.
        if truncated.to_string().parse::<Distribution>().is_ok() {
            for value in draws(&truncated, 10).into_iter().chain(truncated.mean()) {
                prop_assert!(range.contains(&value), "{truncated} gave {value}");
            }
        }
    }
}
