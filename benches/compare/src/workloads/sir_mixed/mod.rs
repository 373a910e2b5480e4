//! A well-mixed SIR epidemic, run to extinction. The unit is an infection or a recovery.

pub mod ixa;
pub mod modelly;

use crate::side::Outcome;

const AGENTS: u32 = 1_000_000;
const FIRST_INFECTED: u32 = 100;
/// A susceptible agent is infected at this rate times the share of agents infected.
const INFECTION_RATE: f64 = 0.3;
const RECOVERY_RATE: f64 = 0.1;

/// The answer is the final size, 0.94: the share of agents that have recovered at the end.
fn outcome(recovered: usize) -> Outcome {
    let agents = f64::from(AGENTS);
    let r0 = INFECTION_RATE / RECOVERY_RATE;
    let susceptible = 1.0 - f64::from(FIRST_INFECTED) / agents;
    // The share that escapes is a fixed point of this map, which contracts sixfold a step.
    let escaped = (0..20).fold(0.0, |s: f64, _| susceptible * (r0 * (s - 1.0)).exp());
    let size = 1.0 - escaped;
    // The central limit theorem for the final size, with exponential infectious periods.
    let variance = size * escaped * (1.0 + r0 * r0 * escaped) / (1.0 - r0 * escaped).powi(2);
    Outcome {
        // Each case is an infection and a recovery, but the first cases only recover.
        units: 2 * recovered as u64 - u64::from(FIRST_INFECTED),
        answer: recovered as f64 / agents,
        expected: size,
        standard_error: (variance / agents).sqrt(),
    }
}
