use modelly::prelude::*;

#[action(duration: 5.0)]
struct Forage;

fn main() {}
