use modelly::prelude::*;

#[model(agents(Sheep))]
struct Pasture;

#[agent(actions(Forage))]
struct Sheep {
    energy: f64,
}

#[action(agent = Sheep, duration = 5.0, patience = 10.0)]
struct Forage;

fn main() {}
