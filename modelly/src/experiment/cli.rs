//! TODO

mod arguments;
mod command;
mod slurm;
