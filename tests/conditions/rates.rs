//! `rate:` and `shared_rate:` against closed forms, and at their edges.

use modelly::prelude::*;
use modelly::{Ending, ErrorKind};

use crate::statistics::{assert_moments, assert_poisson, by_hazard, follows};

#[model(agents(Cell, Atom, Client), events(Immigrate, Audit))]
#[derive(Default)]
struct Dish {
    #[watch]
    immigration: f64,
    #[watch]
    birth: f64,
    #[watch]
    death: f64,
    #[watch]
    clients: f64,
    #[watch]
    auditors: f64,
    decays: Vec<(f64, f64)>,
}

#[agent(events(Divide, Die))]
struct Cell;

#[agent(events(Decay, Glow))]
struct Atom {
    decay: f64,
    glow: f64,
    flashes: usize,
}

#[agent(events(Serve))]
struct Client {
    waiting: bool,
}

conditional_event! {
    Immigrate for Dish { rate: |dish| dish.immigration(), repeat: true, then: |dish| dish.spawn(Cell) }
    Divide for Cell { shared_rate: |dish| dish.birth(), repeat: true, then: |cell| cell.spawn(Cell) }
    Die for Cell { rate: |cell| cell.model().death(), then: |cell| cell.remove() }
    Decay for Atom {
        rate: |atom| atom.decay,
        then: |atom| {
            let decay = (atom.decay, atom.now());
            atom.model_mut().decays.push(decay);
        },
    }
    Glow for Atom { rate: |atom| atom.glow, repeat: true, then: |atom| atom.flashes += 1 }
    Serve for Client {
        when: |client| client.waiting,
        shared_rate: |dish| 1.0 / dish.clients(),
        then: |client| {
            client.waiting = false;
            client.model_mut().clients -= 1.0;
        },
    }
    Audit for Dish {
        rate: |dish| dish.auditors(),
        shared_rate: |dish| 1.0 / dish.auditors(),
        then: |dish| dish.auditors = 0.0,
    }
}

fn atom(decay: f64, glow: f64) -> Atom {
    Atom {
        decay,
        glow,
        flashes: 0,
    }
}

fn populations(cells: usize, [immigration, birth, death]: [f64; 3], time: f64) -> Vec<f64> {
    let run = |seed| {
        let mut sim = Simulation::new(
            Dish {
                immigration,
                birth,
                death,
                ..Dish::default()
            },
            seed,
        );
        for _ in 0..cells {
            sim.spawn(Cell);
        }
        sim.run_until(time).unwrap();
        sim.count::<Cell>() as f64
    };
    (0..5_000).map(run).collect()
}

#[test]
fn birth_and_death_match_their_closed_form() {
    let (birth, death, time) = (0.5, 0.7, 3.0);
    let growth = f64::exp((birth - death) * time);
    let variance = 20.0 * (birth + death) / (birth - death) * growth * (growth - 1.0);
    assert_moments(
        &populations(20, [0.0, birth, death], time),
        20.0 * growth,
        variance,
    );
}

#[test]
fn immigration_and_death_give_a_poisson_population() {
    let mean = 6.0 / 0.4 * by_hazard(0.4 * 5.0);
    assert_moments(&populations(0, [6.0, 0.0, 0.4], 5.0), mean, mean);
}

#[test]
fn rates_over_sixty_orders_of_magnitude_each_keep_their_own_law() {
    let mut sim = Simulation::new(Dish::default(), 1);
    // The factors share a power of two at some scales, and straddle one at others.
    let rates: Vec<_> = [1e-30, 1e-9, 1e-3, 1.0, 1e6, 1e30]
        .iter()
        .flat_map(|scale| [1.0, 1.3, 1.9].map(|factor| scale * factor))
        .collect();
    for &rate in rates.iter().cycle().take(2_000 * rates.len()) {
        sim.spawn(atom(rate, 0.0));
    }
    assert_eq!(sim.run().unwrap().ending, Ending::Exhausted);
    for rate in rates {
        let decays = sim.model().decays.iter().filter(|decay| decay.0 == rate);
        let times: Vec<_> = decays.map(|decay| decay.1).collect();
        assert_eq!(times.len(), 2_000);
        assert!(
            follows(&times, |time| by_hazard(rate * time)),
            "rate {rate}"
        );
    }
}

#[test]
fn each_host_fires_in_proportion_to_its_rate_after_a_far_higher_one_has_gone() {
    let mut sim = Simulation::new(Dish::default(), 1);
    let giant = sim.spawn(atom(0.0, 1e25)).id();
    for glow in [0.01, 0.3, 1.0, 1.1, 1.5, 1.99, 2.0, 17.0] {
        sim.spawn(atom(0.0, glow));
    }
    assert!(sim.step().unwrap());
    sim.get_mut(giant).unwrap().remove();
    sim.run_until(10_000.0).unwrap();
    for atom in sim.agents::<Atom>() {
        assert_poisson(atom.flashes, atom.glow * 10_000.0);
    }
}

#[test]
fn a_zero_rate_suspends_the_event() {
    let mut sim = Simulation::new(Dish::default(), 1);
    let mut idle = sim.spawn(atom(0.0, 0.0));
    let id = idle.id();
    assert!(!idle.can_execute(Decay));
    assert_eq!(idle.mean_delay(Decay), Some(f64::INFINITY));
    assert!(idle.checked_mean_delay(Decay).is_err());
    assert_eq!(sim.run().unwrap().events, 0);

    let mut roused = sim.get_mut(id).unwrap();
    roused.decay = 4.0;
    assert!(roused.can_execute(Decay));
    assert_eq!(roused.mean_delay(Decay), Some(0.25));
    assert_eq!(sim.run().unwrap().events, 1);
}

#[test]
fn a_negative_infinite_or_nan_rate_is_an_error_that_names_the_event_and_host() {
    for rate in [-1.0, f64::INFINITY, f64::NAN] {
        let mut sim = Simulation::new(Dish::default(), 1);
        sim.spawn(atom(rate, 0.0));
        let error = sim.run().unwrap_err();
        assert!(matches!(
            error.kind(),
            ErrorKind::BadValue { what: "rate", .. }
        ));
        assert_eq!(error.action(), Some("Decay"));
        assert_eq!(error.agent().unwrap().to_string(), "Atom 1");
    }
}

#[test]
fn a_shared_rate_may_become_undefined_as_its_last_host_leaves() {
    let mut sim = Simulation::new(
        Dish {
            clients: 3.0,
            ..Dish::default()
        },
        1,
    );
    for _ in 0..3 {
        sim.spawn(Client { waiting: true });
    }
    assert_eq!(sim.run().unwrap().events, 3);

    // This time the host stops waiting without its event having fired.
    let id = sim.spawn(Client { waiting: true }).id();
    sim.model_mut().clients = 1.0;
    sim.run_for(0.0).unwrap();
    sim.get_mut(id).unwrap().waiting = false;
    sim.model_mut().clients = 0.0;
    assert_eq!(sim.run().unwrap().events, 0);
}

#[test]
fn a_shared_rate_that_a_host_needs_must_be_defined() {
    let mut sim = Simulation::new(Dish::default(), 1);
    sim.spawn(Client { waiting: true });
    assert_eq!(sim.run().unwrap_err().action(), Some("Serve"));
}

#[test]
fn the_models_shared_rate_may_be_undefined_while_its_own_is_zero() {
    let mut sim = Simulation::new(Dish::default(), 1);
    assert_eq!(sim.run().unwrap().events, 0);
    sim.model_mut().auditors = 2.0;
    assert_eq!(sim.run().unwrap().events, 1);
}

#[test]
fn no_host_of_a_crowd_is_passed_over() {
    for atoms in [255, 256, 257] {
        let mut sim = Simulation::new(Dish::default(), 1);
        for _ in 0..atoms {
            sim.spawn(atom(0.0, 1.0));
        }
        // Each stays dark with a chance of e^-30.
        sim.run_until(30.0).unwrap();
        assert!(sim.agents::<Atom>().all(|atom| atom.flashes > 0));
    }
}

#[test]
fn a_rate_of_negative_zero_has_an_infinite_mean_delay() {
    let mut sim = Simulation::new(Dish::default(), 1);
    let mean = sim.spawn(atom(-0.0, 0.0)).mean_delay(Decay);
    assert_eq!(mean, Some(f64::INFINITY));
}

#[model(events(Ring))]
struct Shop {
    #[watch]
    doors: f64,
    rings: usize,
}

conditional_event! {
    Ring for Shop {
        rate: |shop| shop.doors(),
        shared_rate: |shop| 12.0 / shop.doors().sqrt(),
        repeat: true,
        then: |shop| shop.rings += 1,
    }
}

#[test]
fn the_hazard_is_the_product_of_the_own_and_the_shared_rate() {
    let mut sim = Simulation::new(
        Shop {
            doors: 16.0,
            rings: 0,
        },
        1,
    );
    assert_eq!(sim.model_mut().mean_delay(Ring), Some(1.0 / 48.0));
    sim.run_until(100.0).unwrap();
    assert_poisson(sim.model().rings, 4_800.0);
}

#[test]
fn a_query_leaves_the_shared_rate_alone_while_the_own_is_zero() {
    let mut sim = Simulation::new(
        Shop {
            doors: 0.0,
            rings: 0,
        },
        1,
    );
    assert_eq!(sim.model_mut().mean_delay(Ring), Some(f64::INFINITY));
    assert_eq!(sim.run().unwrap().events, 0);
}
