use modelly::prelude::*;

#[model(agents(Sheep))]
struct Pasture;

#[agent(events(Starve))]
struct Sheep {
    energy: std::cell::Cell<f64>,
}

conditional_event! {
    Starve for Sheep {
        when: |sheep| sheep.energy.get() <= 0.0,
        then: |sheep| sheep.remove(),
    }
}

fn main() {}
