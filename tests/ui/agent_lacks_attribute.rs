use modelly::prelude::*;

#[model(agents(Sheep))]
struct Pasture;

struct Sheep {
    energy: f64,
}

fn main() {}
