//! The command line: its switches, what each does, and submission to Slurm.

mod arguments;
mod command;
#[cfg(not(target_family = "wasm"))]
mod commission;
mod slurm;
mod studies;
mod viewing;
