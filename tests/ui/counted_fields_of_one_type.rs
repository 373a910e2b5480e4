use modelly::prelude::*;

#[model(agents(Sheep))]
struct Pasture;

#[agent]
struct Sheep {
    #[count]
    ill: bool,
    #[count]
    shorn: bool,
}

fn main() {}
