use modelly::prelude::*;

#[model(agents(Sheep))]
struct Pasture;

#[agent(events(Starve))]
struct Sheep {
    energy: f64,
}

conditional_event! {
    Starve for Sheep {
        when: |sheep| sheep.energy,
        then: |sheep| sheep.remove(),
    }
}

fn main() {}
