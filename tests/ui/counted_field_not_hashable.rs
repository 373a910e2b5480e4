use modelly::prelude::*;

#[model(agents(Sheep))]
struct Pasture;

#[derive(Clone, PartialEq)]
enum Health {
    Well,
    Ill,
}

#[agent]
struct Sheep {
    #[count]
    health: Health,
}

fn main() {}
