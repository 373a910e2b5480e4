//! TODO

mod common;
mod container;
mod needs;
mod pick;
mod pool;
mod servers;
mod store;
mod team;
mod usage;

pub use container::{Amount, Container};
pub use needs::{Keeps, Puts, Releases, Takes, Uses, With};
pub use pick::Pick;
pub use pool::Pool;
pub use servers::{Resource, Units};
pub use store::{Item, Store};
pub use team::Team;
pub use usage::{Unserved, Usage};
