use modelly::prelude::*;

#[model(agents(Sheep))]
struct Pasture;

#[agent]
struct Sheep {
    #[watch]
    energy: f64,
}

fn main() {}
