//! Hazards that vary smoothly, each against its exact law, with shared streams and with a host's own.

use std::f64::consts::TAU;

use modelly::prelude::*;

use crate::statistics::{assert_poisson, by_hazard, follows};

const START: f64 = 10.0;

fn level(value: f64, rate: f64, acceleration: f64) -> Level {
    let mut level = Level::new(value);
    level.set_rate(START, rate);
    level.set_acceleration(START, acceleration);
    level
}

/// By Simpson's rule.
fn integral(hazard: impl Fn(f64) -> f64, to: f64) -> f64 {
    const STEPS: u32 = 200;
    let step = to / f64::from(STEPS);
    let slice = |from: f64| hazard(from) + 4.0 * hazard(from + step / 2.0) + hazard(from + step);
    (0..STEPS)
        .map(|index| slice(f64::from(index) * step))
        .sum::<f64>()
        * step
        / 6.0
}

/// Each case has a rate, a shared rate, and their product by age in plain arithmetic.
macro_rules! laws {
    ($($name:ident: $rate:expr, $shared:expr => $hazard:expr;)*) => {$(
        mod $name {
            laws!(@test shared_streams false, $rate, $shared, $hazard);
            laws!(@test own_streams true, $rate, $shared, $hazard);
        }
    )*};
    (@test $name:ident $own:literal, $rate:expr, $shared:expr, $hazard:expr) => {
        mod $name {
            use super::super::*;

            #[model(agents(Host))]
            struct World(Vec<f64>);

            #[agent(events(Strike), own_streams = $own)]
            struct Host;

            conditional_event! {
                Strike for Host {
                    rate: $rate,
                    shared_rate: $shared,
                    then: |host| {
                        let age = host.now() - START;
                        host.model_mut().0.push(age);
                    },
                }
            }

            #[test]
            fn follows_its_law() {
                const HOSTS: usize = 4_000;
                const SPAN: f64 = 8.0;

                let mut sim = Simulation::new(World(Vec::new()), 1);
                sim.run_until(START).unwrap();
                (0..HOSTS).for_each(|_| _ = sim.spawn(Host));
                sim.run_until(START + SPAN).unwrap();
                let (ages, chance) = (&sim.model().0, |age| by_hazard(integral($hazard, age)));
                let share = chance(SPAN);
                let error = (HOSTS as f64 * share * (1.0 - share)).sqrt().max(1.0);
                crate::statistics::assert_within_error(ages.len() as f64, HOSTS as f64 * share, error);
                assert!(follows(ages, |age| chance(age) / share));
                assert!(!follows(ages, |age| chance(0.75 * age) / share));
            }
        }
    };
}

laws! {
    season: 0.3, Curve::seasonal(0.9, 3.0).since(START + 1.0)
        => |age: f64| 0.3 * (1.0 + 0.9 * (TAU * (age - 1.0) / 3.0).cos());
    gompertz: 0.01 * Curve::exponential(0.5).since(START - 2.0), 1.0 => |age: f64| 0.01 * (0.5 * (age + 2.0)).exp();
    decay: Curve::exponential(-1.5).since(START + 1.0), 2.0
        => |age: f64| if age < 1.0 { 0.0 } else { 2.0 * (-1.5 * (age - 1.0)).exp() };
    waning: 1.0 - Curve::exponential(-0.5).since(START), 0.4 => |age: f64| 0.4 * (1.0 - (-0.5 * age).exp());
    power: 0.05 * Curve::power(2.5).since(START), 1.0 => |age: f64| 0.05 * age.powf(2.5);
    gamma_density: 2.0 * Curve::density(gamma(3.0, 0.5)).since(START), 1.0 => |age: f64| 8.0 * age * age * (-2.0 * age).exp();
    weibull_density: Curve::density(weibull(2.0, 3.0)).since(START), 1.0
        => |age: f64| 2.0 * age / 9.0 * (-age * age / 9.0).exp();
    lognormal_density: Curve::density(lognormal(2.0, 2.0)).since(START), 1.0 => |age: f64| {
        let (variance, age) = (2.0_f64.ln(), age.max(1e-9));
        (-(age.ln() - variance / 2.0).powi(2) / (2.0 * variance)).exp() / (age * (TAU * variance).sqrt())
    };
    triangle: Curve::density(triangular(1.0, 2.0, 6.0)).since(START), 1.5
        => |age: f64| 0.6 * (age - 1.0).min((6.0 - age) / 4.0).max(0.0);
    rising_level: level(0.0, 0.1, 0.0), 1.0 => |age: f64| 0.1 * age;
    level_through_zero: level(-0.5, 1.0, -0.4), 1.0 => |age: f64| (-0.5 + age - 0.2 * age * age).max(0.0);
    level_with_a_narrow_peak: level(-4.0, 3.0, -1.0), 1.0 => |age: f64| (-4.0 + 3.0 * age - 0.5 * age * age).max(0.0);
    function: Curve::bounded_by(0.5, |time| 0.5 * (time - START).sin().powi(2)), 1.0 => |age: f64| 0.5 * age.sin().powi(2);
    mixture_of_all: 0.05 + level(1.0, -0.1, 0.0) * Curve::seasonal(0.5, 2.0) / 4.0,
        Curve::exponential(0.1).since(START) * RateTable::new([(0.0, 0.5), (START + 4.0, 2.0)])
        => |age: f64| {
            let own = 0.05 + (1.0 - 0.1 * age) * (1.0 + 0.5 * (TAU * age / 2.0).cos()) / 4.0;
            own * (0.1 * age).exp() * if age < 4.0 { 0.5 } else { 2.0 }
        };
}

#[model(events(Tick, Wave))]
#[derive(Default)]
struct Meter {
    #[watch]
    load: Level,
    #[watch]
    bound: f64,
    #[watch]
    curve: Curve,
    ticks: usize,
}

conditional_event! {
    Tick for Meter { rate: |m| m.load() + m.curve(), repeat: true, then: |m| m.ticks += 1 }
    Wave for Meter {
        when: |m| m.bound() > 0.0,
        rate: |m| Curve::bounded_by(m.bound(), |time| 1.0 - time.cos()),
        repeat: true,
        then: |m| m.ticks += 1,
    }
}

#[test]
fn a_level_that_is_changed_on_the_way_is_followed_and_lets_the_run_end() {
    let mut sim = Simulation::new(Meter::default(), 1);
    sim.schedule_fn(at(2.0), |m| m.set_rate_of(|m| &mut m.load, 100.0));
    sim.schedule_fn(at(12.0), |m| m.set_rate_of(|m| &mut m.load, -200.0));
    sim.run_until(7.0).unwrap();
    assert_eq!(sim.model_mut().mean_delay(Tick), Some(1.0 / 500.0));
    sim.run().unwrap();
    assert_poisson(sim.model().ticks, 7_500.0);
    assert_eq!(sim.now(), 17.0);
}

#[test]
fn a_density_gives_its_area_and_lets_the_run_end() {
    for distribution in [
        exponential_mean(2.0),
        erlang(3, 1e-3),
        lognormal(1e6, 3e6),
        weibull(9.0, 1.0),
    ] {
        let mut sim = Simulation::new(
            Meter {
                curve: 5_000.0 * Curve::density(distribution),
                ..Meter::default()
            },
            1,
        );
        sim.run().unwrap();
        assert_poisson(sim.model().ticks, 5_000.0);
    }
}

#[test]
fn a_false_bound_or_a_bad_curve_is_an_error() {
    let error = |bound, curve| {
        let mut sim = Simulation::new(
            Meter {
                bound,
                curve,
                ..Meter::default()
            },
            1,
        );
        sim.run_until(1_000.0)
            .err()
            .map(|error| error.to_string())
            .unwrap_or_default()
    };
    assert_eq!(error(2.0, Curve::default()), "");
    for (bound, curve, expected) in [
        (1.5, Curve::default(), "raise the bound"),
        (0.0, Curve::seasonal(1.5, 7.0), "the rate is -"),
        (0.0, Curve::seasonal(0.5, 0.0), "`period`"),
        (0.0, Curve::power(-0.5), "`exponent`"),
        (0.0, Curve::density(gamma(0.5, 1.0)), "finite peak"),
        (
            0.0,
            Curve::density(normal(5.0, 1.0)),
            "lognormal, Weibull or triangular",
        ),
        (0.0, Curve::exponential(1.0).since(f64::NAN), "`since`"),
        (0.0, -1.0 * Curve::exponential(-1.0), "the rate is -"),
    ] {
        let error = error(bound, curve);
        assert!(error.contains(expected), "{curve:?}: {error}");
    }
}
