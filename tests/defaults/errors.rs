//! No error is dropped unseen.

use modelly::prelude::*;

use crate::{panic_of, refusal};

#[model(agents(Person))]
#[derive(Clone)]
struct Town {
    streets: Grid<Person>,
}

#[agent]
#[derive(Clone)]
struct Person;

fn town() -> Simulation<Town> {
    Simulation::new(
        Town {
            streets: Grid::bounded(2, 2),
        },
        1,
    )
}

#[test]
fn a_misuse_that_no_run_follows_is_a_panic_when_the_simulation_is_dropped() {
    let message = panic_of(|| {
        let mut sim = town();
        sim.spawn(Person);
        sim.for_each_shuffled::<Person>(|person| _ = person.chance(1.2));
    });
    assert!(message.contains("`probability` of `chance` is 1.2") && message.contains("errors.rs"));

    let message = panic_of(|| {
        let sim = town();
        assert_eq!(sim.model().streets.at(&sim, [9, 9]).count(), 0);
    });
    assert!(message.contains("outside the space"));
}

#[test]
fn whatever_would_lose_an_error_returns_it() {
    let mut sim = town();
    sim.chance(1.2);
    assert!(refusal(sim.fork().map(drop)).contains("1.2"));
    sim.chance(1.2);
    assert!(refusal(sim.run_until(-1.0)).contains("1.2"));
}
