use modelly::prelude::*;

#[model(agents(Sheep))]
struct Pasture;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Health {
    Well,
    Ill,
}

#[agent(events(Starve))]
struct Sheep {
    health: Health,
}

conditional_event! {
    Starve for Sheep {
        when: |sheep| sheep.count_where::<Sheep>(Health::Ill) > 10,
        then: |sheep| sheep.remove(),
    }
}

fn main() {}
