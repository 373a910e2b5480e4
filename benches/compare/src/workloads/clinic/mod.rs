//! Four stations in series, run until a fixed number of patients have left. The unit is a patient.
//!
//! Patients arrive at rate 1, each with one of three priorities, which no station pre-empts for. A patient
//! who waits too long at the first station leaves. After each later one, a tenth go back a station. All
//! times are exponential.

pub mod modelly;
pub mod odem;
#[cfg(test)]
mod reference;

use crate::side::Outcome;

const PATIENTS: u64 = 1_000_000;
const ARRIVAL_RATE: f64 = 1.0;
const PRIORITIES: u8 = 3;
const MEAN_PATIENCE: f64 = 20.0;
const SERVERS: [u32; 4] = [2, 5, 10, 20];
const GO_BACK: f64 = 0.1;

/// The load of each station, were no patient to give up.
const LOAD: f64 = 0.85;

const MEAN_SERVICE: [f64; 4] = {
    let mut means = [0.0; 4];
    let (mut station, mut returning) = (SERVERS.len(), 0.0);
    while station > 0 {
        station -= 1;
        // The flow onward from a station is the arrivals, and those who will be sent back to it.
        let onward = if station == 0 { 1.0 } else { 1.0 - GO_BACK };
        let visits = (ARRIVAL_RATE + returning) / onward;
        means[station] = LOAD * SERVERS[station] as f64 / visits;
        returning = GO_BACK * visits;
    }
    means
};

/// The mean and the standard deviation of the answer over the runs of `reference.rs`.
const REFERENCE: (f64, f64) = (36.613, 0.112);

/// Those who have left, served or not.
#[derive(Clone, Copy, Default)]
struct Departures {
    all: u64,
    /// The number with the lowest priority, and their total stay.
    routine: u64,
    routine_time: f64,
}

impl Departures {
    #[inline]
    fn add(&mut self, priority: u8, stay: f64) {
        self.all += 1;
        if priority == 0 {
            self.routine += 1;
            self.routine_time += stay;
        }
    }

    /// The answer is the mean stay at the lowest priority, which depends on every rule of the model.
    fn outcome(self) -> Outcome {
        Outcome {
            units: self.all,
            answer: self.routine_time / self.routine as f64,
            expected: REFERENCE.0,
            standard_error: REFERENCE.1,
        }
    }
}
