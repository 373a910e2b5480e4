use modelly::prelude::*;

#[model(seed = 42)]
struct Pasture;

fn main() {}
