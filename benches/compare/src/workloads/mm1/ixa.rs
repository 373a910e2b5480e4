//! A hand-coded queue of arrival times, with one plan to arrive and one to depart.
//!
//! Neither callback captures anything, so ixa boxes them without allocating.

use std::collections::VecDeque;

use ixa::{Context, define_data_plugin};
use rand::{RngExt, SeedableRng};
use rand_distr::Exp1;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::{ARRIVAL_RATE, CUSTOMERS, SERVICE_RATE, outcome};
use crate::side::Outcome;
use crate::workloads::SEED;

struct Queue {
    rng: Xoshiro256PlusPlus,
    /// When each customer in the system arrived. The first is in service.
    arrivals: VecDeque<f64>,
    served: u64,
    total_time: f64,
}

define_data_plugin!(
    QueuePlugin,
    Queue,
    Queue {
        rng: Xoshiro256PlusPlus::seed_from_u64(SEED),
        arrivals: VecDeque::new(),
        served: 0,
        total_time: 0.0,
    }
);

impl Queue {
    fn wait(&mut self, rate: f64) -> f64 {
        self.rng.sample::<f64, _>(Exp1) * rate.recip()
    }
}

pub fn run() -> Outcome {
    let mut context = Context::new();
    let first = context.get_data_mut(QueuePlugin).wait(ARRIVAL_RATE);
    context.add_plan(first, arrive);
    context.execute();

    let queue = context.get_data(QueuePlugin);
    outcome(queue.served, queue.total_time)
}

fn arrive(context: &mut Context) {
    let now = context.get_current_time();
    let queue = context.get_data_mut(QueuePlugin);
    queue.arrivals.push_back(now);
    let next = now + queue.wait(ARRIVAL_RATE);
    if queue.arrivals.len() == 1 {
        let end = now + queue.wait(SERVICE_RATE);
        context.add_plan(end, depart);
    }
    context.add_plan(next, arrive);
}

fn depart(context: &mut Context) {
    let now = context.get_current_time();
    let queue = context.get_data_mut(QueuePlugin);
    let arrival = queue.arrivals.pop_front().expect("someone is in service");
    queue.total_time += now - arrival;
    queue.served += 1;
    if queue.served == CUSTOMERS {
        context.shutdown();
    } else if !queue.arrivals.is_empty() {
        let end = now + queue.wait(SERVICE_RATE);
        context.add_plan(end, depart);
    }
}
