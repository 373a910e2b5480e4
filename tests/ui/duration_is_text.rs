use modelly::prelude::*;

#[action(duration = "5 min")]
struct Forage;

fn main() {}
