use modelly::prelude::*;

use super::{AGENTS, FIRST_INFECTED, INFECTION_RATE, RECOVERY_RATE, outcome};
use crate::side::Outcome;
use crate::workloads::SEED;

#[model(agents(Person))]
struct Town;

#[agent(events(Infection, Recovery))]
struct Person {
    #[count]
    health: Health,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Health {
    Susceptible,
    Infected,
    Recovered,
}

conditional_event! {
    Infection for Person {
        when: |person| person.health == Health::Susceptible,
        shared_rate: |town| {
            INFECTION_RATE * town.count_where::<Person>(Health::Infected) as f64 / f64::from(AGENTS)
        },
        then: |person| person.health = Health::Infected,
    }

    Recovery for Person {
        when: |person| person.health == Health::Infected,
        rate: RECOVERY_RATE,
        then: |person| person.health = Health::Recovered,
    }
}

pub fn run() -> Outcome {
    let mut sim = Simulation::new(Town, SEED);
    for person in 0..AGENTS {
        let health = if person < FIRST_INFECTED {
            Health::Infected
        } else {
            Health::Susceptible
        };
        sim.spawn(Person { health });
    }
    sim.run().expect("the model is sound");
    outcome(sim.count_where::<Person>(Health::Recovered))
}
