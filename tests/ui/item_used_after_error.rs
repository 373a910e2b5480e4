use modelly::prelude::*;

#[model(agents(Sheep))]
struct Pasture;

#[agent(action(Forage))]
struct Sheep {
    energy: f64,
}

#[action(priority = 1)]
struct Forage {
    bites: u32,
}

impl Action<Sheep> for Forage {
    fn on_complete(&mut self, sheep: &mut Live<Sheep>) {
        sheep.energy += f64::from(self.bites);
    }
}

fn main() {
    let mut sim = Simulation::new(Pasture, 1);
    sim.spawn(Sheep { energy: 1.0 }).start_action(Forage { bites: 3 });
}
