//! TODO

mod directory;
mod frames;
pub(crate) mod journal;
mod reader;
mod row;

pub(crate) use directory::{Draft, Folder, Shard};
pub(crate) use journal::{Journal, Stretch, Writer};
pub(crate) use reader::Reader;
pub(crate) use row::{Cell, decode_rows};
pub use row::{Column, Row};
