use modelly::prelude::*;

#[model(agents(Sheep))]
struct Pasture {
    troughs: Resource,
}

#[agent(actions(Forage))]
struct Sheep {
    energy: f64,
}

#[action(agent = Sheep, duration = 5.0, uses = trouhgs)]
struct Forage;

fn main() {}
