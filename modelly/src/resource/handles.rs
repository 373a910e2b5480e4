//! The public handles that a model keeps in its fields: `Resource` (in `servers.rs`), `Pool`, `Team`,
//! `Store` and `Container`.
//!
//! A handle is `Copy`, and holds only its settings and the key of its stock. `Part::join` adds that
//! stock to the ledger when the handle is connected to a simulation.
//!
//! - `needs.rs` has a trait for each option of `#[action]`, such as `Uses`, through which a handle adds
//!   itself to a `Request`.
//! - `pick.rs` has the requests that choose among units.
//! - `breakdowns.rs` has what resources and pools need to break down.
//! - `usage.rs` has the statistics that a handle reports.
//! - `common.rs` has what all the handles share.

mod breakdowns;
mod common;
mod container;
mod needs;
mod pick;
mod pool;
mod servers;
mod store;
mod team;
mod usage;

pub use breakdowns::Uptime;
pub use container::{Amount, Container};
pub use needs::{Keeps, Puts, Releases, Takes, Uses, With};
pub use pick::Pick;
pub use pool::Pool;
pub use servers::{Resource, Units};
pub use store::{Item, Store};
pub use team::Team;
pub use usage::{Unserved, Usage};
