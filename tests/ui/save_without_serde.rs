use modelly::prelude::*;

#[model(agents(Sheep))]
#[derive(serde::Serialize, serde::Deserialize)]
struct Pasture;

#[agent]
struct Sheep;

fn main() {
    _ = Simulation::new(Pasture, 1).save("pasture");
}
