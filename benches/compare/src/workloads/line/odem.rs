//! A process per machine, and one of odem's fixed channels for each store. A part is its serial number.

use std::cell::RefCell;
use std::pin::pin;

use odem_rs::prelude::{Channel, Job, Pool, Sim, Simulator};
use rand::{RngExt, SeedableRng};
use rand_distr::Exp1;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::{MACHINES, PARTS, STORE, WORK_RATE, outcome};
use crate::side::Outcome;
use crate::workloads::SEED;

pub fn run() -> Outcome {
    let simulator = Simulator::default();
    let time = simulator.run(line).expect("the line cannot deadlock");
    outcome(PARTS, time)
}

/// Returns the time at which the last part is finished.
async fn line(sim: &Sim) -> f64 {
    let rng = RefCell::new(Xoshiro256PlusPlus::seed_from_u64(SEED));
    let work = || sim.advance(rng.borrow_mut().sample::<f64, _>(Exp1) * WORK_RATE.recip());
    let stores: [_; MACHINES - 1] = std::array::from_fn(|_| Channel::fixed::<STORE>().into_inner());
    let first = pin!(Job::new(async {
        for part in 1_u64.. {
            work().await;
            stores[0].send(part).await.expect("no store closes");
        }
    }));
    sim.activate(first);
    let middle = pin!(Pool::dynamic());
    for pair in stores.windows(2) {
        let work = &work;
        let machine = async move {
            while let Ok(part) = pair[0].recv().await {
                work().await;
                pair[1].send(part).await.expect("no store closes");
            }
        };
        middle.activate(sim, Job::new(machine));
    }
    loop {
        let part = stores[MACHINES - 2].recv().await.expect("no store closes");
        work().await;
        if part == PARTS {
            return sim.now();
        }
    }
}
