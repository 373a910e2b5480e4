use modelly::prelude::*;

#[model(agents(Sheep))]
struct Pasture;

#[agent]
struct Sheep {
    energy: f64,
}

#[action(duration = |sheep| 30.0 / sheep.energy)]
struct Forage;

fn main() {}
