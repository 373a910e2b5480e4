use modelly::prelude::*;

#[action(duration = 5.0, priority = Priority::High)]
struct Forage;

fn main() {}
