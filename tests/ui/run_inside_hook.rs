use modelly::prelude::*;

#[model(agents(Sheep))]
struct Pasture;

#[agent(actions(Forage))]
struct Sheep {
    energy: f64,
}

#[action(duration = 5.0)]
struct Forage;

impl Action<Sheep> for Forage {
    fn on_complete(&mut self, sheep: &mut Live<Sheep>) {
        sheep.run_until(10.0).unwrap();
    }
}

fn main() {}
