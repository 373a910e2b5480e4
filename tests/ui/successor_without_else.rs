use modelly::prelude::*;

#[model(agents(Sheep))]
struct Pasture;

#[agent(actions(Forage))]
struct Sheep {
    energy: f64,
}

#[action(agent = Sheep, duration = 5.0, then = |sheep| if sheep.energy < 0.0 { leave })]
struct Forage;

fn main() {}
