use modelly::prelude::*;

#[action(duration = 5.0, priority = "high")]
struct Forage;

fn main() {}
