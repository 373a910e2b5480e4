use modelly::prelude::*;

struct Pasture;

fn main() {
    let mut sim = Simulation::new(Pasture, 1);
}
