//! `Live`, the handle that hooks are given: spawning, removal, change tracking and error reporting.

use std::ops::{Deref, DerefMut};
use std::panic::Location;

use super::{Access, Due, Id, Population, Presence, Slot, StreamRole, Target, World};
use crate::action::state::Activity;
use crate::condition::state::{Level, Source, Subscriptions};
use crate::declare::{Agent, Censuses, Host, HostFeatures, Model, Watched};
use crate::error::{Error, ErrorKind, Result};
use crate::random::{BadParameter, Rng, Sampled};
use crate::support::AgentKey;
use crate::trace::state::TraceKind;

/// How deeply hooks may nest. This depth fits a 2 MB stack in a debug build.
const NESTING_LIMIT: u32 = 128;

/// An agent, or the model, inside its simulation. Every hook gets one.
///
/// It derefs to the struct, so `sheep.energy += 1.0` works, and through [`Context`](super::Context)
/// it reaches the clock, the model and every other agent.
///
/// ```
/// use modelly::prelude::*;
///
/// #[model(agents(Cell))]
/// struct Dish {
///     divisions: u32,
/// }
///
/// #[agent]
/// struct Cell {
///     mass: f64,
/// }
///
/// fn divide(cell: &mut Live<Cell>) {
///     cell.mass /= 2.0;
///     let mass = cell.mass;
///     cell.spawn(Cell { mass });
///     cell.model_mut().divisions += 1;
/// }
///
/// let mut sim = Simulation::new(Dish { divisions: 0 }, 1);
/// sim.spawn(Cell { mass: 8.0 }).schedule_fn(every(1.0).count(2), divide);
/// sim.run()?;
/// assert_eq!((sim.count::<Cell>(), sim.model().divisions), (3, 2));
/// # Ok::<(), modelly::Error>(())
/// ```
pub struct Live<'w, H: Host> {
    pub(crate) world: &'w mut World<H::Model>,
    pub(crate) slot: u32,
    /// The position in `World::streams` of the stream that this handle draws from.
    pub(crate) stream: u32,
}

impl<A: Agent> Live<'_, A> {
    /// The agent's id.
    #[inline]
    #[must_use]
    pub fn id(&self) -> Id<A> {
        self.population().id(self.slot)
    }

    /// Whether the agent has been removed. Its fields stay readable while this handle lasts.
    #[inline]
    #[must_use]
    pub fn is_removed(&self) -> bool {
        !self.state().exists()
    }

    /// Removes the agent, after its `on_remove`. Its action is abandoned without a hook, and its
    /// events never fire. Removing it again does nothing.
    #[inline]
    #[track_caller]
    pub fn remove(&mut self) {
        if self.state().presence != Presence::Here {
            return;
        }
        if let Some(hooks) = A::BEHAVIOUR {
            self.state_mut().presence = Presence::Leaving;
            self.run_hook(StreamRole::Behaviour, hooks.on_remove);
        }
        A::population_mut(&mut self.world.populations)
            .retire(self.slot, &mut self.world.subscriptions);
        self.note_arrival_or_departure();
        self.trace(TraceKind::Removed);
        self.world.removed.push(self.agent_key());
        self.world.alert.set(true);
        A::Model::with_host(A::KIND, |host| host.abandon(self.world, self.slot));
    }
}

impl<H: Host> Live<'_, H> {
    /// [`Level::set_rate`] from now, for a level in this host's fields:
    /// `robot.set_rate_of(|robot| &mut robot.battery, -1.5)`.
    #[inline]
    pub fn set_rate_of(&mut self, level: impl FnOnce(&mut H) -> &mut Level, rate: f64) {
        let now = self.world.now();
        level(self).set_rate(now, rate);
    }
}

impl<'w, H: Host> Live<'w, H> {
    pub(crate) const IS_MODEL: bool = H::KIND == 0;
    pub(crate) const FEATURES: HostFeatures = HostFeatures::of::<H>();

    #[inline]
    pub(crate) fn new(world: &'w mut World<H::Model>, slot: u32) -> Self {
        let stream = world.population::<H>().stream(slot, StreamRole::Behaviour);
        Self {
            world,
            slot,
            stream,
        }
    }

    /// Adds a host, without calling `on_spawn`. It may be a copy of an `original`.
    #[inline]
    #[track_caller]
    pub(crate) fn insert(
        world: &'w mut World<H::Model>,
        mut data: H,
        original: Option<AgentKey>,
    ) -> Self {
        if H::HAS_PARTS {
            let (slot, number) = world.population::<H>().next_place();
            world.parts.now = world.now();
            world.parts.set_owner(
                Some(AgentKey {
                    kind: H::KIND,
                    slot,
                }),
                original,
            );
            data.join_parts(&mut world.parts, format_args!("{} {number}", H::NAME));
            world.parts.set_owner(None, None);
        }
        let slot = H::population_mut(&mut world.populations).insert(data, &mut world.subscriptions);
        if H::OWN_STREAMS {
            H::population_mut(&mut world.populations).open_own_streams(slot, &mut world.streams);
        }
        let mut host = Self::new(world, slot);
        host.note_arrival_or_departure();
        if H::HAS_PARTS {
            host.check_parts();
        }
        if Self::FEATURES.rules > 0 {
            host.request_review();
        }
        host
    }

    #[inline(always)]
    fn note_arrival_or_departure(&mut self) {
        let subscriptions = &mut self.world.subscriptions;
        if H::Censuses::ANY || subscriptions.read_counts & Subscriptions::POPULATION != 0 {
            subscriptions.changed_counts |= Subscriptions::POPULATION;
            self.world.unreviewed = true;
        }
        // With no subscriptions, no other condition depends on which agents exist.
        if !self.world.subscriptions.is_empty() {
            self.world.subscriptions.notify(Source::count(H::KIND));
            self.request_review();
        }
    }

    /// Calls `on_spawn` and starts the first action. The returned handle draws from `stream`, which is
    /// that of the code that spawned the agent.
    #[inline]
    #[track_caller]
    pub(crate) fn introduce(mut self, stream: u32) -> Self {
        self.trace(TraceKind::Spawned);
        if let Some(hooks) = H::BEHAVIOUR {
            self.run_hook(StreamRole::Behaviour, hooks.on_spawn);
        }
        if let Some(start) = H::START
            && self.state().exists()
            && !self.activity().is_busy()
        {
            self.run_hook(StreamRole::Behaviour, |agent| _ = start(agent));
        }
        Self { stream, ..self }
    }

    #[inline]
    pub(crate) fn agent_key(&self) -> AgentKey {
        AgentKey {
            kind: H::KIND,
            slot: self.slot,
        }
    }

    #[inline]
    pub(crate) fn population(&self) -> &Population<H> {
        self.world.population()
    }

    #[inline]
    pub(crate) fn population_mut(&mut self) -> &mut Population<H> {
        self.world.population_mut()
    }

    #[inline]
    pub(crate) fn state(&self) -> &Slot<H> {
        self.population().slot(self.slot)
    }

    #[inline]
    pub(crate) fn state_mut(&mut self) -> &mut Slot<H> {
        self.world.population_mut().slot_mut(self.slot)
    }

    #[inline]
    pub(crate) fn activity(&self) -> &Activity<H> {
        self.population().activity(self.slot)
    }

    #[inline]
    pub(crate) fn activity_mut(&mut self) -> &mut Activity<H> {
        self.world.population_mut().activity_mut(self.slot)
    }

    #[inline]
    pub(crate) fn stream_for(&self, role: StreamRole) -> u32 {
        self.population().stream(self.slot, role)
    }

    #[inline]
    pub(crate) fn target(&self, due: Due) -> Target {
        Target {
            index: self.slot,
            kind: H::KIND,
            due,
        }
    }

    /// Notes that this host may have changed, if any condition or census could depend on it.
    #[inline]
    pub(crate) fn touch(&mut self) {
        if Self::IS_MODEL {
            if <H::Model as Model>::Watched::ANY {
                (self.world.model_changed, self.world.unreviewed) = (true, true);
            }
        } else if Self::FEATURES.reads_host || H::Censuses::ANY || self.population().is_read.get() {
            self.request_review();
        }
    }

    /// Asks for all of this host's conditions to be reviewed after the current event.
    #[inline]
    pub(crate) fn request_review(&mut self) {
        if !std::mem::replace(&mut self.state_mut().changed, true) {
            self.world.changed.push(self.agent_key());
            self.world.unreviewed = true;
        }
    }

    /// Runs the model's code, with a handle that draws from the stream for `role`.
    #[inline(always)]
    #[track_caller]
    pub(crate) fn run_hook(&mut self, role: StreamRole, hook: impl FnOnce(&mut Live<'_, H>)) {
        if self.world.depth >= NESTING_LIMIT {
            return self.live().refuse_nesting();
        }
        let stream = self.stream_for(role);
        self.world.depth += 1;
        hook(&mut Live {
            world: self.world,
            slot: self.slot,
            stream,
        });
        self.world.depth -= 1;
    }

    #[cold]
    #[track_caller]
    fn refuse_nesting(&mut self) {
        if self.world.depth == NESTING_LIMIT {
            let limit = NESTING_LIMIT;
            let mut error = self.error(ErrorKind::EndlessRecursion { limit });
            if let Some(action) = self.activity().recorded_name() {
                error = error.about(action);
            }
            self.world.report(error);
            // This blocks all hooks until `take_error` resets the depth. Otherwise a recursion that
            // branches would keep climbing back to the limit.
            self.world.depth += 2 * NESTING_LIMIT;
        }
    }

    /// Draws a length of time, and checks it. `draw` reads the world that holds the generator, so the
    /// generator is borrowed through its cell.
    #[inline(always)]
    pub(crate) fn draw_time(
        &self,
        what: &'static str,
        stream: u32,
        draw: impl FnOnce(&Self, &mut Rng) -> Result<Sampled, BadParameter>,
    ) -> Result<Sampled, ErrorKind> {
        let drawn = draw(self, &mut self.world.streams.lend(stream))?;
        ErrorKind::check(what, drawn.time, drawn.time >= 0.0, "zero or more").map(|_| drawn)
    }

    #[cold]
    #[track_caller]
    pub(crate) fn error(&self, kind: ErrorKind) -> Error {
        self.error_at(kind, Location::caller())
    }

    #[cold]
    pub(crate) fn error_at(&self, kind: ErrorKind, location: &'static Location<'static>) -> Error {
        let agent = self
            .population()
            .slots
            .get(self.slot as usize)
            .and_then(Slot::name);
        Error::new(kind, self.world.now(), agent, location)
    }

    /// Returns the value, or records the error for the run to return and gives `None`.
    #[inline]
    pub(crate) fn or_report<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.world.report(error)).ok()
    }

    /// As `or_report`, but makes the error from a cause, at the caller's line.
    #[inline]
    #[track_caller]
    pub(crate) fn or_blame<T>(&mut self, result: Result<T, impl Into<ErrorKind>>) -> Option<T> {
        let location = Location::caller();
        self.or_report(result.map_err(|cause| self.error_at(cause.into(), location)))
    }

    /// Reports a bad setting of a part that has just joined.
    #[track_caller]
    pub(crate) fn check_parts(&mut self) {
        let checked = self.world.parts.fault.take().map_or(Ok(()), Err);
        self.or_blame(checked);
    }

    #[inline]
    pub(crate) fn check_exists(&self) -> Result<(), ErrorKind> {
        if self.state().exists() {
            Ok(())
        } else {
            Err(ErrorKind::Removed)
        }
    }
}

impl<H: Host> Deref for Live<'_, H> {
    type Target = H;

    #[inline]
    fn deref(&self) -> &H {
        self.state().data()
    }
}

impl<H: Host> DerefMut for Live<'_, H> {
    #[inline]
    fn deref_mut(&mut self) -> &mut H {
        self.touch();
        H::population_mut(&mut self.world.populations)
            .expect_change(self.slot, &mut self.world.subscriptions);
        if H::Censuses::ANY {
            self.world.parts.tags.expect_change(H::KIND, self.slot);
        }
        self.state_mut().data_mut()
    }
}
