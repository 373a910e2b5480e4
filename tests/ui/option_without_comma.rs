use modelly::prelude::*;

#[model(agents(Sheep))]
struct Pasture;

#[agent(actions(Forage))]
struct Sheep {
    energy: f64,
}

#[action(duration = 5.0 priority = 1)]
struct Forage;

fn main() {}
