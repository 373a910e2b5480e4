use modelly::prelude::*;

#[action(priority = 1)]
struct Forage;

fn main() {}
