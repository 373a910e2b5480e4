use modelly::prelude::*;

#[model(agents(Sheep))]
struct Pasture;

#[agent(actions(Forage, Forage))]
struct Sheep {
    energy: f64,
}

#[action(duration = 5.0)]
struct Forage;

fn main() {}
