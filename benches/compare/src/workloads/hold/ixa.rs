//! One plan per agent, which carries the agent's number and adds its next plan.

use std::hint::black_box;

use ixa::{Context, define_data_plugin};
use rand::{RngExt, SeedableRng};
use rand_distr::Exp1;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::{horizon, outcome};
use crate::side::Outcome;
use crate::workloads::SEED;

struct Agents {
    rng: Xoshiro256PlusPlus,
    completions: u64,
}

define_data_plugin!(
    AgentsPlugin,
    Agents,
    Agents {
        rng: Xoshiro256PlusPlus::seed_from_u64(SEED),
        completions: 0,
    }
);

pub fn run(agents: u32) -> Outcome {
    let mut context = Context::new();
    for agent in 0..agents {
        let duration: f64 = context.get_data_mut(AgentsPlugin).rng.sample(Exp1);
        context.add_plan(duration, move |context| complete(context, agent));
    }
    context.schedule_shutdown(horizon(agents));
    context.execute();
    outcome(context.get_data(AgentsPlugin).completions)
}

fn complete(context: &mut Context, agent: u32) {
    // Any real model would use the number, so it must not be optimised away.
    black_box(agent);
    let now = context.get_current_time();
    let agents = context.get_data_mut(AgentsPlugin);
    agents.completions += 1;
    let duration: f64 = agents.rng.sample(Exp1);
    context.add_plan(now + duration, move |context| complete(context, agent));
}
