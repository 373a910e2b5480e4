//! The things that actions wait for, as handles for the model's fields.

mod claiming;
mod cooperation;
mod grant;
mod handles;
pub(crate) mod state;
#[cfg(feature = "checkpoints")]
pub(crate) mod stored;
mod stuck;
mod wait;

pub use handles::{
    Amount, Container, Item, Keeps, Pick, Pool, Puts, Releases, Resource, Store, Takes, Team,
    Units, Unserved, Usage, Uses, With,
};
pub use stuck::Waiter;
pub(crate) use stuck::waiters;
