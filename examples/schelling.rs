//! Schelling's model: people who want only a few neighbours like themselves end up segregated.

use modelly::prelude::*;

#[model(agents(Person))]
struct Town {
    grid: Grid<Person>,
}

#[agent]
struct Person {
    group: u32,
    alike: usize,
}

fn settle(person: &mut Live<Person>) {
    let grid = person.model().grid;
    let neighbours = grid.neighbours(person, Moore(1));
    person.alike = neighbours
        .filter(|other| other.group == person.group)
        .count();
    if person.alike < 3 {
        grid.scatter(person);
    }
}

/// How many people are happy after so many steps.
pub(crate) fn simulate(steps: f64, seed: u64) -> modelly::Result<usize> {
    let grid = Grid::bounded(40, 40).one_per_cell();
    let mut sim = Simulation::new(Town { grid }, seed);
    let grid = sim.model().grid;
    for group in (0..1_000).map(|number| number % 2) {
        grid.scatter(&mut sim.spawn(Person { group, alike: 0 }));
    }
    sim.schedule_fn(every(1.0), |town| town.for_each_shuffled(settle));
    sim.run_until(steps)?;
    Ok(sim
        .agents::<Person>()
        .filter(|person| person.alike >= 3)
        .count())
}

fn main() -> modelly::Result<()> {
    for steps in [1.0, 5.0, 20.0] {
        println!(
            "after step {steps}, {} of 1000 are happy",
            simulate(steps, 42)?
        );
    }
    Ok(())
}
