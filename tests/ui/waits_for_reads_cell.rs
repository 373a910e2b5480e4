use modelly::prelude::*;

#[model(agents(Sheep))]
struct Pasture;

#[agent(actions(Forage))]
struct Sheep {
    hungry: std::cell::Cell<bool>,
}

#[action(agent = Sheep, duration = 5.0, waits_for = |sheep| sheep.hungry.get())]
struct Forage;

fn main() {}
