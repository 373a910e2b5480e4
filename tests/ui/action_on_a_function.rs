use modelly::prelude::*;

#[action(duration = 5.0)]
fn forage() {}

fn main() {}
