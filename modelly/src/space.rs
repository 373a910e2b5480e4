//! The places where agents are: handles that a model keeps in its fields.
//!
//! A space holds agents of one type. A method that changes it takes a [`Live`](crate::Live) or
//! another context, and one that reads it also takes the [`View`](crate::View) of a condition.

mod changes;
mod continuous;
mod grid;
mod layer;
mod neighbour;
mod network;
mod route;
mod sight;
pub(crate) mod state;
mod travel;
mod trip;

pub use continuous::Continuous;
pub use grid::Grid;
pub use layer::Layer;
pub use neighbour::Neighbour;
pub use network::Network;
pub use route::Route;
pub use sight::{Sees, Subject};
pub use travel::Terrain;
