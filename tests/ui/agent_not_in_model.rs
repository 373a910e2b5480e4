use modelly::prelude::*;

#[model]
struct Pasture {
    meals: u64,
}

#[agent(actions(Forage), events(Starve))]
struct Sheep {
    energy: f64,
}

#[action(agent = Sheep, duration = |sheep| sheep.energy)]
struct Forage;

impl Action<Sheep> for Forage {
    fn on_complete(&mut self, sheep: &mut Live<Sheep>) {
        sheep.model_mut().meals += 1;
    }
}

conditional_event! {
    Starve for Sheep {
        when: |sheep| sheep.energy <= 0.0,
        then: |sheep| sheep.remove(),
    }
}

fn main() {
    let mut sim = Simulation::new(Pasture { meals: 0 }, 1);
    sim.spawn(Sheep { energy: 1.0 }).start_action(Forage);
}
