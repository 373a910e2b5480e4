use modelly::prelude::*;

#[action(after = 5.0)]
struct Forage;

#[model(agents(Sheep))]
struct Pasture;

#[agent(events(Starve))]
struct Sheep {
    energy: f64,
}

conditional_event! {
    Starve for Sheep {
        duration: 2.0,
        then: |sheep| sheep.remove(),
    }
}

fn main() {}
