use modelly::prelude::*;

#[model(agents(Sheep))]
struct Pasture;

#[agent(actions(Forage), events(Starve))]
struct Sheep {
    energy: f64,
}

#[action(duration = 5.0)]
struct Forage;

conditional_event! {
    Starve for Sheep {
        when: |sheep| sheep.interrupt_for(Forage),
        then: |sheep| sheep.remove(),
    }
}

fn main() {}
