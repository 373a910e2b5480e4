//! TODO

mod animation;
mod branch;
mod details;
mod observed;
mod recorder;
mod replication;
mod resume;
mod table;
mod tracks;

pub use animation::{Drawable, Scene};
pub use observed::Observed;
pub use replication::Run;
pub(crate) use replication::{Keep, Spool, lock};
pub(crate) use resume::Checkpoints;
pub use table::Table;
pub(crate) use tracks::{tracks, who};
