use modelly::prelude::*;

#[model(agents(Sheep))]
struct Pasture;

#[action(agent = Pasture, duration = 5.0, then = leave)]
struct Forage;

#[agent]
struct Sheep {
    energy: f64,
}

fn main() {}
