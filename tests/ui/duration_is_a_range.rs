use modelly::prelude::*;

#[action(duration = 4.0..6.0)]
struct Forage;

fn main() {}
