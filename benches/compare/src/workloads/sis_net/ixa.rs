//! One plan per infected node, at the rate of its recovery and all its contacts together.
//!
//! A contact with an infected neighbour is rejected. In return no rate ever changes, and so no
//! plan is ever cancelled.

use ixa::{Context, define_data_plugin};
use rand::{RngExt, SeedableRng};
use rand_distr::Exp1;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::{
    DEGREE, FIRST_INFECTED, HORIZON, INFECTION_RATE, NODES, RECOVERY_RATE, graph, outcome,
};
use crate::side::Outcome;
use crate::workloads::SEED;

const CONTACT_RATE: f64 = INFECTION_RATE * DEGREE as f64;
const TOTAL_RATE: f64 = CONTACT_RATE + RECOVERY_RATE;

struct Network {
    rng: Xoshiro256PlusPlus,
    neighbours: Vec<[u32; DEGREE]>,
    infected: Vec<bool>,
    changes: u64,
}

define_data_plugin!(
    NetworkPlugin,
    Network,
    Network {
        rng: Xoshiro256PlusPlus::seed_from_u64(SEED),
        neighbours: graph(),
        infected: (0..NODES).map(|node| node < FIRST_INFECTED).collect(),
        changes: 0,
    }
);

pub fn run() -> Outcome {
    let mut context = Context::new();
    for node in 0..FIRST_INFECTED {
        plan(&mut context, node);
    }
    context.schedule_shutdown(HORIZON);
    context.execute();

    let network = context.get_data(NetworkPlugin);
    let infected = network.infected.iter().filter(|&&infected| infected);
    outcome(network.changes, infected.count())
}

fn plan(context: &mut Context, node: u32) {
    let wait: f64 = context.get_data_mut(NetworkPlugin).rng.sample(Exp1);
    let time = context.get_current_time() + wait / TOTAL_RATE;
    context.add_plan(time, move |context| recover_or_contact(context, node));
}

fn recover_or_contact(context: &mut Context, node: u32) {
    let network = context.get_data_mut(NetworkPlugin);
    if network.rng.random_bool(RECOVERY_RATE / TOTAL_RATE) {
        network.infected[node as usize] = false;
        network.changes += 1;
        return;
    }

    let neighbour = network.neighbours[node as usize][network.rng.random_range(..DEGREE)];
    if !network.infected[neighbour as usize] {
        network.infected[neighbour as usize] = true;
        network.changes += 1;
        plan(context, neighbour);
    }
    plan(context, node);
}
