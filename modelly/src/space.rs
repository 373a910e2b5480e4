//! The places where agents are: grids, layers, continuous spaces and networks.
//!
//! A model keeps a `Copy` handle in a field, and the world keeps the contents (`state`). A method that
//! changes a space takes a `Live` or another context. One that reads it also takes a condition's `View`, or
//! an agent that is `Deciding` (`sight.rs`). `route.rs` finds shortest paths. `travel.rs`, `trip.rs` and
//! `roads.rs` serve actions that travel.
//!
//! # Invariants
//!
//! - A space has an *entry* for each of its types (`members.rs`), which holds agents by slot. A removed
//!   agent leaves every space at once (`leave_spaces`), so a reused slot inherits nothing.
//! - Each read by a condition subscribes it to an `Aspect` of the space, such as one cell's occupants.
//!   From the first such read on, each change announces the aspects that it touched.
//! - The order of a query's results depends only on the model and the seed, and not on earlier queries.
//! - A query finds a traveller where it is now.
//!
//! # One move on a grid
//!
//! 1. A hook calls `Grid::place` (`grid.rs`), which wraps or refuses the cell, and checks it for room.
//! 2. `World::set_cell` (`changes.rs`) calls `Occupancy::put`. That notes the cell and, if anyone has ever
//!    asked who is in a cell, moves the slot between lists.
//! 3. If any of the entry's `Marks` is raised, `follow_move` updates its caches, and notifies the readers of
//!    the agent's cell and of the occupants of both cells. It also tells those who are near (`surroundings.rs`).
//! 4. After the event those conditions are reviewed, and their queries subscribe them afresh.
//!
//! A continuous space does the same through `set_course`, and a network through `announce_edge`.

mod changes;
mod continuous;
mod edge_lists;
mod grid;
mod layer;
mod members;
mod neighbour;
mod network;
mod roads;
mod route;
mod sight;
pub(crate) mod state;
mod surroundings;
mod travel;
mod trip;

pub use continuous::Continuous;
pub use grid::Grid;
pub use layer::{Layer, Real};
pub use members::{AgentTypes, Holds};
pub use neighbour::Neighbour;
pub use network::Network;
pub use roads::EdgePoint;
pub use route::Route;
pub use sight::{Sees, Subject, Survey};
pub use travel::Terrain;
