//! What a run records, how it is kept in a folder, and what is made of it: estimates, tables and
//! the report. Nothing here knows how runs are chosen or carried out.

mod animation;
mod branch;
mod collector;
#[cfg(feature = "parquet")]
mod columnar;
mod curve;
mod details;
mod error;
mod estimate;
mod export;
mod folder;
mod format_1;
mod frames;
mod journal;
mod manifest;
mod observed;
mod perfetto;
mod precision;
mod queues;
mod reader;
mod record;
mod recorded;
mod recorder;
mod report;
mod results;
mod resume;
mod row;
mod run;
mod sheet;
mod shell;
mod table;
mod tracks;
mod wording;

pub use animation::{Drawable, Scene};
pub(crate) use collector::Collector;
pub use error::Error;
pub(crate) use error::{AtPath, Result};
pub use estimate::Estimate;
pub(crate) use export::export;
pub(crate) use folder::{Folder, Shard};
pub(crate) use journal::Writer;
pub(crate) use manifest::{Described, Manifest, Point};
pub use manifest::{Format, Value};
pub use observed::Observed;
pub(crate) use precision::Precision;
pub(crate) use reader::Reader;
pub(crate) use record::Record;
pub use results::{FailedRun, Results, Scenario};
pub(crate) use resume::Checkpoints;
pub use row::{Column, Row};
pub use run::Run;
pub(crate) use run::{Keep, Spool, lock};
pub(crate) use shell::quote;
pub use table::Table;
pub(crate) use wording::unknown;
