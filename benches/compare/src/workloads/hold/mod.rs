//! Agents that each repeat an action of Exp(mean 1) duration. The unit is a completion.

pub mod ixa;
pub mod modelly;

use crate::side::Outcome;

const COMPLETIONS: f64 = 1e7;

/// When to stop, for [`COMPLETIONS`] on average.
fn horizon(agents: u32) -> f64 {
    COMPLETIONS / f64::from(agents)
}

/// The answer is the rate of completions per agent.
///
/// Durations are memoryless, so completions are a Poisson process from time zero: however short
/// the horizon, there is no transient.
fn outcome(completions: u64) -> Outcome {
    Outcome {
        units: completions,
        answer: completions as f64 / COMPLETIONS,
        expected: 1.0,
        standard_error: COMPLETIONS.sqrt().recip(),
    }
}
