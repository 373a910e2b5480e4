use modelly::prelude::*;

#[model(agents(Sheep, Goat))]
struct Pasture;

#[agent(actions(Forage))]
struct Sheep;

#[agent(actions(Forage))]
struct Goat;

#[action(duration = 1.0, then = leave)]
struct Forage;

fn main() {}
