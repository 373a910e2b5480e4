//! Forks and checkpoints of a simulation. Those of experiments are in `tests/experiments`.

mod property;
