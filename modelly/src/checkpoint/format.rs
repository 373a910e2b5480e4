//! The format of a checkpoint: every type that is written to one, and no other.
//!
//! These types describe a model's state in the manual's terms, and know nothing of the engine. Each
//! feature converts its own state to and from them, in its `stored.rs`. So the engine's storage can be
//! redesigned without a new format. Changing a type here does take one, and a migration.
//!
//! - `state`, `hosts`, `parts` and `schedule` are written by position, with postcard.
//! - `values` may lie inside the model's own data, which is CBOR, so their names matter too.
//! - `hints` are not part of the state. They let the release that wrote them repeat its draws.
//! - `format_1` reads the files of the first release.

#[cfg(feature = "checkpoints")]
mod conversion;
#[cfg(feature = "checkpoints")]
pub(crate) mod format_1;
#[cfg(feature = "checkpoints")]
mod hints;
#[cfg(feature = "checkpoints")]
mod hosts;
mod mirror;
#[cfg(feature = "checkpoints")]
mod packed;
#[cfg(feature = "checkpoints")]
mod parts;
#[cfg(feature = "checkpoints")]
mod schedule;
#[cfg(feature = "checkpoints")]
mod state;
#[cfg(feature = "checkpoints")]
mod values;

pub(crate) use mirror::{serialize_as_stored, stored_enum, stored_struct};
#[cfg(feature = "checkpoints")]
pub(crate) use {
    conversion::*, hints::*, hosts::*, packed::*, parts::*, schedule::*, state::*, values::*,
};
