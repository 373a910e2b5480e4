//! A process per customer, which seizes one of odem's facilities.
//!
//! Customers are jobs, the lighter of odem's two kinds of process, and a pool reuses their memory.

use std::cell::{Cell, RefCell};
use std::pin::pin;

use odem_rs::prelude::{Facility, Job, Pool, Sim, Simulator};
use rand::{RngExt, SeedableRng};
use rand_distr::Exp1;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::{ARRIVAL_RATE, CUSTOMERS, SERVICE_RATE, outcome};
use crate::side::Outcome;
use crate::workloads::SEED;

struct Queue {
    rng: RefCell<Xoshiro256PlusPlus>,
    server: Facility,
    served: Cell<u64>,
    total_time: Cell<f64>,
}

impl Queue {
    fn wait(&self, rate: f64) -> f64 {
        self.rng.borrow_mut().sample::<f64, _>(Exp1) * rate.recip()
    }
}

pub fn run() -> Outcome {
    let simulator = Simulator::default();
    simulator.run(source).expect("the queue cannot deadlock")
}

async fn source(sim: &Sim) -> Outcome {
    let queue = Queue {
        rng: RefCell::new(Xoshiro256PlusPlus::seed_from_u64(SEED)),
        server: Facility::new(),
        served: Cell::new(0),
        total_time: Cell::new(0.0),
    };
    let customers = pin!(Pool::dynamic());
    while queue.served.get() < CUSTOMERS {
        customers.activate(sim, Job::new(customer(sim, &queue)));
        sim.advance(queue.wait(ARRIVAL_RATE)).await;
    }
    outcome(queue.served.get(), queue.total_time.get())
}

async fn customer(sim: &Sim, queue: &Queue) {
    let arrival = sim.now();
    let server = queue.server.seize().await;
    sim.advance(queue.wait(SERVICE_RATE)).await;
    server.release();
    queue.served.update(|served| served + 1);
    queue.total_time.update(|total| total + sim.now() - arrival);
}
