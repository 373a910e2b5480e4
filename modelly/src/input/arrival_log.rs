//! Arrivals replayed from a CSV log.

mod error;
mod format;
mod number;
mod row;
mod sheet;
mod timestamp;

use std::sync::Arc;

pub use error::LogError;
pub use format::LogFormat;

use crate::declare::{Agent, Model};
use crate::event::ScheduleHandle;
use crate::simulation::Simulation;
use crate::time::at_times;
use crate::world::{Context, Live};

/// The rows of a log in order of time, for [`Simulation::arrivals_from`]. A [`LogFormat`] reads one.
///
/// Clones share the rows, so one log can serve any number of runs.
#[derive(Debug, PartialEq)]
pub struct ArrivalLog<R>(Arc<[(f64, R)]>);

impl<R> ArrivalLog<R> {
    /// Each row after its simulated time. Rows of one time are in the order of the file.
    #[must_use]
    pub fn rows(&self) -> &[(f64, R)] {
        &self.0
    }
}

impl<R> Clone for ArrivalLog<R> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<M: Model> Live<'_, M> {
    /// Spawns the agent that `make` returns for each row of a log, at the row's time, which must
    /// not be past. Rows whose times pass while the schedule is paused are left out.
    #[track_caller]
    pub fn arrivals_from<R: Send + Sync + 'static, A: Agent<Model = M>>(
        &mut self,
        log: &ArrivalLog<R>,
        make: impl Fn(&mut Live<'_, M>, &R) -> A + Send + Sync + 'static,
    ) -> ScheduleHandle {
        let times = at_times(log.rows().iter().map(|&(time, _)| time));
        let ArrivalLog(rows) = log.clone();
        self.numbered_arrivals(times, move |model, row| make(model, &rows[row].1))
    }
}

impl<M: Model> Simulation<M> {
    /// Spawns an agent for each row of a log. See [`Live::arrivals_from`].
    #[track_caller]
    pub fn arrivals_from<R: Send + Sync + 'static, A: Agent<Model = M>>(
        &mut self,
        log: &ArrivalLog<R>,
        make: impl Fn(&mut Live<'_, M>, &R) -> A + Send + Sync + 'static,
    ) -> ScheduleHandle {
        self.model_mut().arrivals_from(log, make)
    }
}
