use modelly::prelude::*;
use modelly::rand::RngExt;

use super::{
    ARRIVAL_RATE, Departures, GO_BACK, MEAN_PATIENCE, MEAN_SERVICE, PATIENTS, PRIORITIES, SERVERS,
};
use crate::side::Outcome;
use crate::workloads::SEED;

#[model(agents(Patient))]
struct Clinic {
    stations: [Resource; 4],
    departures: Departures,
}

#[agent(actions(Register, Assess, Test, Treat), starts = Register)]
struct Patient {
    priority: u8,
    arrived: f64,
}

#[action(agent = Patient, uses = stations[0], priority = |patient| patient.priority,
         patience = exponential_mean(MEAN_PATIENCE), if_reneged = leave,
         duration = exponential_mean(MEAN_SERVICE[0]), then = Assess)]
struct Register;

#[action(agent = Patient, uses = stations[1], priority = |patient| patient.priority,
         duration = exponential_mean(MEAN_SERVICE[1]),
         then = [(Register, GO_BACK), (Test, 1.0 - GO_BACK)])]
struct Assess;

#[action(agent = Patient, uses = stations[2], priority = |patient| patient.priority,
         duration = exponential_mean(MEAN_SERVICE[2]),
         then = [(Assess, GO_BACK), (Treat, 1.0 - GO_BACK)])]
struct Test;

#[action(agent = Patient, uses = stations[3], priority = |patient| patient.priority,
         duration = exponential_mean(MEAN_SERVICE[3]),
         then = [(Test, GO_BACK), (leave, 1.0 - GO_BACK)])]
struct Treat;

impl Behaviour for Patient {
    fn on_remove(patient: &mut Live<Self>) {
        let (priority, stay) = (patient.priority, patient.now() - patient.arrived);
        let mut clinic = patient.model_mut();
        clinic.departures.add(priority, stay);
        if clinic.departures.all == PATIENTS {
            clinic.stop();
        }
    }
}

pub fn run() -> Outcome {
    let clinic = Clinic {
        stations: SERVERS.map(Resource::new),
        departures: Departures::default(),
    };
    let mut sim = Simulation::new(clinic, SEED);
    sim.arrivals(every(exponential_rate(ARRIVAL_RATE)), |clinic| Patient {
        priority: clinic.rng().random_range(0..PRIORITIES),
        arrived: clinic.now(),
    });
    sim.run().expect("the model is sound");
    sim.model().departures.outcome()
}
