use modelly::prelude::*;

#[model(agents(Patient))]
struct Ward {
    beds: Resource,
}

#[agent(actions(Stay))]
struct Patient;

#[action(agent = Patient, duration = 1.0, uses = crate.beds)]
struct Stay;

fn main() {}
