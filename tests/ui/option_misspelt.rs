use modelly::prelude::*;

#[action(duraton = 5.0)]
struct Forage;

fn main() {}
