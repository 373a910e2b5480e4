//! TODO

#[cfg(feature = "parquet")]
mod columnar;
mod files;
mod perfetto;
mod recorded;
mod sheet;

pub(crate) use files::export;
