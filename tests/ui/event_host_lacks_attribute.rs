use modelly::prelude::*;

struct Sheep {
    energy: f64,
}

conditional_event! {
    Starve for Sheep {
        when: |sheep| sheep.energy <= 0.0,
        then: |sheep| sheep.energy = 1.0,
    }
}

fn main() {}
