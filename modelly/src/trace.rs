//! TODO

mod logging;
pub(crate) mod state;
