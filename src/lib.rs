//! Runs the examples in the manual as doctests.

#[cfg(doctest)]
#[doc = include_str!("../docs/actions.md")]
mod actions {}

#[cfg(doctest)]
#[doc = include_str!("../docs/randomness.md")]
mod randomness {}

#[cfg(doctest)]
#[doc = include_str!("../docs/time.md")]
mod time {}

#[cfg(doctest)]
#[doc = include_str!("../docs/conditions.md")]
mod conditions {}

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
mod readme {}
