//! Streams and distributions.

use modelly::prelude::*;
use modelly::rand::RngExt;
use modelly::rand::distr::Uniform;
use modelly::{BadParameter, Delay, Rng, Stream, from_rand};

use crate::lab::{Lab, lab};

const DRAWS: usize = 100_000;
const UNIT: Distribution = uniform(0.0, 1.0);

fn draws(delay: impl Delay) -> Vec<f64> {
    let mut sim = lab();
    (0..DRAWS).map(|_| sim.draw(&delay)).collect()
}

/// Holds the mean of a sample to five standard errors, which chance exceeds once in 1.7 million.
#[track_caller]
fn assert_mean(sample: impl Iterator<Item = f64> + Clone, expected: f64) {
    let count = sample.clone().count() as f64;
    let mean = sample.clone().sum::<f64>() / count;
    let variance = sample.map(|value| (value - mean).powi(2)).sum::<f64>() / (count - 1.0);
    let tolerance = 5.0 * (variance / count).sqrt();
    assert!(
        (mean - expected).abs() <= tolerance,
        "{mean} is not {expected} ± {tolerance}"
    );
}

#[track_caller]
fn assert_moments(delay: impl Delay, mean: f64, variance: f64) {
    assert!((delay.mean().unwrap() - mean).abs() < 1e-12);
    let draws = draws(delay);
    assert_mean(draws.iter().copied(), mean);
    assert_mean(draws.iter().map(|value| (value - mean).powi(2)), variance);
}

#[test]
fn each_distribution_has_its_mean_and_variance() {
    use std::f64::consts::PI;
    assert_moments(constant(3.0), 3.0, 0.0);
    assert_moments(exponential_mean(4.0), 4.0, 16.0);
    assert_moments(exponential_rate(4.0), 0.25, 0.0625);
    assert_moments(uniform(4.0, 10.0), 7.0, 3.0);
    assert_moments(normal(-2.0, 3.0), -2.0, 9.0);
    assert_moments(lognormal(5.0, 2.0), 5.0, 4.0);
    assert_moments(triangular(1.0, 2.0, 6.0), 3.0, 21.0 / 18.0);
    assert_moments(weibull(2.0, 3.0), 1.5 * PI.sqrt(), 9.0 * (1.0 - PI / 4.0));
    assert_moments(gamma(3.0, 2.0), 6.0, 12.0);
    assert_moments(gamma(0.5, 2.0), 1.0, 2.0);
    assert_moments(empirical([1.0, 1.0, 4.0]), 2.0, 2.0);
    assert_moments(weighted([(99.0, 0.0), (0.0, 3.0), (4.0, 1.0)]), 1.0, 3.0);
}

#[test]
fn a_distribution_with_no_spread_draws_its_one_value() {
    for delay in [
        uniform(2.0, 2.0),
        normal(2.0, 0.0),
        lognormal(2.0, 0.0),
        triangular(2.0, 2.0, 2.0),
    ] {
        assert_eq!(lab().draw(delay), 2.0);
    }
}

#[test]
fn at_least_raises_lower_draws_to_the_floor() {
    let raised: Vec<_> = draws(normal(0.0, 1.0))
        .iter()
        .map(|value| value.max(0.5))
        .collect();
    assert_eq!(draws(normal(0.0, 1.0).at_least(0.5)), raised);
    assert_eq!(normal(0.0, 1.0).at_least(0.5).mean(), None);
}

#[test]
fn chance_and_choose_follow_their_weights() {
    let mut sim = lab();
    let hits: Vec<_> = (0..DRAWS).map(|_| f64::from(sim.chance(0.3))).collect();
    assert_mean(hits.iter().copied(), 0.3);
    assert!(sim.chance(1.0) && !sim.chance(0.0));

    let options = [('a', 0.0), ('b', 1.0), ('c', 0.0), ('d', 3.0)];
    let picks: Vec<_> = (0..DRAWS).map(|_| sim.choose(&options).unwrap()).collect();
    for (option, weight) in options {
        assert_mean(
            picks.iter().map(|&pick| f64::from(pick == option)),
            weight / 4.0,
        );
    }
    assert_eq!(sim.choose(&[('a', 0.0)]), None);
    assert_eq!(sim.choose::<char>(&[]), None);
}

struct Die;

impl Delay for Die {
    fn sample(&self, rng: &mut Rng) -> Result<f64, BadParameter> {
        Ok(rng.random_range(1..=6).into())
    }

    fn mean(&self) -> Option<f64> {
        Some(3.5)
    }
}

#[test]
fn a_users_own_distribution_and_one_of_rand_work_too() {
    assert_moments(Die, 3.5, 35.0 / 12.0);
    let adapted = from_rand(Uniform::new(2.0, 4.0).unwrap());
    assert_eq!(adapted.mean(), None);
    assert_mean(draws(adapted).into_iter(), 3.0);
}

#[track_caller]
fn complaint(delay: impl Delay) -> String {
    let mut sim = lab();
    assert_eq!(delay.mean(), None);
    assert!(sim.draw(delay).is_nan());
    sim.run().unwrap_err().kind().to_string()
}

#[test]
fn a_bad_parameter_is_an_error_that_names_it() {
    const POSITIVE: &str = "positive and finite";
    const NOT_NEGATIVE: &str = "finite and not negative";
    let (nan, inf) = (f64::NAN, f64::INFINITY);
    let check = |message: String, of: &str, name: &str, value: f64, expected: &str| {
        assert_eq!(
            message,
            format!("`{name}` of `{of}` is {value}, but must be {expected}")
        );
    };
    let bad = |delay: Distribution, of, name, value, expected| {
        check(complaint(delay), of, name, value, expected);
    };
    bad(constant(nan), "constant", "value", nan, "a number");
    bad(
        exponential_mean(0.0),
        "exponential_mean",
        "mean",
        0.0,
        POSITIVE,
    );
    bad(
        exponential_rate(-1.0),
        "exponential_rate",
        "rate",
        -1.0,
        NOT_NEGATIVE,
    );
    bad(uniform(nan, 1.0), "uniform", "min", nan, "finite");
    bad(uniform(0.0, inf), "uniform", "max", inf, "finite");
    bad(uniform(2.0, 1.0), "uniform", "max", 1.0, "at least `min`");
    bad(normal(inf, 1.0), "normal", "mean", inf, "finite");
    bad(normal(0.0, -1.0), "normal", "sd", -1.0, NOT_NEGATIVE);
    bad(lognormal(0.0, 1.0), "lognormal", "mean", 0.0, POSITIVE);
    bad(lognormal(1.0, -1.0), "lognormal", "sd", -1.0, NOT_NEGATIVE);
    bad(
        triangular(nan, 1.0, 2.0),
        "triangular",
        "min",
        nan,
        "finite",
    );
    bad(
        triangular(2.0, 2.0, 1.0),
        "triangular",
        "max",
        1.0,
        "at least `min`",
    );
    bad(
        triangular(1.0, 3.0, 2.0),
        "triangular",
        "mode",
        3.0,
        "between `min` and `max`",
    );
    bad(weibull(0.0, 1.0), "weibull", "shape", 0.0, POSITIVE);
    bad(weibull(1.0, inf), "weibull", "scale", inf, POSITIVE);
    bad(gamma(nan, 1.0), "gamma", "shape", nan, POSITIVE);
    bad(gamma(1.0, -1.0), "gamma", "scale", -1.0, POSITIVE);
    bad(UNIT.at_least(nan), "at_least", "floor", nan, "a number");

    let bad = |table: modelly::Empirical, of, name, value, expected| {
        check(complaint(table), of, name, value, expected);
    };
    bad(
        empirical([]),
        "empirical",
        "number of values",
        0.0,
        POSITIVE,
    );
    bad(empirical([nan]), "empirical", "value", nan, "finite");
    bad(
        weighted([(1.0, -1.0)]),
        "weighted",
        "weight",
        -1.0,
        NOT_NEGATIVE,
    );
    bad(
        weighted([(1.0, 0.0)]),
        "weighted",
        "sum of weights",
        0.0,
        POSITIVE,
    );

    let mut sim = lab();
    assert!(!sim.chance(1.5));
    let message = sim.run().unwrap_err().kind().to_string();
    check(message, "chance", "probability", 1.5, "from 0 to 1");
    assert_eq!(sim.choose(&[('a', nan)]), None);
    let message = sim.run().unwrap_err().kind().to_string();
    check(message, "choose", "weight", nan, NOT_NEGATIVE);
}

/// A model with one agent, which logs the durations of its ten walks and a draw after each.
macro_rules! walkers {
    ($module:ident, agents($($agent:ident),*), actions($($action:ident),*)) => {
        mod $module {
            use super::*;

            #[model(agents($($agent),*))]
            #[derive(Default)]
            struct Town {
                numbers: Vec<f64>,
            }

            #[agent(actions($($action),*))]
            struct Walker;

            #[agent]
            struct Statue;

            impl Action<Walker> for Walk {
                fn on_complete(&mut self, walker: &mut Live<Walker>) {
                    let drawn = walker.draw(UNIT);
                    walker.model_mut().numbers.push(drawn);
                }
            }

            impl Action<Walker> for Nap {
                fn on_complete(&mut self, walker: &mut Live<Walker>) {
                    walker.draw(UNIT);
                    // A draw follows the running hook, whichever handle it goes through.
                    walker.spawn(Statue).draw(UNIT);
                    walker.model_mut().draw(UNIT);
                }
            }

            pub fn numbers(with_other_draws: bool) -> Vec<f64> {
                let mut sim = Simulation::new(Town::default(), 7);
                let id = sim.spawn(Walker).id();
                for _ in 0..10 {
                    if with_other_draws {
                        sim.draw(UNIT);
                        sim.stream(Stream::named("Walk")).draw(UNIT);
                        sim.get_mut(id).unwrap().start_action(Nap);
                        sim.run().unwrap();
                    }
                    let mut walker = sim.get_mut(id).unwrap();
                    walker.start_action(Walk);
                    let duration = walker.current_action().unwrap().duration();
                    walker.model_mut().numbers.push(duration);
                    sim.run().unwrap();
                }
                sim.model().numbers.clone()
            }
        }
    };
}

#[action(duration = UNIT)]
struct Walk;

#[action(duration = Die)]
struct Nap;

walkers!(original, agents(Walker, Statue), actions(Walk, Nap));
walkers!(reordered, agents(Statue, Walker), actions(Nap, Walk));

#[test]
fn draws_added_in_one_place_leave_the_others_unchanged() {
    assert_eq!(original::numbers(true), original::numbers(false));
}

#[test]
fn streams_follow_names_and_not_the_order_of_lists() {
    assert_eq!(reordered::numbers(true), original::numbers(true));
}

fn named(seed: u64, name: &str) -> Vec<f64> {
    let mut sim = Simulation::new(Lab::default(), seed);
    (0..DRAWS)
        .map(|_| sim.stream(Stream::named(name)).draw(UNIT))
        .collect()
}

#[test]
fn a_named_stream_is_the_same_wherever_and_whenever_it_is_opened() {
    let mut sim = lab();
    sim.stream(Stream::named("other")).draw(UNIT);
    let first = sim.stream(Stream::named("arrivals")).draw(UNIT);
    let mut worker = sim.spawn(crate::lab::Worker::default());
    let second = worker.stream(Stream::named("arrivals")).draw(UNIT);
    assert_eq!([first, second], named(1, "arrivals")[..2]);
}

#[test]
fn neighbouring_names_and_seeds_are_uncorrelated() {
    let base = named(1, "a");
    for other in [named(1, "b"), named(2, "a"), named(2, "b"), draws(UNIT)] {
        assert_mean(
            base.iter().zip(&other).map(|(x, y)| (x - 0.5) * (y - 0.5)),
            0.0,
        );
    }
}

/// Published results depend on these. The uniform ones were computed apart from the library, from
/// the definitions of FNV-1a, `SplitMix64` and xoshiro256++.
#[test]
fn seeded_values_never_change() {
    assert_eq!(
        named(42, "golden")[..2],
        [0.253_075_531_364_825_4, 0.056_001_878_781_243_52]
    );
    assert_eq!(
        original::numbers(false)[..2],
        [0.534_064_258_324_162_4, 0.743_285_640_910_438]
    );

    let mut sim = Simulation::new(Lab::default(), 42);
    let recorded = [
        (exponential_mean(2.0), 3.649_794_800_998_266),
        (normal(1.0, 2.0), 0.250_940_021_532_460_2),
        (lognormal(5.0, 2.0), 4.606_934_337_524_331),
        (triangular(1.0, 2.0, 6.0), 3.498_767_077_402_715_3),
        (weibull(2.0, 3.0), 2.929_206_768_366_75),
        (gamma(3.0, 2.0), 2.233_833_629_400_314_7),
    ];
    for (distribution, value) in recorded {
        let drawn = sim.draw(distribution);

        assert!(
            (drawn - value).abs() < 1e-12,
            "{distribution:?} drew {drawn}"
        );
    }
}

#[test]
fn random_one_gives_each_option_an_equal_chance() {
    let mut sim = lab();
    let mut counts = [0_usize; 6];
    for _ in 0..DRAWS {
        counts[sim.random_one().of((0..6).filter(|n| n % 2 == 1)).unwrap()] += 1;
    }
    for [even, odd] in counts.as_chunks().0 {
        assert!(*even == 0 && odd.abs_diff(DRAWS / 3) < 600, "{counts:?}");
    }
    assert_eq!(sim.random_one().of(&sim.model().log), None);
}
