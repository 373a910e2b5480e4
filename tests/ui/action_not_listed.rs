use modelly::prelude::*;

#[model(agents(Sheep))]
struct Pasture;

#[agent]
struct Sheep {
    energy: f64,
}

#[action(duration = 5.0)]
struct Forage;

fn main() {
    let mut sim = Simulation::new(Pasture, 1);
    sim.spawn(Sheep { energy: 1.0 }).start_action(Forage);
}
