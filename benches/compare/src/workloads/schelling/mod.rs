//! Schelling's segregation on a bounded grid. The answer is the number of moves per agent.
//!
//! The radius is a constant of each side's `run`: 2 for the large case, and otherwise 1.

pub mod modelly;
pub mod plain;

use super::stepped::Case;

const STEPS: u32 = 20;

pub struct Town {
    side: i32,
    agents: u32,
    /// How many like neighbours make an agent happy.
    wanted: usize,
}

pub const SMALL: Case<Town> = Case {
    parameters: Town {
        side: 40,
        agents: 1_000,
        wanted: 3,
    },
    runs: 1_000,
    units: 1,
    answer: (1.6578, 0.103),
};

pub const LARGE: Case<Town> = Case {
    parameters: Town {
        side: 100,
        agents: 8_000,
        wanted: 8,
    },
    runs: 100,
    units: 1,
    answer: (0.87756, 0.0291),
};

/// As dense as the small case. The unit is an agent-step.
pub const TEN_THOUSAND: Case<Town> = Case {
    parameters: Town {
        side: 126,
        agents: 10_000,
        wanted: 3,
    },
    runs: 100,
    units: 10_000 * STEPS as u64,
    answer: (1.4968, 0.0296),
};

pub const MILLION: Case<Town> = Case {
    parameters: Town {
        side: 1_260,
        agents: 1_000_000,
        wanted: 3,
    },
    runs: 2,
    units: 1_000_000 * STEPS as u64,
    answer: (1.4489, 0.00345),
};
