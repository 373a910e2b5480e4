//! The simulation as a model holds it: making it, scheduling on it and running it.

use std::panic::Location;

use super::instant::InstantGuard;
use super::{Ending, Outcome, Upcoming};
use crate::error::{ErrorKind, Result};
use crate::event::{ScheduleHandle, Timetable};
use crate::time::{Every, Key};
use crate::trace::{Trace, TraceLog};
use crate::world::{Access, Agent, Context, EventOf, Live, Model, World};

/// A model, its agents and its pending events. Most of what it can do is in [`Context`].
///
/// ```
/// use modelly::prelude::*;
///
/// #[model]
/// struct Tower {
///     chimes: u32,
/// }
///
/// let mut sim = Simulation::new(Tower { chimes: 0 }, 42);
/// sim.schedule_fn(every(15.0), |tower| tower.chimes += 1);
/// sim.run_until(60.0)?;
/// assert_eq!((sim.now(), sim.model().chimes), (60.0, 4));
/// # Ok::<(), modelly::Error>(())
/// ```
pub struct Simulation<M: Model> {
    pub(crate) world: World<M>,
    pub(super) events: u64,
    /// How many jobs of the desk have been done. They can go on for ever, as events can.
    pub(super) jobs: u64,
    pub(super) guard: InstantGuard,
}

impl<M: Model> Simulation<M> {
    /// A simulation at time 0. The seed decides every random draw.
    #[track_caller]
    pub fn new(model: M, seed: u64) -> Self {
        Self::starting_at(0.0, model, seed)
    }

    /// A simulation whose clock starts at any finite time. With another, the first run is an error.
    #[track_caller]
    pub fn starting_at(time: f64, mut model: M, seed: u64) -> Self {
        let time = ErrorKind::check("start time", time, time.is_finite(), "finite");
        let mut world = World::new(&mut model, seed, *time.as_ref().unwrap_or(&0.0));
        let mut live = Live::insert(&mut world, model);
        live.or_blame(time);
        live.check_parts();
        Self::of(world)
    }

    pub(crate) fn of(world: World<M>) -> Self {
        Self {
            world,
            events: 0,
            jobs: 0,
            guard: InstantGuard::new(),
        }
    }

    /// Schedules one of the model's events. See [`Live::schedule`].
    #[track_caller]
    pub fn schedule<T: Timetable>(&mut self, when: T, event: impl EventOf<M>) -> T::Handle {
        self.live().schedule(when, event)
    }

    /// Schedules a closure of the model's. See [`Live::schedule_fn`].
    #[track_caller]
    pub fn schedule_fn<T: Timetable>(
        &mut self,
        when: T,
        closure: impl Fn(&mut Live<'_, M>) + Send + Sync + 'static,
    ) -> T::Handle {
        self.live().schedule_fn(when, closure)
    }

    /// Spawns agents as time passes. See [`Live::arrivals`].
    #[track_caller]
    pub fn arrivals<A: Agent<Model = M>>(
        &mut self,
        when: Every,
        make: impl Fn(&mut Live<'_, M>) -> A + Send + Sync + 'static,
    ) -> ScheduleHandle {
        self.live().arrivals(when, make)
    }

    /// Runs every event up to and including `end`, and leaves the clock there.
    ///
    /// # Errors
    /// If `end` is before now, or at the first misuse since the last run. The event in which that
    /// happened is over, and no later one has run.
    #[track_caller]
    pub fn run_until(&mut self, end: f64) -> Result<Outcome> {
        if let Err(cause) = self.world.check_not_past(end) {
            return Err(self.live().error(cause));
        }
        let before = self.events;
        let ending = self.advance(Key::of(end), false, Location::caller())?;
        if ending != Ending::Stopped && end < f64::INFINITY {
            self.world.list.advance(end);
        }
        Ok(Outcome::new(&self.world, ending, self.events - before))
    }

    /// As `run_until`, but if the events run out first, the clock stays at the last.
    #[cfg(feature = "experiments")]
    #[track_caller]
    pub(crate) fn run_while_alive(&mut self, end: f64) -> Result<Outcome> {
        let before = self.events;
        let ending = self.advance(Key::of(end), false, Location::caller())?;
        if ending == Ending::TimeReached {
            self.world.list.advance(end);
        }
        Ok(Outcome::new(&self.world, ending, self.events - before))
    }

    /// Runs until `end`, and then starts every statistic afresh, those of resources too. Levels stay
    /// as they are.
    ///
    /// # Errors
    /// As [`run_until`](Self::run_until).
    #[track_caller]
    pub fn warm_up(&mut self, end: f64) -> Result<Outcome> {
        #[cfg(feature = "experiments")]
        let _warm_up = crate::run_counts::WarmUp::begin();
        let outcome = self.run_until(end)?;
        self.world.parts.reset_statistics(self.world.now());
        Ok(outcome)
    }

    /// Runs until `duration` from now.
    ///
    /// # Errors
    /// As [`run_until`](Self::run_until).
    #[track_caller]
    pub fn run_for(&mut self, duration: f64) -> Result<Outcome> {
        self.run_until(self.now() + duration)
    }

    /// Runs until no event is left, and leaves the clock at the last.
    ///
    /// # Errors
    /// As [`run_until`](Self::run_until).
    #[track_caller]
    pub fn run(&mut self) -> Result<Outcome> {
        self.run_until(f64::INFINITY)
    }

    /// Runs the next event. False, with nothing run, if there is none or the last one asked to stop.
    ///
    /// # Errors
    /// As [`run_until`](Self::run_until).
    #[track_caller]
    pub fn step(&mut self) -> Result<bool> {
        let before = self.events;
        let ending = self.advance(Key::MAX, true, Location::caller())?;
        let ran = self.events > before;
        if ran && ending == Ending::Stopped {
            // It is the next step that reports this.
            self.stop();
        }
        Ok(ran)
    }

    /// Starts a log of what happens, in place of any earlier one. It changes no result.
    pub fn start_trace(&mut self, trace: Trace) {
        self.world.trace = Some(Box::new(TraceLog::new(trace)));
    }

    /// What has been logged since [`start_trace`](Self::start_trace).
    #[must_use]
    pub fn trace(&self) -> Option<&TraceLog> {
        self.world.trace.as_deref()
    }

    /// The pending events, in the order in which they will run unless something changes. Events
    /// with a `rate` are not among them, since their times are not drawn in advance.
    pub fn upcoming(&mut self) -> impl Iterator<Item = Upcoming> {
        self.world.review_conditions();
        let world = &self.world;
        world.live_entries().map(|entry| {
            let (agent, name) =
                M::with_host(entry.target.kind, |host| host.describe(world, entry.target));
            Upcoming {
                time: entry.key.time(),
                priority: entry.ticket.priority(),
                agent,
                name,
            }
        })
    }

    /// Does what the next run would before its first event, but leaves a request to stop to that run.
    #[cfg(feature = "checkpoints")]
    #[track_caller]
    pub(crate) fn settle(&mut self) -> Result<()> {
        if self.attend(Location::caller())? {
            self.stop();
        }
        Ok(())
    }
}

impl<M: Model> Access for Simulation<M> {
    type Model = M;
    type Host = M;

    #[inline]
    fn world(&self) -> &World<M> {
        &self.world
    }

    #[inline]
    fn live(&mut self) -> Live<'_, M> {
        // No other handle exists now, so memory need not wait for the next run.
        self.release_removed();
        Live::new(&mut self.world, 0)
    }
}

impl<M: Model> Context for Simulation<M> {}
