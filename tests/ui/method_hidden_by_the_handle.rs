use modelly::prelude::*;

#[model(agents(Machine))]
struct Shop;

#[agent]
struct Machine {
    running: bool,
}

impl Machine {
    fn stop(&mut self) {
        self.running = false;
    }

    // Neither can be mistaken for the handle's: one takes no `self`, and the other more arguments.
    fn spawn(_: &mut Simulation<Shop>, _: u32) {}
    fn remove(&mut self, _: u32) {}
}

impl Shop {
    fn chance(&self, weight: f64) -> bool {
        weight > 1.0
    }
}

fn main() {}
