use modelly::prelude::*;

#[model(agents(Sheep))]
struct Pasture;

#[agent]
struct Sheep {
    energy: f64,
}

conditional_event! {
    Starve for Sheep {
        when: |sheep| sheep.energy <= 0.0,
        then: |sheep| sheep.remove(),
    }
}

fn main() {}
