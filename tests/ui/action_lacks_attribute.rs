use modelly::prelude::*;

#[model(agents(Sheep))]
struct Pasture;

#[agent(actions(Forage))]
struct Sheep {
    energy: f64,
}

struct Forage;

impl Action<Sheep> for Forage {
    fn on_complete(&mut self, sheep: &mut Live<Sheep>) {
        sheep.energy += 1.0;
    }
}

fn main() {
    let mut sim = Simulation::new(Pasture, 1);
    sim.spawn(Sheep { energy: 1.0 }).start_action(Forage);
}
