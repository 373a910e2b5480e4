//! The shapes of spaces, and indexes of what is where. Nothing here knows of agents, only of the
//! slots that they are stored in.

#![expect(
    clippy::cast_possible_truncation,
    clippy::cast_possible_wrap,
    clippy::cast_sign_loss,
    reason = "coordinates are checked against their side, and cells and bins are limited in number"
)]

mod bins;
mod extent;
mod lattice;
mod occupancy;
#[cfg(feature = "checkpoints")]
mod stored;
mod tags;

pub(crate) use bins::Bins;
pub(crate) use extent::{Extent, length};
pub(crate) use lattice::Lattice;
pub use lattice::{Cell, Neighbourhood};
pub(crate) use occupancy::Occupancy;
pub(crate) use tags::Tags;

/// How messages name the axes.
const AXES: [char; 3] = ['x', 'y', 'z'];
