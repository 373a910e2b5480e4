//! Graphs over numbered nodes: how they are stored, generated and read. Nothing here knows of agents.

mod adjacency;
#[cfg(feature = "petgraph")]
mod conversion;
mod edge_list;
mod generators;
#[cfg(feature = "csv")]
mod reading;

pub use adjacency::EdgeData;
pub(crate) use adjacency::{Adjacency, Direction};
pub use edge_list::EdgeList;
pub use generators::RandomGraph;
#[cfg(feature = "csv")]
pub use reading::{EdgeListError, Header, Weight};

/// The most edges that are generated or read at once.
const MOST_EDGES: u32 = 1 << 28;
