use modelly::prelude::*;

#[model(agents(Sheep))]
#[derive(Clone)]
struct Pasture;

#[agent(actions(Walk))]
#[derive(Clone)]
struct Sheep;

#[action(duration = self.0)]
struct Walk(f64);

fn main() {
    _ = Simulation::new(Pasture, 1).fork();
}
