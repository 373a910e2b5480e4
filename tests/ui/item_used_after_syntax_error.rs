use modelly::prelude::*;

#[model(agents(Sheep))]
struct Pasture;

#[agent(actions(Forage Flee), events(Starve))]
struct Sheep {
    energy: f64,
}

#[action(duration = 5.0)]
struct Forage;

#[action(duration = 1.0)]
struct Flee;

conditional_event! {
    Starve for Sheep {
        when: |sheep| sheep.energy <=,
        then: |sheep| sheep.remove(),
    }
}

fn main() {
    let mut sim = Simulation::new(Pasture, 1);
    sim.spawn(Sheep { energy: 1.0 }).start_action(Forage);
}
