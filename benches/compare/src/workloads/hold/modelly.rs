use modelly::prelude::*;

use super::{horizon, outcome};
use crate::side::Outcome;
use crate::workloads::SEED;

#[model(agents(Worker))]
struct Floor {
    completions: u64,
}

#[agent(actions(Work))]
struct Worker;

#[action(duration = exponential_mean(1.0))]
struct Work;

impl Action<Worker> for Work {
    fn on_complete(&mut self, worker: &mut Live<Worker>) {
        worker.model_mut().completions += 1;
    }
}

impl Behaviour for Worker {
    fn on_idle(worker: &mut Live<Self>, _: Option<Ended<Self>>) {
        worker.start_action(Work);
    }
}

pub fn run(agents: u32) -> Outcome {
    let mut sim = Simulation::new(Floor { completions: 0 }, SEED);
    for _ in 0..agents {
        sim.spawn(Worker).start_action(Work);
    }
    sim.run_until(horizon(agents)).expect("the model is sound");
    outcome(sim.model().completions)
}
