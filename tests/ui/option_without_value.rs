use modelly::prelude::*;

#[action(duration = 5.0, interruptible)]
struct Forage;

fn main() {}
