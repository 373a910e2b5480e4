use modelly::prelude::*;

#[action(duration = 5.0)]
struct Carry<T>(T);

fn main() {}
