//! The macros work wherever ordinary Rust would, and set off no lint of their own.

#![forbid(unsafe_code)]
#![deny(
    warnings,
    missing_docs,
    unreachable_pub,
    clippy::pedantic,
    clippy::nursery
)]
#![allow(clippy::float_cmp, reason = "the times are exact")]

mod closures;
mod configured;
pub mod every_option;
mod names;
mod places;
mod shapes;
