//! An epidemic in a small world, in continuous time: there are no ticks. Being ill is an action,
//! and the rate of infection follows the neighbours by itself.

use modelly::prelude::*;

#[model(agents(Person))]
struct Town {
    #[watch]
    contacts: Network<Person>,
}

#[agent(actions(Illness), events(Infection))]
struct Person {
    #[count]
    health: Health,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Health {
    Susceptible,
    Ill,
    Immune,
}

#[action(duration = uniform(3.0, 7.0))]
struct Illness;

impl Action<Person> for Illness {
    fn on_start(&mut self, person: &mut Live<Person>) {
        person.health = Health::Ill;
    }

    fn on_complete(&mut self, person: &mut Live<Person>) {
        person.health = Health::Immune;
    }
}

conditional_event! {
    Infection for Person {
        when: |person| person.health == Health::Susceptible,
        rate: |person| {
            let contacts = person.model().contacts().neighbours(person);
            0.08 * contacts.filter(|other| other.health == Health::Ill).count() as f64
        },
        then: |person| person.start_action(Illness),
    }
}

/// How many of 5,000 people have been ill when it is over.
pub(crate) fn simulate(rewiring: f64, seed: u64) -> modelly::Result<usize> {
    let contacts = Network::undirected();
    let mut sim = Simulation::new(Town { contacts }, seed);
    for _ in 0..5_000 {
        sim.spawn(Person {
            health: Health::Susceptible,
        });
    }
    let small_world = RandomGraph::WattsStrogatz {
        degree: 6,
        rewiring,
    };
    sim.model().contacts.generate(&mut sim, small_world);
    let first = sim.agents::<Person>().select().shuffled(&mut sim).take(10);
    first.for_each(&mut sim, |person| _ = person.start_action(Illness));
    sim.run()?;
    Ok(sim.count_where::<Person>(Health::Immune))
}

fn main() -> modelly::Result<()> {
    for rewiring in [0.0, 0.1, 0.3, 1.0] {
        println!(
            "with {rewiring} of contacts far away, {} fell ill",
            simulate(rewiring, 42)?
        );
    }
    Ok(())
}
