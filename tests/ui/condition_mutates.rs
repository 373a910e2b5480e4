use modelly::prelude::*;

#[model(agents(Sheep))]
struct Pasture;

#[agent(events(Starve))]
struct Sheep {
    meals: Vec<f64>,
}

conditional_event! {
    Starve for Sheep {
        when: |sheep| sheep.meals.pop().is_none(),
        then: |sheep| sheep.remove(),
    }
}

fn main() {}
