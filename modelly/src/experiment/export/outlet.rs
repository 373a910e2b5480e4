//! Where an experiment's tables go, and where the runs that fill them come from.

use super::sheet::Csv;
use crate::experiment::error::Result;
use crate::experiment::folder::Folder;
use crate::experiment::results::RunRecord;

#[derive(Clone, Copy)]
pub(crate) enum Outlet<'a> {
    Folder(&'a Folder),
    /// `deliver` is given the name and the text of each table.
    Memory {
        records: &'a [RunRecord],
        deliver: fn(&str, &[u8]),
    },
}

/// It is given the position of a table and a chunk of its rows, and returns false if that makes no sense.
type ChunkVisitor<'v> = &'v mut dyn FnMut(usize, &[u8]) -> Result<bool>;

/// Goes through the rows of one run.
pub(super) type RunRows<'r> = &'r mut dyn FnMut(ChunkVisitor<'_>) -> Result<()>;

impl Outlet<'_> {
    pub(super) fn csv<'h>(
        self,
        name: &str,
        header: impl Iterator<Item = &'h str>,
    ) -> Result<Box<Csv>> {
        match self {
            Self::Folder(folder) => Csv::new(folder.draft(name)?, header),
            Self::Memory { deliver, .. } => Csv::in_memory(name, deliver, header),
        }
    }

    /// Calls `visit` with each of so many runs, in order.
    pub(super) fn each_run(
        self,
        runs: u64,
        mut visit: impl FnMut(u64, &RunRecord, RunRows<'_>) -> Result<()>,
    ) -> Result<()> {
        match self {
            Self::Folder(folder) => {
                let mut reader = folder.reader()?;
                (0..runs).try_for_each(|run| match reader.take(run)? {
                    Some(record) => {
                        visit(run, &record, &mut |chunks| reader.chunks(&record, chunks))
                    }
                    None => Err(folder.missing()?),
                })
            }
            Self::Memory { records, .. } => (0..runs).zip(records).try_for_each(|(run, record)| {
                visit(run, record, &mut |chunks| {
                    (record.held_rows.iter())
                        .try_for_each(|chunk| chunks(chunk[0].into(), &chunk[1..]).map(drop))
                })
            }),
        }
    }
}
