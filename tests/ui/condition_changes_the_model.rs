use modelly::prelude::*;

#[model(agents(Sheep))]
struct Pasture {
    drought: bool,
}

#[agent(events(Starve))]
struct Sheep {
    energy: f64,
}

conditional_event! {
    Starve for Sheep {
        when: |sheep| sheep.model_mut().drought,
        then: |sheep| sheep.remove(),
    }
}

fn main() {}
