//! The finished runs of an experiment.
//!
//! Each thread of each process appends to files of its own, in rising order of run. So writers need
//! no lock, no run is ever rewritten, and merging the files gives all runs in order in flat memory.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fs::{self, File};
use std::mem;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::frames::{FrameReader, FrameWriter};
use super::{AtPath, Error, Record, Result};

/// The directory of the journal, and the checksum of the manifest, which heads each `.runs` file.
#[derive(Clone)]
pub(super) struct Journal {
    pub directory: PathBuf,
    pub experiment: [u8; 4],
}

/// The name of a `.rows` file, and where some frames begin and end in it.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Stretch(PathBuf, u64, u64);

/// One thread's files, which are made when first needed.
pub(crate) struct Writer {
    journal: Journal,
    runs: Option<FrameWriter>,
    rows: Option<FrameWriter>,
    /// Where the rows of the run under way begin.
    first_row: u64,
    /// Its earlier rows, if it has resumed from a checkpoint.
    inherited: Vec<Stretch>,
    scratch: Vec<u8>,
}

impl Writer {
    pub(super) fn new(journal: Journal) -> Self {
        Self {
            journal,
            runs: None,
            rows: None,
            first_row: 0,
            inherited: Vec::new(),
            scratch: Vec::new(),
        }
    }

    fn runs(&mut self) -> Result<&mut FrameWriter> {
        let runs = match self.runs.take() {
            Some(runs) => runs,
            None => self.journal.create()?,
        };
        Ok(self.runs.insert(runs))
    }

    pub(super) fn write_rows(&mut self, chunk: &[u8]) -> Result<()> {
        if let Some(rows) = &mut self.rows {
            return rows.write(chunk);
        }
        let path = self.runs()?.path().with_extension("rows");
        let file = File::create_new(&path).at(&path)?;
        self.rows.insert(FrameWriter::new(file, path)).write(chunk)
    }

    /// Puts the rows of the run under way on the disk, and says where they are.
    pub(super) fn secure_rows(&mut self) -> Result<Vec<Stretch>> {
        let mut stretches = self.inherited.clone();
        if let Some(rows) = self
            .rows
            .as_mut()
            .filter(|rows| rows.position > self.first_row)
        {
            rows.sync()?;
            let name = rows.path().file_name().unwrap_or_default();
            stretches.push(Stretch(name.into(), self.first_row, rows.position));
        }
        Ok(stretches)
    }

    /// Makes these the rows of the run under way, in place of any so far.
    pub(super) fn inherit(&mut self, stretches: Vec<Stretch>) {
        self.first_row = self.rows.as_ref().map_or(0, |rows| rows.position);
        self.inherited = stretches;
    }

    /// Copies the rows of a resumed run to the end of this file, since a record points to one stretch.
    fn gather_rows(&mut self) -> Result<()> {
        let stretches = self.secure_rows()?;
        self.inherit(Vec::new());
        for Stretch(name, start, end) in stretches {
            let path = self.journal.directory.join(name);
            let mut rows = FrameReader::new(path.clone(), start);
            let advice = "move the checkpoints beside it away, and their runs will be done again";
            let damaged = || Error::Folder {
                path: path.clone(),
                problem: format!("is damaged; {advice}"),
            };
            while rows.position < end {
                self.write_rows(rows.read()?.ok_or_else(damaged)?)?;
            }
        }
        Ok(())
    }

    /// Ends a run, to which all rows since the last one belong.
    pub fn write(&mut self, run: u64, record: &mut Record) -> Result<()> {
        if !self.inherited.is_empty() {
            self.gather_rows()?;
        }
        if let Some(rows) = &mut self.rows {
            // A record must never reach the file before its rows.
            rows.flush()?;
            let start = mem::replace(&mut self.first_row, rows.position);
            if record.failure.is_none() {
                record.rows = (start, rows.position);
            }
        }
        let scratch = mem::take(&mut self.scratch);
        let mut bytes = postcard::to_extend(&(run, &*record), scratch).expect("lengths are known");
        self.runs()?.write(&bytes)?;
        bytes.clear();
        self.scratch = bytes;
        Ok(())
    }

    pub fn flush(&mut self) -> Result<()> {
        self.runs.iter_mut().try_for_each(FrameWriter::flush)
    }

    pub fn sync(&mut self) -> Result<()> {
        let mut files = self.rows.iter_mut().chain(&mut self.runs);
        files.try_for_each(FrameWriter::sync)
    }
}

impl Journal {
    fn create(&self) -> Result<FrameWriter> {
        let (file, path) = tempfile::Builder::new()
            .prefix("")
            .rand_bytes(12)
            .suffix(".runs")
            .make_in(&self.directory, |path| File::create_new(path))
            .and_then(|file| Ok(file.keep()?))
            .at(&self.directory)?;
        let mut runs = FrameWriter::new(file, path);
        runs.write(&self.experiment)?;
        Ok(runs)
    }

    /// Heads this experiment's files with the checksum of another manifest, of which it is a part.
    pub fn hand_over(&self, experiment: [u8; 4]) -> Result<()> {
        for path in files(&self.directory)? {
            if FrameReader::new(path.clone(), 0).read()? == Some(&self.experiment[..]) {
                let file = File::options().write(true).open(&path).at(&path)?;
                let mut head = FrameWriter::new(file, path);
                head.write(&experiment)?;
                head.sync()?;
            }
        }
        Ok(())
    }
}

/// The `.runs` files in a directory.
pub(super) fn files(directory: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(directory).at(directory)? {
        let path = entry.at(directory)?.path();
        if path.extension().is_some_and(|ending| ending == "runs") {
            files.push(path);
        }
    }
    files.sort();
    Ok(files)
}

/// Reads the runs that were finished when it was opened.
#[derive(Default)]
pub(crate) struct Reader {
    sources: Vec<Source>,
    /// The next run of each source that has one.
    heads: BinaryHeap<Reverse<(u64, usize)>>,
    /// The source of the record last taken.
    latest: usize,
}

struct Source {
    runs: FrameReader,
    rows: Option<FrameReader>,
    next: Record,
}

impl Reader {
    pub(super) fn open(journal: &Journal) -> Result<Self> {
        let mut reader = Self::default();
        for path in files(&journal.directory)? {
            let mut runs = FrameReader::new(path.clone(), 0);
            match runs.read()? {
                None => continue,
                Some(experiment) if experiment == journal.experiment => {}
                Some(_) => return Err(unusable(&path, "belongs to another manifest")),
            }
            reader.sources.push(Source {
                runs,
                rows: None,
                next: Record::default(),
            });
            reader.advance(reader.sources.len() - 1)?;
        }
        Ok(reader)
    }

    fn advance(&mut self, position: usize) -> Result<()> {
        let source = &mut self.sources[position];
        if let Some(payload) = source.runs.read()? {
            let read = postcard::from_bytes(payload).ok();
            let Some((run, record)) = read.filter(|(_, record)| is_sound(record)) else {
                return Err(unusable(source.runs.path(), "is damaged"));
            };
            source.next = record;
            self.heads.push(Reverse((run, position)));
        }
        Ok(())
    }

    /// The record of a run, if it is finished. Runs are to be asked for in rising order.
    pub fn take(&mut self, run: u64) -> Result<Option<Record>> {
        while let Some(&Reverse((next, position))) = self.heads.peek()
            && next <= run
        {
            self.heads.pop();
            let record = mem::take(&mut self.sources[position].next);
            self.advance(position)?;
            if next == run {
                self.latest = position;
                return Ok(Some(record));
            }
        }
        Ok(None)
    }

    /// Calls `visit` with each chunk of the record last taken. It returns false for a bad one.
    pub(super) fn chunks(
        &mut self,
        record: &Record,
        mut visit: impl FnMut(&[u8]) -> Result<bool>,
    ) -> Result<()> {
        let (start, end) = record.rows;
        if start == end {
            return Ok(());
        }
        let Source { runs, rows, .. } = &mut self.sources[self.latest];
        rows.take_if(|rows| rows.position != start);
        let damaged = || unusable(runs.path(), "has a damaged `.rows` file");
        let rows = if let Some(rows) = rows {
            rows
        } else {
            let path = runs.path().with_extension("rows");
            // To seek far beyond the end is an error that would explain nothing.
            if !path.metadata().is_ok_and(|file| file.len() >= end) {
                return Err(damaged());
            }
            rows.insert(FrameReader::new(path, start))
        };
        while rows.position < end {
            if !rows.read()?.map_or(Ok(false), &mut visit)? {
                return Err(damaged());
            }
        }
        Ok(())
    }
}

/// Whether a record that was read keeps the rules that the code here relies on.
fn is_sound(record: &Record) -> bool {
    let tallies = record.statistics.iter().flat_map(|all| &all.tallies);
    let mut values = tallies.flat_map(|(_, values)| values);
    let (start, end) = record.rows;
    start <= end
        && values.all(|&(value, weight)| value.is_finite() && weight.is_finite() && weight > 0.0)
}

fn unusable(path: &Path, problem: &str) -> Error {
    Error::Folder {
        path: path.to_owned(),
        problem: format!("{problem}; move it away, and its runs will be done again"),
    }
}
