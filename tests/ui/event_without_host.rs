use modelly::prelude::*;

#[model(agents(Sheep))]
struct Pasture;

#[agent(events(Starve))]
struct Sheep {
    energy: f64,
}

conditional_event! {
    Starve {
        when: |sheep| sheep.energy <= 0.0,
        then: |sheep| sheep.remove(),
    }
}

fn main() {}
