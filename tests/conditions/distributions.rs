//! Kolmogorov-Smirnov tests of waits, with several types of agent in one simulation.

use modelly::prelude::*;

use crate::statistics::{by_hazard, follows};

const EACH: usize = 10_000;

#[model(agents(Pump, Valve, Seal))]
struct Plant {
    #[watch]
    running: bool,
    #[watch]
    load: f64,
}

#[agent(events(Wear))]
struct Pump {
    failures: Vec<f64>,
}

#[agent(events(Stick))]
struct Valve {
    weakness: f64,
    failures: Vec<f64>,
}

#[agent(events(Leak))]
struct Seal {
    weakness: f64,
    failures: Vec<f64>,
}

conditional_event! {
    Wear for Pump {
        when: |pump| pump.model().running() && pump.failures.len() < 2,
        after: weibull(2.0, 3.0),
        repeat: true,
        then: |pump| {
            let now = pump.now();
            pump.failures.push(now);
        },
    }
    Stick for Valve {
        when: |valve| valve.model().running() && valve.failures.len() < 2,
        rate: |valve| valve.weakness * valve.model().load(),
        repeat: true,
        then: |valve| {
            let now = valve.now();
            valve.failures.push(now);
        },
    }
    Leak for Seal {
        when: |seal| seal.model().running() && seal.failures.len() < 2,
        rate: |seal| seal.weakness,
        shared_rate: |plant| plant.load(),
        repeat: true,
        then: |seal| {
            let now = seal.now();
            seal.failures.push(now);
        },
    }
}

fn plant(seed: u64) -> Simulation<Plant> {
    let mut sim = Simulation::new(
        Plant {
            running: true,
            load: 1.0,
        },
        seed,
    );
    for _ in 0..EACH {
        let weakness = sim.draw(uniform(0.1, 0.9));
        sim.spawn(Pump {
            failures: Vec::new(),
        });
        sim.spawn(Valve {
            weakness,
            failures: Vec::new(),
        });
        sim.spawn(Seal {
            weakness,
            failures: Vec::new(),
        });
    }
    sim
}

fn pump_law(wait: f64) -> f64 {
    by_hazard((wait / 3.0).powi(2))
}

/// What `measure` makes of each valve's and each seal's weakness and failures.
fn hazards(sim: &Simulation<Plant>, measure: impl Fn(f64, &[f64]) -> Option<f64>) -> [Vec<f64>; 2] {
    [
        sim.agents::<Valve>()
            .filter_map(|it| measure(it.weakness, &it.failures))
            .collect(),
        sim.agents::<Seal>()
            .filter_map(|it| measure(it.weakness, &it.failures))
            .collect(),
    ]
}

#[test]
fn the_wait_after_a_firing_is_a_fresh_draw() {
    let mut sim = plant(1);
    sim.run().unwrap();
    let gaps: Vec<_> = sim
        .agents::<Pump>()
        .map(|it| it.failures[1] - it.failures[0])
        .collect();
    assert!(follows(&gaps, pump_law));
    for gaps in hazards(&sim, |weakness, times| {
        Some(weakness * (times[1] - times[0]))
    }) {
        assert!(follows(&gaps, by_hazard));
    }
}

#[test]
fn the_wait_after_a_pause_starts_from_nothing() {
    let mut sim = plant(2);
    sim.schedule_fn(at(1.5), |plant| plant.running = false);
    sim.schedule_fn(at(4.0), |plant| plant.running = true);
    sim.run().unwrap();
    let wait = |times: &[f64]| (times[0] > 1.5).then(|| times[0] - 4.0);
    let waits: Vec<_> = sim
        .agents::<Pump>()
        .filter_map(|it| wait(&it.failures))
        .collect();
    assert!(follows(&waits, pump_law));
    for waits in hazards(&sim, |weakness, times| Some(weakness * wait(times)?)) {
        assert!(follows(&waits, by_hazard));
    }
}

#[test]
fn a_hazard_follows_each_change_of_rate_and_a_delay_ignores_them() {
    let mut sim = plant(3);
    for (time, load) in [(0.5, 4.0), (1.0, 0.0), (2.0, 0.3)] {
        sim.schedule_fn(at(time), move |plant| plant.load = load);
    }
    sim.run().unwrap();
    let exposure = |time: f64| {
        time.min(0.5) + 4.0 * (time.clamp(0.5, 1.0) - 0.5) + 0.3 * (time - 2.0).max(0.0)
    };
    for integrals in hazards(&sim, |weakness, times| Some(weakness * exposure(times[0]))) {
        assert!(follows(&integrals, by_hazard));
        // The test can tell a rate that is a tenth too high.
        assert!(!follows(&integrals, |integral| by_hazard(1.1 * integral)));
    }
    let firsts: Vec<_> = sim.agents::<Pump>().map(|it| it.failures[0]).collect();
    assert!(follows(&firsts, pump_law));
}

#[test]
fn a_hazard_follows_a_change_to_its_own_host() {
    let mut sim = plant(4);
    sim.schedule_fn(at(1.0), |plant| {
        plant.for_each::<Valve>(|valve| valve.weakness = 1.0 - valve.weakness);
        plant.for_each::<Seal>(|seal| seal.weakness = 1.0 - seal.weakness);
    });
    sim.run().unwrap();
    let integral = |later: f64, times: &[f64]| {
        Some((1.0 - later) * times[0].min(1.0) + later * (times[0] - 1.0).max(0.0))
    };
    for integrals in hazards(&sim, integral) {
        assert!(follows(&integrals, by_hazard));
    }
}
