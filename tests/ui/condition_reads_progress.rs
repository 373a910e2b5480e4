use modelly::prelude::*;

#[model(agents(Sheep))]
struct Pasture;

#[agent(events(Starve))]
struct Sheep {
    energy: f64,
}

conditional_event! {
    Starve for Sheep {
        when: |sheep| sheep.current_action().is_some_and(|action| action.progress() > 0.5),
        then: |sheep| sheep.remove(),
    }
}

fn main() {}
