use modelly::prelude::*;

use super::{ALARM_RATE, FLEE, FORAGE, horizon, outcome};
use crate::side::Outcome;
use crate::workloads::SEED;

#[model(agents(Sheep))]
#[derive(Default)]
struct Pasture {
    starts: u64,
    flees: u64,
}

#[agent(actions(Forage, Flee), events(Alarm))]
struct Sheep;

#[action(duration = uniform(FORAGE.start, FORAGE.end))]
struct Forage;

#[action(duration = uniform(FLEE.start, FLEE.end), priority = 1, interruptible = false)]
struct Flee;

impl Action<Sheep> for Forage {
    fn on_start(&mut self, sheep: &mut Live<Sheep>) {
        sheep.model_mut().starts += 1;
    }
}

impl Action<Sheep> for Flee {
    fn on_start(&mut self, sheep: &mut Live<Sheep>) {
        sheep.model_mut().starts += 1;
        sheep.model_mut().flees += 1;
    }
}

impl Behaviour for Sheep {
    fn on_idle(sheep: &mut Live<Self>, _: Option<Ended<Self>>) {
        if !sheep.resume() {
            sheep.start_action(Forage);
        }
    }
}

conditional_event! {
    Alarm for Sheep {
        after: exponential_rate(ALARM_RATE),
        repeat: true,
        then: |sheep| sheep.interrupt_for(Flee),
    }
}

pub fn run(sheep: u32) -> Outcome {
    let mut sim = Simulation::new(Pasture::default(), SEED);
    for _ in 0..sheep {
        sim.spawn(Sheep).start_action(Forage);
    }
    sim.run_until(horizon(sheep)).expect("the model is sound");
    outcome(sheep, sim.model().starts, sim.model().flees)
}
