//! The shapes of spaces, and indexes of what is where. Nothing here knows of agents, only of the
//! slots that they are stored in.

#![expect(
    clippy::cast_possible_truncation,
    clippy::cast_possible_wrap,
    clippy::cast_sign_loss,
    reason = "coordinates are checked against their side, and cells and points are limited in number"
)]

mod disturbance;
mod draws;
mod extent;
mod globe;
mod lattice;
mod marks;
mod motion;
mod occupancy;
mod points;
#[cfg(feature = "checkpoints")]
mod stored;
mod tags;
mod tree;
mod window;

pub(crate) use draws::Vacancies;
pub(crate) use extent::{Extent, Topology, length};
pub use lattice::{Cell, Neighbourhood};
pub(crate) use lattice::{CellRuns, Lattice};
pub(crate) use marks::Marks;
pub(crate) use motion::{Course, Motion};
pub(crate) use occupancy::{Occupancy, Occupants};
pub(crate) use points::Points;
pub(crate) use tags::Tags;
pub(crate) use window::Window;

/// How messages name the axes.
const AXES: [char; 3] = ['x', 'y', 'z'];
