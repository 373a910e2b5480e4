//! Schelling's model: people who want only a few neighbours like themselves end up segregated.

use std::process::ExitCode;

use modelly::experiment::Scenario;
use modelly::prelude::*;

#[model(agents(Person))]
struct Town {
    grid: Grid<Person>,
}

#[agent]
struct Person {
    #[count]
    group: u32,
    alike: usize,
}

fn settle(person: &mut Live<Person>) {
    let grid = person.model().grid;
    person.alike = grid.count_where(person, Moore(1), person.group);
    if person.alike < 3 {
        grid.scatter(person);
    }
}

pub(crate) fn town(people: u32, seed: u64) -> Simulation<Town> {
    let grid = Grid::bounded(40, 40).one_per_cell();
    let mut sim = Simulation::new(Town { grid }, seed);
    let grid = sim.model().grid;
    for group in (0..people).map(|number| number % 2) {
        grid.scatter(&mut sim.spawn(Person { group, alike: 0 }));
    }
    sim.schedule_fn(every(1.0), |town| town.for_each_shuffled(settle));
    sim
}

pub(crate) fn happy(sim: &Simulation<Town>) -> f64 {
    let people = sim.agents::<Person>();
    people.filter(|person| person.alike >= 3).count() as f64
}

const STEPS: [f64; 3] = [1.0, 5.0, 20.0];

/// Schelling's model of segregation
#[parameters]
struct Crowding {
    /// People, in 1,600 homes
    #[parameter(default = 1_000, range = ..1_600)]
    people: u32,
}

fn moves(crowding: &Crowding, run: &Run) -> modelly::Result<()> {
    let mut sim = run.observe(town(crowding.people, run.seed()));
    let grid = sim.model().grid;
    sim.series("happy", 1.0, happy);
    sim.animate(1.0, move |scene| {
        scene.show(grid, |person| ["group A", "group B"][person.group as usize]);
    });
    for step in STEPS {
        sim.run_until(step)?;
        run.metric(format!("happy_{step}"), happy(&sim));
    }
    Ok(())
}

fn show(results: &Scenario) {
    let people: u32 = results.parameter("people").expect("it is a parameter");
    for step in STEPS {
        let happy = results.mean(&format!("happy_{step}"));
        println!("after step {step}, {happy:.0} of {people} are happy");
    }
}

fn main() -> ExitCode {
    Experiment::new(moves).replications(1).prints(show).main()
}
