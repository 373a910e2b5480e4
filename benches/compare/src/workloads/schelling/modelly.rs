use modelly::prelude::*;

use super::{STEPS, Town};

#[model(agents(Person))]
struct Schelling {
    grid: Grid<Person>,
    moves: u32,
}

#[agent]
struct Person {
    #[count]
    group: bool,
}

pub fn run<const RADIUS: u32>(town: &Town, seed: u64) -> f64 {
    let grid = Grid::bounded(town.side, town.side).one_per_cell();
    let mut sim = Simulation::new(Schelling { grid, moves: 0 }, seed);
    let (grid, wanted) = (sim.model().grid, town.wanted);
    for number in 0..town.agents {
        grid.scatter(&mut sim.spawn(Person {
            group: number % 2 == 0,
        }));
    }
    sim.schedule_fn(every(1.0), move |model| {
        model.for_each_shuffled::<Person>(|person| {
            if grid.count_where(person, Moore(RADIUS), person.group) < wanted {
                grid.scatter(person);
                person.model_mut().moves += 1;
            }
        });
    });
    sim.run_until(STEPS.into()).expect("the model is sound");
    f64::from(sim.model().moves) / f64::from(town.agents)
}
