//! Experiments, through the library and through the command line of the program in `subject.rs`.

mod automatic;
mod bank;
mod checkpoints;
mod compound_parameters;
mod event_log;
#[cfg(target_os = "linux")]
mod file_systems;
mod format_1;
mod harness;
mod pairing;
mod parameters;
#[cfg(feature = "parquet")]
mod parquet;
mod precision;
mod recording;
mod recovery;
mod replications;
mod report;
mod resumed_data;
mod series;
mod shards;
mod stalls;
mod sweeps;
mod tracing;
mod unseen;
mod warm_up;
