//! The places where agents are: grids, layers, continuous spaces and networks.
//!
//! A model keeps a `Copy` handle in a field, and the world keeps the contents (`state`). A method that
//! changes a space takes a `Live` or another context. One that reads it also takes a condition's `View`
//! (`sight.rs`). `route.rs` finds shortest paths, and `travel.rs` and `trip.rs` serve actions that
//! travel.
//!
//! # Invariants
//!
//! - A space holds agents of one type, by slot. A removed agent leaves every space at once
//!   (`leave_spaces`), so a reused slot inherits nothing.
//! - Each read by a condition subscribes it to an `Aspect` of the space, such as one cell's occupants,
//!   and each change announces the aspects that it touched.
//! - The order of a query's results depends only on the model and the seed.
//! - A traveller stays where it set out until its action ends or is interrupted.
//!
//! # One move on a grid
//!
//! 1. A hook calls `Grid::place` (`grid.rs`). `admit` wraps or refuses the cell, and checks it for room.
//! 2. `World::set_cell` (`changes.rs`) calls `Occupancy::put`, which moves the slot between cells'
//!    lists.
//! 3. `announce_move` notifies the readers of the agent's cell, and of the occupants of both cells.
//! 4. After the event those conditions are reviewed, and their queries subscribe them afresh.
//!
//! A continuous space does the same through `set_position`, and a network through `announce_edge`.

mod changes;
mod continuous;
mod edge_lists;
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
