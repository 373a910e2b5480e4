//! Sources of arrivals: recurring schedules that spawn an agent at each firing.

use super::state::Payload;
use super::{ScheduleHandle, Timetable};
use crate::declare::{Agent, Model};
use crate::random::Stream;
use crate::time::Every;
use crate::world::{Context, Live};

impl<M: Model> Live<'_, M> {
    /// Spawns the agent that `make` returns at each time of a timetable: [`every`](crate::every) for
    /// drawn gaps, [`poisson`](crate::poisson) for a rate that varies, or [`at_times`](crate::at_times).
    ///
    /// Each source has random streams of its own, one for its gaps and one for `make`.
    #[track_caller]
    pub fn arrivals<A: Agent<Model = M>>(
        &mut self,
        when: Every,
        make: impl Fn(&mut Live<'_, M>) -> A + Send + Sync + 'static,
    ) -> ScheduleHandle {
        self.numbered_arrivals(when, move |model, _| make(model))
    }

    /// As `arrivals`, but `make` is also given the index of the time in an `at_times` list.
    #[track_caller]
    pub(crate) fn numbered_arrivals<A: Agent<Model = M>>(
        &mut self,
        when: Every,
        make: impl Fn(&mut Live<'_, M>, usize) -> A + Send + Sync + 'static,
    ) -> ScheduleHandle {
        let sources = &mut self.world.population_mut::<A>().sources;
        *sources += 1;
        let source = Stream::named("modelly")
            .child(A::NAME)
            .child("arrivals")
            .child(&sources.to_string());
        let streams = ["time", "hooks"].map(|role| source.child(role));
        let gaps = self.world.streams.open_all(streams.into_iter());
        let arrive = self.closure(move |model, firing| {
            model.stream = firing.stream;
            let agent = make(model, firing.position);
            model.spawn(agent);
        });
        let booked = self.book_recurring(when, Payload::Closure(arrive), [gaps, gaps + 1]);
        self.or_blame(booked).unwrap_or(Every::VOID)
    }
}
