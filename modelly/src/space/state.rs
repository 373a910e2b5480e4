//! The contents of spaces: grids and continuous spaces (`geometry`), networks (`graph`), layers (`values`),
//! travellers (`whereabouts`), the data of maps (`raster`, `regions`), and the tables that hold them all
//! (`spaces`).

mod geometry;
mod graph;
mod raster;
#[cfg(feature = "maps")]
mod regions;
mod spaces;
mod values;
mod whereabouts;

pub use geometry::{Cell, Neighbourhood};
pub(crate) use geometry::{
    CellRuns, Course, Extent, Lattice, Marks, Motion, Occupancy, Occupants, Points, Tags, Topology,
    Window, length,
};
#[cfg(feature = "csv")]
pub(crate) use graph::MOST_EDGES;
pub(crate) use graph::{Adjacency, Data, Direction, EdgeLengths, Search};
pub use graph::{EdgeData, EdgeList, Length, RandomGraph};
pub use raster::Raster;
#[cfg(feature = "maps")]
pub use regions::{Region, Regions};
pub use spaces::Spaces;
pub(crate) use spaces::{Aspect, Home, SpaceEntries, TagTable};
pub(crate) use values::Values;
pub use whereabouts::Destination;
pub(crate) use whereabouts::{Drive, Junction, Rider, Whereabouts};
