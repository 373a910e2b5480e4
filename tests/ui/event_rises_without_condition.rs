use modelly::prelude::*;

#[model(agents(Sheep))]
struct Pasture;

#[agent(events(Starve))]
struct Sheep {
    energy: f64,
}

conditional_event! {
    Starve for Sheep {
        after: 1.0,
        repeat: on_rise,
        then: |sheep| sheep.remove(),
    }
}

fn main() {}
