use modelly::prelude::*;

#[model(agents(Sheep, Wolf))]
struct Pasture;

#[agent(actions(Forage))]
struct Sheep {
    energy: f64,
}

#[agent(actions(Forage))]
struct Wolf;

#[action(agent = Sheep, duration = 5.0)]
struct Forage;

fn main() {}
