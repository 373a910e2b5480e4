use modelly::prelude::*;

#[model]
struct Pasture;

fn main() {
    let mut sim = Simulation::new(Pasture, 1);
    sim.schedule_fn(5.0, |pasture| pasture.stop());
}
