//! What a condition is given: only things whose changes the runtime sees.

use std::cell::Cell;
use std::cmp::Ordering;
use std::ops::Deref;

use super::{Id, World};
use crate::action::state::{ActionRef, ActionState, Activity};
use crate::condition::state::{Level, Source, Subscriptions};
use crate::declare::{Agent, Counted, Host, Model, StepOf};
use crate::error::ErrorKind;
use crate::support::AgentKey;
use crate::time::Rate;

/// An agent or the model, as a condition sees it.
///
/// An agent's view derefs to the struct, and the model's to a method for each `#[watch]` field. A
/// view notes whatever is read through it, and the condition is looked at again when that changes.
/// It offers nothing that can change unnoticed, so a condition cannot go stale.
pub struct View<'w, H: Host> {
    pub(crate) world: &'w World<H::Model>,
    pub(crate) slot: u32,
    notes: &'w Notes,
}

/// What one evaluation of a condition depended on. It lives on the stack, so that the compiler can see
/// when a condition reads only its own host, and drop the bookkeeping.
pub(crate) struct Notes {
    /// Whether this evaluation has written to `World::reads`.
    pub read: Cell<bool>,
    /// When the answer will change with time alone.
    pub until: Cell<f64>,
    /// Whether this evaluation has left an error in `World::fault`.
    pub faulty: Cell<bool>,
    /// The bits of the counts that it read through a view of the model. See `Census::bit`.
    pub counts: Cell<u64>,
    /// Whether it met a rate that varies smoothly, and so gave only a ceiling.
    pub is_smooth: Cell<bool>,
    /// The host whose condition is being tracked, and whether it read that host's close neighbours on a grid.
    pub host: AgentKey,
    pub read_surroundings: Cell<bool>,
    pub reading: Reading,
}

/// What is wanted of a rate.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Reading {
    /// The most that it will be before its next review.
    Ceiling,
    /// The same, and the caller will see whether that is a rate at all.
    UncheckedCeiling,
    ValueAt(f64),
}

impl Notes {
    #[inline(always)]
    pub fn new(reading: Reading) -> Self {
        Self {
            reading,
            host: AgentKey::default(),
            read_surroundings: Cell::new(false),
            counts: Cell::new(0),
            is_smooth: Cell::new(false),
            read: Cell::new(false),
            until: Cell::new(f64::INFINITY),
            faulty: Cell::new(false),
        }
    }

    /// Whether the evaluation read nothing but watched fields and its own host, and met no error.
    #[inline(always)]
    pub fn are_blank(&self) -> bool {
        !(self.read.get() | self.faulty.get() | self.is_smooth.get())
            && self.counts.get() == 0
            && self.until.get() == f64::INFINITY
    }
}

/// What a condition reads must not change behind a shared reference.
#[diagnostic::on_unimplemented(
    message = "a condition cannot follow `{Self}`, which can change behind a shared reference",
    label = "this has a `Cell`, `RefCell` or `Rc` in it",
    note = "use plain fields, and an `Id` to refer to another agent"
)]
pub trait Trackable {}

#[diagnostic::do_not_recommend]
impl<T: Sync> Trackable for T {}

#[doc(hidden)]
pub const fn check_trackable<H: Host<Exposed: Trackable>>() {}

impl<'w, H: Host> View<'w, H> {
    #[inline(always)]
    pub(crate) fn new(world: &'w World<H::Model>, slot: u32, notes: &'w Notes) -> Self {
        Self { world, slot, notes }
    }

    /// The model's `#[watch]` fields, each as a method: `sheep.model().raining()`.
    #[inline]
    #[must_use]
    pub fn model(&self) -> &'w <H::Model as Model>::Watched {
        &self.world.watched
    }

    #[inline(always)]
    pub(crate) fn of_model(&self) -> View<'w, H::Model> {
        View::new(self.world, 0, self.notes)
    }

    #[inline]
    pub(crate) fn activity(&self) -> &'w Activity<H> {
        self.world.population().activity(self.slot)
    }

    /// Another agent, unless it has been removed.
    #[inline]
    #[must_use]
    pub fn get<A: Agent<Model = H::Model> + Trackable>(&self, id: Id<A>) -> Option<View<'w, A>> {
        let population = self.world.population::<A>();
        // A removed agent never comes back, so there is nothing to subscribe to.
        population.contains(id).then(|| {
            population.is_read.set(true);
            self.note(Source::agent(A::KIND, id.slot));
            View::new(self.world, id.slot, self.notes)
        })
    }

    /// Every agent of type `A`. A change to any of them has the condition looked at again, so
    /// prefer [`count_where`](Self::count_where) where it will do.
    pub fn agents<A: Agent<Model = H::Model> + Trackable>(
        &self,
    ) -> impl Iterator<Item = View<'w, A>> + use<'w, A, H> {
        let (world, notes, population) = (self.world, self.notes, self.world.population::<A>());
        population.is_read.set(true);
        self.note(Source::any_agent(A::KIND));
        population
            .occupied()
            .map(move |slot| View::new(world, slot, notes))
    }

    /// How many agents of type `A` there are.
    #[inline]
    #[must_use]
    pub fn count<A: Agent<Model = H::Model>>(&self) -> usize {
        if H::KIND == 0 {
            self.notes
                .counts
                .update(|bits| bits | Subscriptions::POPULATION);
        } else {
            self.note(Source::count(A::KIND));
        }
        self.world.population::<A>().count
    }

    /// How many agents of type `A` have this value in their `#[count]` field of its type.
    #[inline]
    #[must_use]
    #[expect(
        clippy::needless_pass_by_value,
        reason = "states are small, and read best so"
    )]
    pub fn count_where<A: Agent<Model = H::Model>>(&self, value: impl Counted<A>) -> usize {
        self.follow_count(&value)
    }

    #[inline]
    fn follow_count<A: Agent<Model = H::Model>, V: Counted<A>>(&self, value: &V) -> usize {
        let population = self.world.population::<A>();
        // The model's few conditions are found by a mask, which is quicker than a subscription.
        if H::KIND == 0 {
            let bit = Subscriptions::count_bit((A::KIND, V::FIELD), population.tag_of(value));
            self.notes.counts.update(|bits| bits | bit);
        } else {
            self.note(Source::census(A::KIND, V::FIELD, value));
        }
        population.count_where(value)
    }

    /// Whether a level is above a limit. It becomes so at the instant when it rises through it.
    ///
    /// A level that rests on the limit is neither above nor below it, and one that touches the
    /// limit and turns back never crosses.
    #[must_use]
    pub fn is_above(&self, level: Level, limit: f64) -> bool {
        self.side(&level, limit) == Ordering::Greater
    }

    /// Whether a level is below a limit. See [`is_above`](Self::is_above).
    #[must_use]
    pub fn is_below(&self, level: Level, limit: f64) -> bool {
        self.side(&level, limit) == Ordering::Less
    }

    /// Whether the clock has reached a time. It becomes so at that very instant, and follows a
    /// deadline that moves: `when: |p| p.is_past(p.quarantined_until)`.
    #[must_use]
    pub fn is_past(&self, time: f64) -> bool {
        let is_past = self.world.now() >= time;
        let until = if is_past { f64::INFINITY } else { time };
        let checked = ErrorKind::check("time", time, !time.is_nan(), "a number");
        self.follow(checked.map(|_| (is_past, until)))
            .unwrap_or(false)
    }

    fn side(&self, level: &Level, limit: f64) -> Ordering {
        let side = level
            .side(limit, self.world.now())
            .ok_or(ErrorKind::BadValue {
                what: "level or its limit",
                value: f64::NAN,
                expected: "a number",
            });
        self.follow(side).unwrap_or(Ordering::Equal)
    }

    /// The reading of a rate that the notes ask for. A bad one is an error, and counts as zero.
    #[doc(hidden)]
    #[inline(always)]
    #[expect(
        clippy::needless_pass_by_value,
        reason = "it is the value of the model's formula"
    )]
    pub fn __rate<R: Rate>(&self, rate: R) -> f64 {
        /// A difference that should be zero may be below it by this share of its ceiling.
        const ROUNDING: f64 = 1e-12;

        let now = self.world.now();
        let ceiling = || {
            rate.envelope(now)
                .map(|envelope| (envelope.high, envelope.until))
        };
        let reading = match self.notes.reading {
            Reading::ValueAt(time) if R::IS_SMOOTH => rate.value_at(time).and_then(|value| {
                let is_rounded = value < 0.0 && value >= -ROUNDING * ceiling()?.0;
                Ok((if is_rounded { 0.0 } else { value }, f64::INFINITY))
            }),
            _ => ceiling(),
        };
        if R::IS_SMOOTH {
            self.notes.is_smooth.set(true);
        }
        let checked =
            reading
                .map_err(ErrorKind::from)
                .and_then(|(rate, until)| match self.notes.reading {
                    Reading::UncheckedCeiling => Ok((rate, until)),
                    _ => Ok((ErrorKind::check_amount("rate", rate)?, until)),
                });
        self.follow(checked).unwrap_or(0.0)
    }

    /// Unwraps a value that depends on the time, and notes how long it holds. An error is left for the
    /// caller of the condition to report.
    #[inline(always)]
    pub(super) fn follow<T>(&self, step: Result<(T, f64), ErrorKind>) -> Option<T> {
        match step {
            Ok((value, until)) => {
                if until < self.notes.until.get() {
                    self.notes.until.set(until);
                }
                Some(value)
            }
            Err(fault) => {
                self.notes.faulty.set(true);
                self.world.fault.set(Some(fault));
                None
            }
        }
    }

    /// Notes a read of this agent's close neighbours on a grid. False unless it is the condition's own host.
    #[inline(always)]
    pub(crate) fn note_surroundings(&self) -> bool {
        let AgentKey { kind, slot } = self.notes.host;
        let is_host = kind == H::KIND && slot == self.slot;
        if is_host {
            self.notes.read_surroundings.set(true);
        }
        is_host
    }

    #[inline]
    pub(crate) fn note(&self, source: Source) {
        let mut reads = self.world.reads.borrow_mut();
        if !self.notes.read.replace(true) {
            reads.clear();
        }
        if reads.last() != Some(&source) {
            reads.push(source);
        }
    }
}

impl<'w, A: Agent> View<'w, A> {
    /// The agent's id.
    #[must_use]
    pub fn id(&self) -> Id<A> {
        self.world.population().id(self.slot)
    }

    /// Whether it has an action, active or waiting.
    #[must_use]
    pub fn is_busy(&self) -> bool {
        self.current_action().is_some()
    }

    /// Whether a `T` is under way. It is not while it waits: see [`is_waiting_to`](Self::is_waiting_to).
    #[must_use]
    pub fn is_doing<T: StepOf<A>>(&self) -> bool {
        self.activity().has::<T>(ActionState::Active)
    }

    /// Whether the agent waits for what a `T` needs.
    #[must_use]
    pub fn is_waiting_to<T: StepOf<A>>(&self) -> bool {
        self.activity().has::<T>(ActionState::Waiting)
    }

    /// The action that it is doing or waiting to do.
    #[must_use]
    pub fn current_action(&self) -> Option<Doing<'w, A>> {
        let activity = self.activity();
        activity.current(activity.record.since).map(Doing)
    }
}

impl<H: Host> Deref for View<'_, H> {
    type Target = H::Seen;

    #[inline(always)]
    fn deref(&self) -> &H::Seen {
        H::seen(
            || self.world.population().slot(self.slot).data(),
            self.model(),
        )
    }
}

impl<H: Host> Clone for View<'_, H> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<H: Host> Copy for View<'_, H> {}

/// An agent's current action as a condition sees it: without its progress.
pub struct Doing<'w, A: Host>(ActionRef<'w, A>);

impl<'w, A: Host> Doing<'w, A> {
    /// Whether the action is a `T`.
    #[must_use]
    pub fn is<T: StepOf<A>>(&self) -> bool {
        self.0.is::<T>()
    }

    /// The action's own struct, if it is a `T`.
    #[must_use]
    pub fn data<T: StepOf<A>>(&self) -> Option<&'w T> {
        self.0.data()
    }

    /// Its `name` option, or else the name of its type.
    #[must_use]
    pub fn name(&self) -> &'static str {
        self.0.name()
    }

    /// Waiting or active.
    #[must_use]
    pub fn state(&self) -> ActionState {
        self.0.state()
    }

    /// The priority that it was given when it was first started.
    #[must_use]
    pub fn priority(&self) -> f64 {
        self.0.priority()
    }
}
