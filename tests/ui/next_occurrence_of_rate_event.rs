use modelly::prelude::*;

#[model(agents(Sheep))]
struct Pasture;

#[agent(events(Starve))]
struct Sheep {
    energy: f64,
}

conditional_event! {
    Starve for Sheep {
        rate: 0.1,
        then: |sheep| sheep.remove(),
    }
}

fn main() {
    let mut sim = Simulation::new(Pasture, 1);
    sim.spawn(Sheep { energy: 1.0 }).next_occurrence(Starve);
}
