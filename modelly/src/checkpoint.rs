//! TODO

#[cfg(feature = "checkpoints")]
mod audit;
pub(crate) mod data;
#[cfg(feature = "checkpoints")]
mod file;
pub(crate) mod format;
#[cfg(feature = "checkpoints")]
mod hosts;
#[cfg(feature = "checkpoints")]
mod log;
#[cfg(feature = "checkpoints")]
mod outline;
#[cfg(feature = "checkpoints")]
mod parts;
#[cfg(feature = "checkpoints")]
mod pending;

#[cfg(feature = "checkpoints")]
mod saving;
#[cfg(feature = "checkpoints")]
mod state;

#[cfg(feature = "experiments")]
pub(crate) use file::checksum_of;
#[cfg(feature = "checkpoints")]
pub use saving::Saveable;
