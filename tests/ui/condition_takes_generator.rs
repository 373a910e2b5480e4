use modelly::prelude::*;

#[model(agents(Sheep))]
struct Pasture;

#[agent(events(Starve))]
struct Sheep {
    energy: f64,
}

conditional_event! {
    Starve for Sheep {
        when: |sheep| modelly::rand::RngExt::random_bool(sheep.rng(), 0.5),
        then: |sheep| sheep.remove(),
    }
}

fn main() {}
