//! The macros work wherever ordinary Rust would, and set off no lint of their own.
//! The library keeps to its layers.

#![forbid(unsafe_code)]
#![deny(
    warnings,
    missing_docs,
    unreachable_pub,
    clippy::pedantic,
    clippy::nursery
)]
#![allow(clippy::float_cmp, reason = "the times are exact")]

mod clashes;
mod closures;
mod configured;
pub mod every_option;
mod layers;
mod names;
mod places;
mod shapes;
