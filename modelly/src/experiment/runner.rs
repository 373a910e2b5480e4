//! Carries out runs in rounds: threads share a round out, and its records are then handed on in order.

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Instant;

use rayon::ThreadPool;

use super::Run;
use super::collector::Collector;
use super::error::{Error, Result};
use super::export::{Outlet, export, write_tables};
use super::folder::{Folder, Shard};
use super::progress::Progress;
use super::results::{FailedRun, Manifest, Precision, Results, RunRecord};
use super::run::{Checkpoints, Keep, Spool, lock};
use super::workers::{self, FLUSH_EVERY};
use crate::trace::state::Trace;

/// A thread leaves a round once its records hold this many values, so long series do not pile up.
const HELD_VALUES: usize = 1_000_000;

/// Runs a scenario, given by its position.
pub(super) type ScenarioFn<'a> = &'a (dyn Fn(usize, &Run) -> Result<(), String> + Sync);

pub(super) struct Runner<'a> {
    pub manifest: &'a Manifest,
    pub model: ScenarioFn<'a>,
    pub folder: Option<&'a Folder>,
    pub checkpoints: Option<Arc<Checkpoints>>,
    pub trace: Option<&'a Trace>,
    pub threads: usize,
    pub shows_progress: bool,
    pub audience: Audience,
}

/// Who the runs are for, which decides what they keep beside their metrics.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Audience {
    /// A folder gets everything, and without one nothing more is kept.
    Program,
    /// It shows results as they come, and has no use for rows.
    LiveView,
    /// Another program, which is sent the tables.
    Client,
}

type RoundSlot = (u64, OnceLock<RunRecord>);
type Round = Vec<RoundSlot>;

impl Runner<'_> {
    pub fn run_all(&self) -> Result<Results> {
        let mut collector = Collector::new(self.manifest.clone());
        let runs = self.manifest.runs();
        self.complete(0..runs, runs, |_, record| collector.add(record))?;
        if let Some(folder) = self.folder {
            export(folder, collector.results())?;
        }
        collector.finish()
    }

    /// Gives `deliver` the name and the text of each table that a folder would have.
    pub fn run_for_client(&self, deliver: fn(&str, &[u8])) -> Result<Results> {
        let (mut collector, mut records) = (Collector::new(self.manifest.clone()), Vec::new());
        let runs = self.manifest.runs();
        self.complete(0..runs, runs, |_, mut record| {
            records.push(record.for_files());
            collector.add(record)
        })?;
        let records = &records;
        write_tables(Outlet::Memory { records, deliver }, collector.results())?;
        collector.finish()
    }

    /// Returns the first of its runs that failed.
    pub fn run_shard(&self, shard: Shard) -> Result<Option<FailedRun>> {
        let runs = (0..self.manifest.runs()).filter(|&run| shard.holds(self.manifest, run));
        let mut first = None;
        self.complete(runs.clone(), runs.count() as u64, |run, record| {
            if let Some(message) = record.failure {
                first.get_or_insert_with(|| FailedRun::new(self.manifest, run, message));
            }
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(first)
    }

    /// Gives `consume` the record of each run in order, from the journal if it is there.
    pub fn complete(
        &self,
        mut runs: impl Iterator<Item = u64>,
        count: u64,
        mut consume: impl FnMut(u64, RunRecord) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let needed = usize::try_from(count).unwrap_or(usize::MAX);
        let pool = workers::start(self.manifest, needed.clamp(1, self.threads))?;
        let threads = pool.current_num_threads();
        let spool = |folder: &Folder| Arc::new(Mutex::new(folder.writer()));
        let spools: Vec<_> = (0..threads)
            .filter_map(|_| self.folder.map(spool))
            .collect();
        let mut journal = self
            .folder
            .map(Folder::reader)
            .transpose()?
            .unwrap_or_default();
        let open_ended = !self.manifest.precision.is_empty();
        let progress = (self.shows_progress).then(|| Progress::new(count, open_ended));

        let (mut done, mut kept, mut heaviest) = (0, 0, None);
        let mut round = Round::new();
        'rounds: loop {
            let (size, left_over) = (self.round_size(threads, done, heaviest), round.len());
            let (mut found, mut held) = (0, weight(&round));
            while round.len() < size
                && held < HELD_VALUES
                && let Some(run) = runs.next()
            {
                let record = journal.take(run)?;
                held += record.as_ref().map_or(0, RunRecord::weight);
                found += u64::from(record.is_some());
                if let Some(left) = self
                    .checkpoints
                    .as_ref()
                    .filter(|left| record.is_some() && left.were_found(run))
                {
                    left.discard(run)?;
                }
                round.push((run, record.map_or_else(OnceLock::new, OnceLock::from)));
            }
            if round.is_empty() {
                break;
            }
            (done, kept) = (done + round.len() - left_over, kept + found);
            if let Some(progress) = &progress {
                progress.advance(found);
            }
            self.share(&pool, &round, &spools, progress.as_ref())?;
            let finished = round.iter().take_while(|(_, slot)| slot.get().is_some());
            for (run, record) in round.drain(..finished.count()) {
                let record = record.into_inner().expect("the run is finished");
                heaviest = heaviest.max(Some(record.weight()));
                if consume(run, record)?.is_break() {
                    break 'rounds;
                }
            }
        }
        if let Some(progress) = &progress {
            progress.finish(kept);
        }
        spools.iter().try_for_each(|spool| lock(spool).sync())
    }

    /// Long rounds keep threads busy. Short ones save memory, and waste less once a precision is met.
    #[expect(clippy::cast_possible_truncation, reason = "it is small")]
    fn round_size(&self, threads: usize, done: usize, heaviest: Option<usize>) -> usize {
        const VALUES_A_THREAD: usize = 100_000;
        let each = heaviest.map_or(32, |values| {
            (VALUES_A_THREAD / values.max(1)).clamp(16, 4_096)
        });
        if self.audience == Audience::LiveView {
            return (done / 4).clamp(threads, each * threads);
        }
        if self.manifest.precision.is_empty() {
            return each * threads;
        }
        let fewest = Precision::FEWEST as usize * self.manifest.scenarios.len();
        (fewest.saturating_sub(done).max(done / 8)).clamp(threads, each * threads)
    }

    fn share(
        &self,
        pool: &ThreadPool,
        round: &Round,
        spools: &[Spool],
        progress: Option<&Progress>,
    ) -> Result<()> {
        let next = AtomicUsize::new(0);
        let outcomes = pool.broadcast(|thread| {
            let (mut held, mut latest): (usize, &[RoundSlot]) = (0, &[]);
            let claims = std::iter::from_fn(|| {
                held += weight(latest);
                if held >= HELD_VALUES {
                    return None;
                }
                latest = self.claim(round, &next, thread.num_threads())?;
                Some(latest)
            });
            self.work(claims.flatten(), spools.get(thread.index()), progress)
                .inspect_err(|_| next.store(round.len(), Ordering::Relaxed))
        });
        outcomes.into_iter().collect()
    }

    /// The next run or, where scenarios share a warm-up, the rest of its replication, though no more
    /// than a thread's share of what is left.
    fn claim<'r>(
        &self,
        round: &'r Round,
        next: &AtomicUsize,
        threads: usize,
    ) -> Option<&'r [RoundSlot]> {
        let count = |first: usize| {
            let rest = round.get(first..).filter(|rest| !rest.is_empty())?;
            let most = if Run::thread_branches() {
                rest.len().div_ceil(threads)
            } else {
                1
            };
            let replication = |&(run, _): &RoundSlot| self.manifest.locate(run).1;
            let later = rest[1..most]
                .iter()
                .take_while(|slot| replication(slot) == replication(&rest[0]));
            Some(1 + later.count())
        };
        let first = next.fetch_update(Ordering::Relaxed, Ordering::Relaxed, |first| {
            Some(first + count(first)?)
        });
        first
            .ok()
            .and_then(|first| Some(&round[first..][..count(first)?]))
    }

    fn work<'r>(
        &self,
        slots: impl Iterator<Item = &'r RoundSlot>,
        spool: Option<&Spool>,
        progress: Option<&Progress>,
    ) -> Result<()> {
        let report = |runs| {
            spool.map_or(Ok(()), |spool| lock(spool).flush())?;
            if let Some(progress) = progress {
                progress.advance(runs);
            }
            Ok(())
        };
        // A page has no clock to ask, and nothing to report either.
        let (mut unreported, mut due) = (
            0,
            (spool.is_some() || progress.is_some()).then(Instant::now),
        );
        for (run, slot) in slots.filter(|(_, slot)| slot.get().is_none()) {
            let record = self.run_one(*run, spool)?;
            slot.get_or_init(|| record);
            unreported += 1;
            if due.is_some_and(|due| Instant::now() >= due) {
                report(unreported)?;
                (unreported, due) = (0, Some(Instant::now() + FLUSH_EVERY));
            }
        }
        report(unreported)
    }

    fn run_one(&self, index: u64, spool: Option<&Spool>) -> Result<RunRecord> {
        let (scenario, replication) = self.manifest.locate(index);
        let is_shown = spool.is_some() || self.audience == Audience::LiveView;
        let is_detailed = is_shown && scenario < RunRecord::DETAILED_SCENARIOS;
        let is_early =
            replication - self.manifest.first_replication < RunRecord::DETAILED_REPLICATIONS;
        let keep = Keep {
            rows: spool.cloned(),
            holds_rows: self.audience == Audience::Client,
            checkpoints: (self.checkpoints.iter().find(|all| all.concern(index)))
                .map(|all| (Arc::clone(all), index)),
            samples: RunRecord::MOST_SAMPLES / self.manifest.scenarios.len(),
            resources: is_detailed,
            tallies: is_detailed && is_early,
            portrait: is_shown && index == 0,
            event_log: spool.is_some() && self.manifest.event_log,

            trace: self.trace.filter(|_| index == 0).cloned().map(Box::new),
            ..Keep::default()
        };
        let run = Run::new(self.manifest.seed_of(scenario), replication, keep);
        run.attempt(|run| (self.model)(scenario, run));
        run.finish(index)
    }
}

/// Roughly how many values the finished runs among these hold.
fn weight(slots: &[RoundSlot]) -> usize {
    let records = slots.iter().filter_map(|(_, slot)| slot.get());
    records.map(RunRecord::weight).sum()
}

/// Joins the runs in a folder, and writes its tables and report. This needs no model, so it also
/// opens a finished folder of any earlier release.
///
/// # Errors
/// [`Error::Missing`] if some shards are not finished, and otherwise as
/// [`Experiment::run`](super::Experiment::run).
pub fn merge(folder: impl AsRef<Path>) -> Result<Results> {
    let folder = Folder::open(folder.as_ref())?;
    if folder.manifest.study.is_some() {
        return Err(Error::Folder {
            path: folder.path,
            problem: "holds a study; join it with `--merge`, or run the study again".to_owned(),
        });
    }
    let mut collector = Collector::new(folder.manifest.clone());
    let mut journal = folder.reader()?;
    for run in 0..folder.manifest.runs() {
        let Some(record) = journal.take(run)? else {
            return Err(folder.missing()?);
        };
        if collector.add(record)?.is_break() {
            break;
        }
    }
    export(&folder, collector.results())?;
    collector.finish()
}
