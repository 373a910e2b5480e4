//! Wolves, sheep and grass on a torus. The answer is the mean number of animals after a step.

pub mod modelly;
pub mod plain;

use super::stepped::Case;

const STEPS: u32 = 100;
const GRASS_GAIN: u32 = 5;
const SHEEP_GAIN: u32 = 13;

#[derive(Clone, Copy)]
pub struct Meadow {
    side: u8,
    sheep: u32,
    wolves: u32,
    sheep_breeding: f64,
    wolf_breeding: f64,
    /// How many steps grass takes to grow again.
    regrowth: u8,
}

pub const SMALL: Case<Meadow> = Case {
    parameters: Meadow {
        side: 25,
        sheep: 60,
        wolves: 40,
        sheep_breeding: 0.2,
        wolf_breeding: 0.1,
        regrowth: 20,
    },
    runs: 1_000,
    units: 1,
    answer: (113.97, 3.67),
};

pub const LARGE: Case<Meadow> = Case {
    parameters: Meadow {
        side: 100,
        sheep: 1_000,
        wolves: 500,
        sheep_breeding: 0.4,
        wolf_breeding: 0.2,
        regrowth: 10,
    },
    runs: 30,
    units: 1,
    answer: (3906.8, 30.2),
};
