//! Saving a simulation to a file, and going on from there.

use std::panic::Location;
use std::path::Path;

use super::data::{Blob, forget_shapes};
use super::format::{Hints, Snapshot, Unsaved};
use super::hosts::Saver;
use super::{audit, file, outline, state};
use crate::declare::{HostTable, Model};
use crate::error::{Error, ErrorKind, Result};
use crate::simulation::Simulation;
use crate::world::Context;

/// A model whose struct, agents, actions and events all derive serde's `Serialize` and
/// `Deserialize`. An action without fields and a conditional event need not.
pub trait Saveable: Model<Populations: HostTable<Saver<Self>>> {}

impl<M: Model<Populations: HostTable<Saver<M>>>> Saveable for M {}

impl<M: Model> Simulation<M> {
    /// Writes a checkpoint, from which [`load`](Self::load) goes on exactly as this simulation does.
    /// The file appears whole or not at all, and is on the disk when this returns.
    ///
    /// Grants and conditions first catch up with any change since the last run, as at the start of
    /// the next.
    ///
    /// # Errors
    /// If the file cannot be written, a pending closure was scheduled by a hook, a waiting action
    /// would now pick differently, some data does not read back as it was written, a hook has panicked,
    /// or a misuse is yet to be returned. An earlier file is then untouched.
    #[track_caller]
    pub fn save(&mut self, path: impl AsRef<Path>) -> Result<()>
    where
        M: Saveable,
    {
        self.save_with(path.as_ref(), &[])
    }

    /// Replaces everything in this simulation with what a checkpoint holds.
    ///
    /// A file cannot hold code. So first schedule the same closures, [`arrivals`](Self::arrivals)
    /// included, in the same order as the saved simulation did; they are taken over from this one.
    ///
    /// # Errors
    /// If the file cannot be read, is damaged, is of another model or a later release, or needs a
    /// closure that this simulation lacks, or at a misuse that no run has returned yet. Nothing is then
    /// changed.
    #[track_caller]
    pub fn load(&mut self, path: impl AsRef<Path>) -> Result<()>
    where
        M: Saveable,
    {
        self.load_with(path.as_ref()).map(drop)
    }

    /// Checks the engine's own books between events. It is for the library's tests.
    #[doc(hidden)]
    #[track_caller]
    pub fn audit(&mut self) -> Result<(), String>
    where
        M: Saveable,
    {
        self.settle().map_err(|error| error.to_string())?;
        audit::audit(&mut self.world).map_err(|problem| format!("the simulation {problem}"))
    }

    /// `extra` is what an experiment keeps of its run.
    #[track_caller]
    pub(crate) fn save_with(&mut self, path: &Path, extra: &[u8]) -> Result<()>
    where
        M: Saveable,
    {
        let (now, caller) = (self.now(), Location::caller());
        self.settle()?;
        forget_shapes();
        let (state, hints) = state::store(&mut self.world).map_err(|Unsaved(why, line)| {
            Error::new(
                ErrorKind::NotSaveable { why },
                now,
                None,
                line.unwrap_or(caller),
            )
        })?;
        let hints = postcard::to_stdvec(&hints).expect("every length is known");
        let snapshot = Snapshot {
            outline: outline::of::<M>(),
            state,
            hints: (Hints::RELEASE.to_owned(), Blob(hints.into())),
            progress: Blob(extra.into()),
        };
        let written = file::write(path, &snapshot);
        written.map_err(|cause| Error::new(cause, now, None, caller))
    }

    #[track_caller]
    pub(crate) fn load_with(&mut self, path: &Path) -> Result<Vec<u8>>
    where
        M: Saveable,
    {
        let (now, caller) = (self.now(), Location::caller());
        self.world.take_error()?;
        let blame = |cause| Error::new(cause, now, None, caller);
        let Snapshot {
            outline,
            state,
            hints: (release, hints),
            progress,
        } = file::read(path).map_err(blame)?;
        let hints = (release == Hints::RELEASE)
            .then(|| postcard::from_bytes(&hints.0).ok())
            .flatten();
        let world = outline::check::<M>(&outline)
            .and_then(|()| state::load(state, hints.unwrap_or_default(), &self.world, caller));
        let loaded = Self::of(world.map_err(|problem| blame(file::refusal(path, problem)))?);
        #[cfg(feature = "experiments")]
        let event_log = self.world.event_log.take();
        *self = loaded;
        #[cfg(feature = "experiments")]
        if let Some(log) = event_log {
            self.world.start_event_log(log);
        }
        Ok(progress.0.into_vec())
    }
}
