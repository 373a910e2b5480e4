use modelly::prelude::*;

#[model(agents(Sheep))]
struct Pasture;

#[agent(events(Starve))]
struct Sheep {
    energy: f64,
}

conditional_event! {
    Starve for Sheep {
        rate: -0.1,
        then: |sheep| sheep.remove(),
    }
}

fn main() {}
