use modelly::prelude::*;

#[model(agents(Sheep))]
struct Pasture;

#[agent(actions(Forage, Forage), event(Starve))]
struct Sheep {
    energy: f64,
}

#[action(duration = -5.0, priorty = 1)]
struct Forage;

conditional_event! {
    Starve for Sheep {
        when: |sheep| sheep.energy <= 0.0,
        repeat: always,
    }
}

fn main() {}
