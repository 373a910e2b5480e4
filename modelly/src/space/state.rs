//! The contents of spaces: grids and continuous spaces (`geometry`), networks (`graph`), and the tables
//! that hold them all (`spaces`).

mod geometry;
mod graph;
mod spaces;

pub(crate) use geometry::{Bins, Extent, Lattice, Occupancy, Tags, length};
pub use geometry::{Cell, Neighbourhood};
#[cfg(feature = "csv")]
pub(crate) use graph::MOST_EDGES;
pub(crate) use graph::{Adjacency, Data, Direction, Search};
pub use graph::{EdgeData, EdgeList, RandomGraph};
pub use spaces::Destination;
pub(crate) use spaces::{Aspect, Home, Spaces, Values};
