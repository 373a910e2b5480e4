//! Experiments, through the library and through the command line of the program in `subject.rs`.

mod bank;
mod checkpoints;
mod harness;
mod pairing;
mod parameters;
mod recording;
mod recovery;
mod replications;
mod report;
mod shards;
mod sweeps;
mod tracing;
