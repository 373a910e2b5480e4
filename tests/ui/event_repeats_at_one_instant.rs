use modelly::prelude::*;

#[model(agents(Sheep))]
struct Pasture;

#[agent(events(Starve))]
struct Sheep {
    energy: f64,
}

conditional_event! {
    Starve for Sheep {
        repeat: true,
        then: |sheep| sheep.energy -= 1.0,
    }
}

fn main() {}
