use modelly::prelude::*;

#[action(duration = 5.0, priority = 1, duration = 6.0)]
struct Forage;

fn main() {}
