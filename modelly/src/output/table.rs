use std::marker::PhantomData;
use std::sync::{Arc, Mutex, PoisonError};
use std::{fmt, mem};

use super::{Error, Result, Row, Writer};

/// Rows go to the journal in chunks of about this many bytes.
const CHUNK: usize = 64 << 10;

/// A recorded table, whose rows are tuples of type `R`. [`Run::table`](super::Run::table) makes one.
///
/// Keep it in a field of the model to record from hooks, or use it in
/// [`Observed::sample`](super::Observed::sample) to take snapshots. Rows are streamed to the
/// experiment's folder. Without a folder they are dropped at no cost, as are those of the default table.
pub struct Table<R> {
    buffer: Option<Arc<Buffer>>,
    row: PhantomData<fn(R)>,
}

impl<R: Row> Table<R> {
    pub(super) fn new(buffer: Option<Arc<Buffer>>) -> Self {
        let row = PhantomData;
        Self { buffer, row }
    }

    /// Adds a row.
    #[inline]
    #[expect(clippy::needless_pass_by_value, reason = "a row is made for the call")]
    pub fn record(&self, row: R) {
        if let Some(buffer) = &self.buffer {
            buffer.push(&row);
        }
    }
}

// Derived impls would ask the same traits of `R`.
impl<R: Row> Default for Table<R> {
    fn default() -> Self {
        Self::new(None)
    }
}

impl<R: Row> Clone for Table<R> {
    fn clone(&self) -> Self {
        Self::new(self.buffer.clone())
    }
}

impl<R> fmt::Debug for Table<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Table").finish_non_exhaustive()
    }
}

/// The rows of one table that are yet to be written.
pub(super) struct Buffer(Mutex<Pending>);

struct Pending {
    /// The table's position in its run, and then rows.
    chunk: Vec<u8>,
    /// None once the run is over, or writing has failed.
    writer: Option<Arc<Mutex<Writer>>>,
    error: Option<Error>,
}

impl Buffer {
    pub fn new(position: u8, writer: Arc<Mutex<Writer>>) -> Self {
        Self(Mutex::new(Pending {
            chunk: vec![position],
            writer: Some(writer),
            error: None,
        }))
    }

    #[inline]
    pub fn push(&self, row: &impl Row) {
        let mut pending = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        row.encode(&mut pending.chunk);
        if pending.chunk.len() >= CHUNK {
            pending.write();
        }
    }

    pub fn close(&self) -> Result<()> {
        let mut pending = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if pending.chunk.len() > 1 {
            pending.write();
        }
        pending.writer = None;
        mem::take(&mut pending.error).map_or(Ok(()), Err)
    }
}

impl Pending {
    #[cold]
    fn write(&mut self) {
        let written = self.writer.as_ref().map(|writer| {
            let mut writer = writer.lock().unwrap_or_else(PoisonError::into_inner);
            writer.write_rows(&self.chunk)
        });
        if let Some(Err(error)) = written {
            (self.writer, self.error) = (None, Some(error));
        }
        self.chunk.truncate(1);
    }
}
