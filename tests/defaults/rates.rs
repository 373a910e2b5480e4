use std::sync::{Arc, Mutex};

use modelly::ErrorKind;
use modelly::prelude::*;

#[model(agents(Person, Smoker))]
struct Town;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Health {
    Susceptible,
    Infected,
    Immune,
}

#[agent(events(Infect, Recover, Wane))]
struct Person {
    #[count]
    health: Health,
}

#[agent(events(Warn, Fine))]
struct Smoker {
    smokes: bool,
    letters: [u32; 2],
}

conditional_event! {
    Infect for Person {
        when: |person| person.health == Health::Susceptible,
        shared_rate: |town| 0.5 * town.count_where::<Person>(Health::Infected) as f64 / 1_000.0,
        then: |person| person.health = Health::Infected,
    }
    Recover for Person {
        when: |person| person.health == Health::Infected,
        rate: 0.2,
        then: |person| person.health = Health::Immune,
    }
    Wane for Person {
        when: |person| person.health == Health::Immune,
        rate: 0.05,
        then: |person| person.health = Health::Susceptible,
    }
    Warn for Smoker { when: |smoker| smoker.smokes, rate: 100.0, then: |smoker| smoker.letters[0] += 1 }
    Fine for Smoker {
        when: |smoker| smoker.smokes,
        rate: 100.0,
        repeat: false,
        then: |smoker| smoker.letters[1] += 1,
    }
}

#[test]
fn immunity_that_wanes_makes_a_disease_endemic() {
    let mut sim = Simulation::new(Town, 1);
    for number in 0..1_000 {
        sim.spawn(Person {
            health: if number < 20 {
                Health::Infected
            } else {
                Health::Susceptible
            },
        });
    }
    let mut infected = 0;
    for day in 100..600 {
        sim.run_until(day.into()).unwrap();
        infected += sim.count_where::<Person>(Health::Infected);
    }
    // At equilibrium 400 are susceptible, and a fifth of the rest are infected.
    assert!((infected / 500).abs_diff(120) < 10, "{infected}");
}

#[test]
fn a_rate_applies_once_each_time_that_its_condition_comes_true() {
    let mut sim = Simulation::new(Town, 1);
    let mut smoker = sim.spawn(Smoker {
        smokes: true,
        letters: [0; 2],
    });
    smoker.schedule_fn(every(1.0).count(5), |smoker| smoker.smokes ^= true);
    sim.run().unwrap();
    assert_eq!(sim.agents::<Smoker>().next().unwrap().letters, [3, 1]);
}

#[test]
fn a_table_that_repeats_has_the_first_night_too() {
    let table = RateTable::new([(6.0, 3.0), (22.0, 1.0)]).repeating(24.0);
    let rates = [1.0, 7.0, 23.0, 25.0, 31.0].map(|time| table.at(time).unwrap());
    assert_eq!(rates, [1.0, 3.0, 1.0, 1.0, 3.0]);
}

#[test]
fn a_condition_that_goes_stale_behind_a_mutex_is_an_error() {
    #[model(agents(Guard))]
    struct Castle;

    #[agent(events(Rouse, Fidget))]
    struct Guard {
        alarms: Arc<Mutex<[bool; 2]>>,
    }

    fn rings(guard: &View<Guard>, alarm: usize) -> bool {
        guard.alarms.lock().unwrap()[alarm]
    }

    conditional_event! {
        Rouse for Guard { when: |guard| rings(guard, 0), then: |guard| guard.remove() }
        Fidget for Guard { rate: |guard| u8::from(rings(guard, 1)), then: |guard| guard.remove() }
    }

    for (alarm, event) in [(0, "Rouse"), (1, "Fidget")] {
        let (mut sim, alarms) = (Simulation::new(Castle, 1), Arc::default());
        sim.spawn(Guard {
            alarms: Arc::clone(&alarms),
        });
        sim.run_until(1.0).unwrap();
        sim.schedule_fn(at(2.0), move |_| alarms.lock().unwrap()[alarm] = true);
        let error = sim.run_until(9.0).unwrap_err();
        assert_eq!(
            (error.kind(), error.action()),
            (&ErrorKind::StaleCondition, Some(event))
        );
    }
}
