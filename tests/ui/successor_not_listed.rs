use modelly::prelude::*;

#[model(agents(Sheep))]
struct Pasture;

#[agent(actions(Forage))]
struct Sheep {
    energy: f64,
}

#[action(agent = Sheep, duration = 5.0, then = Rest)]
struct Forage;

#[action(duration = 1.0)]
struct Rest;

fn main() {}
