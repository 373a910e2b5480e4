use modelly::prelude::*;

#[model(agents(Sheep))]
struct Pasture {
    bales: Store<u32>,
}

#[agent(actions(Forage))]
struct Sheep {
    energy: f64,
}

#[action(agent = Sheep, duration = 5.0, uses = bales)]
struct Forage;

fn main() {}
