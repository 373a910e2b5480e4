//! The M/M/1 queue, run until a fixed number of customers have left. The unit is a customer.

pub mod ixa;
pub mod modelly;
pub mod odem;

use crate::side::Outcome;

const ARRIVAL_RATE: f64 = 0.9;
const SERVICE_RATE: f64 = 1.0;
const CUSTOMERS: u64 = 10_000_000;

/// The answer is the mean time in the system, given the total over the customers served.
///
/// Starting empty lowers it by far less than a standard error.
fn outcome(served: u64, total_time: f64) -> Outcome {
    let load = ARRIVAL_RATE / SERVICE_RATE;
    let mean = 1.0 / (SERVICE_RATE - ARRIVAL_RATE);
    // Successive customers wait alike, which widens the error of independent samples this much.
    let widening = (1.0 + load) / (1.0 - load);
    Outcome {
        units: served,
        answer: total_time / served as f64,
        expected: mean,
        standard_error: widening * mean / (CUSTOMERS as f64).sqrt(),
    }
}
