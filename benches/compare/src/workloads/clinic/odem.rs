//! A process per patient, as in `mm1`.
//!
//! odem's facility has one server and no priorities, so a station is a count of free servers and one of
//! odem's wait lists for each priority. A server passes straight to the next patient. Only a patient who
//! must wait at the first station forks a timeout.

use std::cell::{Cell, RefCell};
use std::pin::pin;
use std::task::Waker;

use odem_rs::prelude::{Job, Pool, Sim, Simulator};
use odem_rs::sync::chain::Chain;
use odem_rs::sync::fork::ForkExt;
use rand::{RngExt, SeedableRng};
use rand_distr::Exp1;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::{
    ARRIVAL_RATE, Departures, GO_BACK, MEAN_PATIENCE, MEAN_SERVICE, PATIENTS, PRIORITIES, SERVERS,
};
use crate::side::Outcome;
use crate::workloads::SEED;

struct Station {
    free: Cell<u32>,
    waiting: [Chain<Waker>; PRIORITIES as usize],
}

impl Station {
    fn try_seize(&self) -> bool {
        let free = self.free.get();
        self.free.set(free.saturating_sub(1));
        free > 0
    }

    fn release(&self) {
        match self.waiting.iter().rfind(|line| !line.is_empty()) {
            Some(line) => line.notify_one(),
            None => self.free.update(|free| free + 1),
        }
    }
}

struct Clinic {
    rng: RefCell<Xoshiro256PlusPlus>,
    stations: [Station; 4],
    departures: RefCell<Departures>,
}

impl Clinic {
    fn wait(&self, mean: f64) -> f64 {
        self.rng.borrow_mut().sample::<f64, _>(Exp1) * mean
    }
}

pub fn run() -> Outcome {
    let simulator = Simulator::default();
    simulator.run(source).expect("the clinic cannot deadlock")
}

async fn source(sim: &Sim) -> Outcome {
    let clinic = Clinic {
        rng: RefCell::new(Xoshiro256PlusPlus::seed_from_u64(SEED)),
        stations: SERVERS.map(|servers| Station {
            free: Cell::new(servers),
            waiting: Default::default(),
        }),
        departures: RefCell::default(),
    };
    let patients = pin!(Pool::dynamic());
    while clinic.departures.borrow().all < PATIENTS {
        patients.activate(sim, Job::new(patient(sim, &clinic)));
        sim.advance(clinic.wait(ARRIVAL_RATE.recip())).await;
    }
    clinic.departures.take().outcome()
}

async fn patient(sim: &Sim, clinic: &Clinic) {
    let arrived = sim.now();
    let priority = clinic.rng.borrow_mut().random_range(0..PRIORITIES);
    let mut step = 0;
    while let Some(station) = clinic.stations.get(step) {
        if !station.try_seize() {
            let turn = station.waiting[usize::from(priority)].fifo();
            if step > 0 {
                turn.await;
            } else if !is_in_time(sim, turn, clinic.wait(MEAN_PATIENCE)).await {
                break;
            }
        }
        sim.advance(clinic.wait(MEAN_SERVICE[step])).await;
        station.release();
        let goes_back = step > 0 && clinic.rng.borrow_mut().random_bool(GO_BACK);
        step = if goes_back { step - 1 } else { step + 1 };
    }
    let stay = sim.now() - arrived;
    clinic.departures.borrow_mut().add(priority, stay);
}

async fn is_in_time(sim: &Sim, turn: impl Future<Output = ()>, patience: f64) -> bool {
    let served = async {
        turn.await;
        true
    };
    let gave_up = async {
        sim.advance(patience).await;
        false
    };
    sim.fork(served).or(gave_up).await
}
