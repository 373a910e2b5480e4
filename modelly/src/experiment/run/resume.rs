//! Checkpoints of runs under way.
//!
//! A model is a function, whose own variables no file can hold. So a run that resumes starts again from
//! the top, and each of its calls to `run_until` skips ahead to the last checkpoint made in that call.
//! The code between calls sees all that it saw before.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::Path;
use std::sync::Once;
use std::{fs, mem};

use serde::{Deserialize, Serialize};

use super::recorder::{Call, Keeper, Recorder};
use super::table::Unwritten;
use super::{Observed, lock};
use crate::checkpoint::data::Inspection;
use crate::checkpoint::{Saveable, data};
use crate::declare::{Catalogue, Model};
use crate::error;
use crate::error::ErrorKind;
use crate::experiment::error::{AtPath, Error, Result};
use crate::experiment::folder::{Journal, Stretch, journal};
use crate::experiment::results::RunRecord;
use crate::simulation::Simulation;
use crate::support::RunCounts;
use crate::trace::state::attempts::OpenAttempts;
use crate::world::Context;

/// More checkpoints than this in one call are taken for a mistake in the interval.
const MOST: f64 = 1e6;

/// An experiment's checkpoints, which lie in its journal as `RUN-CALL.checkpoint`.
pub(crate) struct Checkpoints {
    journal: Journal,
    every: Option<f64>,
    /// The runs that had any when the experiment began.
    found: BTreeSet<u64>,
    warned: Once,
}

impl Checkpoints {
    pub(crate) fn open(journal: Journal, every: Option<f64>) -> Result<Self> {
        let found = runs_with_checkpoints(&journal.directory)?;
        let warned = Once::new();
        Ok(Self {
            journal,
            every,
            found,
            warned,
        })
    }

    pub fn concern(&self, run: u64) -> bool {
        self.every.is_some() || self.found.contains(&run)
    }

    pub fn were_found(&self, run: u64) -> bool {
        self.found.contains(&run)
    }

    /// Removes those of a run whose record is safe, and any draft that was cut short.
    pub fn discard(&self, run: u64) -> Result<()> {
        let prefix = format!("{run}-");
        journal::remove_files(&self.journal.directory, |name| {
            name.starts_with(&prefix) && name.contains(".checkpoint")
        })
    }

    /// The error for a run that never became resumable, if it was to be.
    pub(super) fn unused(&self) -> Option<Error> {
        let problem = "this model makes no checkpoints; it must call `resumable` on each simulation \
                       that it gives to `Run::observe`";
        self.every.map(|_| Error::Invalid(problem.to_owned()))
    }
}

fn runs_with_checkpoints(directory: &Path) -> Result<BTreeSet<u64>> {
    let mut runs = BTreeSet::new();
    for entry in fs::read_dir(directory).at(directory)? {
        let entry = entry.at(directory)?;
        let name = entry
            .file_name()
            .into_string()
            .ok()
            .filter(|name| name.contains(".checkpoint"));
        runs.extend(name.and_then(|name| name.split_once('-')?.0.parse::<u64>().ok()));
    }
    Ok(runs)
}

/// Whether a checkpoint or its draft is not there. A process that finishes a run deletes both, and
/// another that is doing the same run must go on without them.
fn is_gone(error: &error::Error) -> bool {
    matches!(error.kind(), ErrorKind::File { kind, .. } if *kind == io::ErrorKind::NotFound)
}

/// What a checkpoint holds of the run, beside its simulation and its record.
#[derive(Serialize, Deserialize)]
struct RunProgress {
    experiment: [u8; 4],
    events: u64,
    counts: RunCounts,
    /// How many samples the series have in all, and the latest of each. The rest are read back from
    /// the rows when the run ends.
    sampled: usize,
    latest_samples: Vec<Option<(f64, f64)>>,
    /// How many samples each sampler has taken, and when its next is.
    samplers: Vec<(u64, f64)>,
    written_rows: Vec<Stretch>,
    unwritten_rows: Vec<Unwritten>,
    /// The simulation does not remember when an action that is under way began to wait.
    open_attempts: Option<OpenAttempts>,
}

impl<M: Model> Observed<'_, M> {
    /// Lets [`checkpoint_every`](crate::experiment::Experiment::checkpoint_every) save this
    /// simulation, and has it go on from there after an interruption.
    ///
    /// Checkpoints are refused if the model's data would not come back whole, as with a
    /// `#[serde(skip)]` field.
    #[must_use]
    pub fn resumable(mut self) -> Self
    where
        M: Saveable,
    {
        let run = self.recorder.run;
        run.is_resumable.set(true);
        self.recorder.keeper = Some(Keeper {
            save: Simulation::save_with,
            load: Simulation::load_with,
            skipped: (run.keep.checkpoints.as_ref())
                .and_then(|_| Catalogue::of::<M>().skipped.first().copied()),
            safe_at: self.now(),
        });
        self
    }
}

impl<M: Model> Recorder<'_, M> {
    /// Skips ahead to this call's checkpoint, if it has one, and returns how many events that skips.
    #[track_caller]
    pub(super) fn begin_call(&mut self, sim: &mut Simulation<M>, end: f64) -> error::Result<u64> {
        let (run, mut events) = (self.run, 0);
        self.call = Call::default();
        let Some((checkpoints, index)) = &run.keep.checkpoints else {
            return Ok(0);
        };
        let number = run.calls.replace(run.calls.get() + 1);
        let path = (checkpoints.journal.directory).join(format!("{index}-{number}.checkpoint"));
        let Some(Keeper { load, skipped, .. }) = self.keeper else {
            return checkpoints
                .unused()
                .map_or(Ok(0), |error| Err(self.abort(sim, error)));
        };
        if checkpoints.were_found(*index)
            && let loaded = load(sim, &path)
            && !loaded.as_ref().is_err_and(is_gone)
        {
            let loaded = loaded.map_err(|error| error.kind().to_string());
            let resumed = loaded.and_then(|extra| {
                let events = self.restore(sim, &extra, checkpoints);
                events.ok_or_else(|| format!("{} is of another experiment", path.display()))
            });
            let advice = |why| {
                Error::System(format!(
                    "{why}; move it away, and that work will be done again"
                ))
            };
            events = resumed.map_err(|why| self.abort(sim, advice(why)))?;
            self.note_safe(sim.now());
        }
        if let Some(every) = checkpoints.every {
            if end.is_finite() && (end - sim.now()) / every > MOST {
                let problem =
                    format!("a checkpoint every {every:e} until {end} makes over a million");
                return Err(self.abort(sim, Error::Invalid(problem)));
            }
            if let Some(field) = skipped {
                return Err(self.abort(sim, Error::Invalid(data::skipped(&format!("`{field}`")))));
            }
            self.warn_of_short_calls(checkpoints, sim.now(), every);
            self.call.due = Some((sim.now() + every, path));
        }
        Ok(events)
    }

    /// Returns how many events the call had run.
    fn restore(
        &mut self,
        sim: &mut Simulation<M>,
        extra: &[u8],
        checkpoints: &Checkpoints,
    ) -> Option<u64> {
        let (progress, mut record): (RunProgress, RunRecord) = postcard::from_bytes(extra).ok()?;
        let buffers = self.run.buffers.borrow();
        let fits = progress.experiment == checkpoints.journal.experiment
            && progress.samplers.len() == self.samplers.len()
            && progress.unwritten_rows.len() == buffers.len()
            && record.series.len() == self.run.record().series.len();
        fits.then_some(())?;
        self.run.sampled.set(progress.sampled);
        for (series, latest) in record.series.values_mut().zip(progress.latest_samples) {
            series.samples.extend(latest);
        }
        *self.run.record() = record;
        RunCounts::change(|counts| *counts = progress.counts);
        for (sampler, stored) in self.samplers.iter_mut().zip(progress.samplers) {
            (sampler.taken, sampler.next) = stored;
        }
        for (buffer, rows) in buffers.iter().zip(progress.unwritten_rows) {
            buffer.set_unwritten(rows);
        }
        if let (Some(log), Some(open)) = (&mut sim.world.event_log, progress.open_attempts) {
            log.open = open;
        }
        lock(self.run.keep.rows.as_ref()?).inherit(progress.written_rows);
        Some(progress.events)
    }

    /// Makes the call's checkpoint, if one is due now.
    #[track_caller]
    pub(super) fn checkpoint(&mut self, sim: &mut Simulation<M>, events: u64) -> error::Result<()> {
        let (run, now) = (self.run, sim.now());
        let (Some((time, path)), Some((checkpoints, _)), Some(spool), Some(Keeper { save, .. })) = (
            &mut self.call.due,
            &run.keep.checkpoints,
            &run.keep.rows,
            &self.keeper,
        ) else {
            return Ok(());
        };
        if *time > now {
            return Ok(());
        }
        *time = (now + checkpoints.every.unwrap_or(f64::INFINITY)).max(now.next_up());
        let (path, save) = (path.clone(), *save);
        // A run that is waiting out its last period of shifts would begin that period again.
        let is_ending = sim.quiet_since.is_some();
        if is_ending || mem::replace(&mut self.call.saved_events, events) == events {
            // Little or nothing has happened that would have to be done again.
            self.note_safe(sim.now());
            return Ok(());
        }
        let unwritten_rows = run
            .buffers
            .borrow()
            .iter()
            .map(|buffer| buffer.unwritten())
            .collect::<Result<_>>();
        let written_rows = lock(spool).secure_rows();
        let progress = RunProgress {
            experiment: checkpoints.journal.experiment,
            events,
            counts: RunCounts::get(),
            sampled: run.sampled.get(),
            latest_samples: (run.record().series.values())
                .map(|series| series.samples.last().copied())
                .collect(),
            samplers: self
                .samplers
                .iter()
                .map(|one| (one.taken, one.next))
                .collect(),
            open_attempts: (sim.world.event_log.as_ref()).map(|log| log.open.clone()),
            unwritten_rows: unwritten_rows.map_err(|error| self.abort(sim, error))?,
            written_rows: written_rows.map_err(|error| self.abort(sim, error))?,
        };
        let extra = postcard::to_stdvec(&(progress, &*run.record())).expect("lengths are known");
        let inspection = Inspection::begin();
        let saved = save(sim, &path, &extra);
        drop(inspection);
        self.note_safe(sim.now());
        match saved {
            Err(error) if !is_gone(&error) => {
                Err(self.abort(sim, Error::System(error.to_string())))
            }
            _ => Ok(()),
        }
    }

    fn note_safe(&mut self, now: f64) {
        self.run.has_checkpoints.set(true);
        if let Some(keeper) = &mut self.keeper {
            keeper.safe_at = now;
        }
    }

    fn warn_of_short_calls(&self, checkpoints: &Checkpoints, now: f64, every: f64) {
        if (self.keeper.as_ref()).is_some_and(|keeper| now - keeper.safe_at > 3.0 * every) {
            checkpoints.warned.call_once(|| {
                let advice = "make the interval shorter, or move the model's loop into an event";
                _ = writeln!(
                    io::stderr(),
                    "warning: calls to `run_until` shorter than {every} get no checkpoint; {advice}"
                );
            });
        }
    }

    /// Ends the experiment. It is no failure of the run, which is not recorded, and can be tried again.
    #[track_caller]
    fn abort(&self, sim: &Simulation<M>, error: Error) -> error::Error {
        let why = error.to_string();
        self.run.abort(error);
        let cause = ErrorKind::NotSaveable { why };
        error::Error::new(cause, sim.now(), None, std::panic::Location::caller())
    }
}
