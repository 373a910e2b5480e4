use super::{ScheduleHandle, Timetable};
use crate::random::Stream;
use crate::time::Every;
use crate::world::{Agent, Context, Live, Model, Payload};

impl<M: Model> Live<'_, M> {
    /// Spawns the agent that `make` returns at each time of a timetable: [`every`](crate::every) for
    /// drawn gaps, [`poisson`](crate::poisson) for a rate that varies, or [`at_times`](crate::at_times).
    ///
    /// Each source has random streams of its own, one for its gaps and one for `make`.
    #[track_caller]
    pub fn arrivals<A: Agent<Model = M>>(
        &mut self,
        when: Every,
        mut make: impl FnMut(&mut Live<'_, M>) -> A + Clone + Send + 'static,
    ) -> ScheduleHandle {
        let sources = &mut self.world.population_mut::<A>().sources;
        *sources += 1;
        let source = Stream::named("modelly")
            .child(A::NAME)
            .child("arrivals")
            .child(&sources.to_string());
        let [gaps, making] =
            ["time", "hooks"].map(|purpose| self.world.streams.open(source.child(purpose)));
        let arrive = move |model: &mut Live<'_, M>| {
            model.stream = making;
            let agent = make(model);
            model.spawn(agent);
        };
        let booked = self.book_recurring(when, Payload::Closure(Box::new(arrive)), gaps);
        self.or_blame(booked).unwrap_or(Every::VOID)
    }
}
