use modelly::prelude::*;

#[model(agents(Sheep))]
struct Pasture;

#[model(agents(Sheep))]
struct Barn;

#[agent]
struct Sheep {
    energy: f64,
}

fn main() {}
