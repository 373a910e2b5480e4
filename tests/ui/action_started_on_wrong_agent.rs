use modelly::prelude::*;

#[model(agents(Sheep, Wolf))]
struct Pasture;

#[agent(actions(Forage))]
struct Sheep {
    energy: f64,
}

#[agent]
struct Wolf;

#[action(duration = 5.0)]
struct Forage;

fn main() {
    let mut sim = Simulation::new(Pasture, 1);
    sim.spawn(Wolf).start_action(Forage);
}
