//! The places where agents are: handles that a model keeps in its fields.
//!
//! A space holds agents of one type. A method that changes it takes a [`Live`](crate::Live) or
//! another context, and one that reads it also takes the [`View`](crate::View) of a condition.

mod continuous;
mod grid;
mod layer;
mod neighbour;
mod network;
mod route;
mod sight;
mod travel;

pub use continuous::Continuous;
pub use grid::Grid;
pub use layer::Layer;
pub use neighbour::Neighbour;
pub use network::Network;
pub use route::Route;
pub use sight::{Sees, Subject};
pub use travel::Terrain;

/// The traits of a handle. Derived impls would ask the same traits of the agent.
macro_rules! handle {
    ($name:ident [$($generics:tt)*] [$($arguments:tt)*]) => {
        #[allow(clippy::expl_impl_clone_on_copy)]
        impl<$($generics)*> Clone for $name<$($arguments)*> {
            fn clone(&self) -> Self {
                *self
            }
        }

        impl<$($generics)*> Copy for $name<$($arguments)*> {}

        /// Handles are equal if they have the same state.
        impl<$($generics)*> PartialEq for $name<$($arguments)*> {
            fn eq(&self, other: &Self) -> bool {
                self.key == other.key
            }
        }

        impl<$($generics)*> std::fmt::Debug for $name<$($arguments)*> {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.debug_tuple(stringify!($name)).field(&self.key.0).finish()
            }
        }
    };
}

use handle;
