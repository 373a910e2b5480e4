//! TODO

mod directory;
mod frames;
pub(crate) mod journal;
mod reader;
mod row;

pub(crate) use directory::{Draft, Folder, Shard};
pub(crate) use journal::{Journal, JournalWriter, Stretch};
pub(crate) use reader::JournalReader;
pub use row::{Column, Row};
pub(crate) use row::{Datum, decode_rows};
