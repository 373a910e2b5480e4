use modelly::prelude::*;

#[model(agents(Patient), crate = "modelly")]
struct Ward {
    beds: Resource,
}

#[agent(actions(Stay), crate = Self)]
struct Patient;

#[action(agent = Patient, duration = 1.0, uses = beds, crate = 1 + 2)]
struct Stay;

fn main() {}
