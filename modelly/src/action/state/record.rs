//! What a model can learn of an action: its record, and its data where that is at hand.

use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;

use super::Standing;
use crate::checkpoint::format::{serialize_as_stored, stored_enum};
use crate::declare::{ActionSet, Host, Model, StepOf};
use crate::support::decimal;

/// Where an action is in its life.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ActionState {
    /// Not yet started.
    #[default]
    Pending,
    /// Waiting for what it needs, with the agent busy.
    Waiting,
    /// Under way.
    Active,
    /// Ran to its end.
    Completed,
    /// Stopped part way. It can be resumed.
    Interrupted,
    /// It could not start or complete, for one of the reasons in [`Failure`].
    Failed,
}

/// Why an action failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Failure {
    /// `requires` was false at the start, at a resumption or at the end of a wait.
    StartRequirement,
    /// `completes_if` was false at the end, or a traveller could not stand at its destination.
    CompletionRequirement,
    /// Its `patience` ran out while it waited.
    Reneged,
    /// A queue that it would have joined was at its limit.
    Balked,
    /// An agent that it was to be done `with` has been removed.
    PartnerGone,
}

/// The state and timing of one action, without its data. It is packed so that the structs that hold it
/// can put their own small fields where its padding would be.
#[derive(Clone, Copy, Default)]
#[repr(Rust, packed(4))]
pub struct Record {
    pub priority: f64,
    pub duration: f64,
    /// The progress of earlier attempts or, if the action is open-ended, the time that they took.
    pub banked: f64,
    /// When the present attempt began.
    pub since: f64,
    pub kind: u16,
    pub state: ActionState,
    flags: u8,
}

impl Record {
    const INTERRUPTIBLE: u8 = 1;
    const BEGUN: u8 = 2;
    const DRAWN: u8 = 4;
    const INTERRUPTER: u8 = 8;
    /// Marks a `kind` as an index among the actions of all agent types, rather than those of one.
    const SHARED: u16 = 1 << 15;

    #[inline]
    pub fn of_kind(kind: u16) -> Self {
        Self {
            kind,
            ..Self::default()
        }
    }

    #[inline]
    pub fn is_interruptible(&self) -> bool {
        self.flags & Self::INTERRUPTIBLE != 0
    }

    #[inline]
    pub fn set_interruptible(&mut self, interruptible: bool) {
        self.flags |= if interruptible {
            Self::INTERRUPTIBLE
        } else {
            0
        };
    }

    /// Whether its duration came from a distribution.
    pub fn was_drawn(&self) -> bool {
        self.flags & Self::DRAWN != 0
    }

    #[inline]
    pub fn set_drawn(&mut self, drawn: bool) {
        self.flags |= u8::from(drawn) * Self::DRAWN;
    }

    /// Whether it took the place of another action, by `interrupt_for`.
    #[inline]
    pub fn is_interrupter(&self) -> bool {
        self.flags & Self::INTERRUPTER != 0
    }

    #[inline]
    pub fn set_interrupter(&mut self, interrupter: bool) {
        self.flags |= u8::from(interrupter) * Self::INTERRUPTER;
    }

    /// Whether it has ever been active, and so has a duration.
    #[inline]
    pub fn has_begun(&self) -> bool {
        self.flags & Self::BEGUN != 0
    }

    #[inline]
    #[must_use]
    pub fn started(self, now: f64) -> Self {
        Self {
            state: ActionState::Active,
            since: now,
            flags: self.flags | Self::BEGUN,
            ..self
        }
    }

    /// This record with a model-wide `kind`, so that a participant of any agent type can hold it.
    #[must_use]
    pub fn shared<H: Host>(self) -> Self {
        let kind = self
            .kind
            .checked_sub(Self::SHARED)
            .unwrap_or_else(|| first_action::<H::Model>(H::KIND) + self.kind);
        Self {
            kind: Self::SHARED | kind,
            ..self
        }
    }

    /// The kind among an `H`'s own actions, if it is one of them.
    #[inline]
    pub fn kind_for<H: Host>(&self) -> Option<u16> {
        let own = match self.kind.checked_sub(Self::SHARED) {
            Some(shared) => shared.checked_sub(first_action::<H::Model>(H::KIND))?,
            None => return Some(self.kind),
        };
        (usize::from(own) < H::Actions::OUTLINES.len()).then_some(own)
    }

    /// Whether the wake guard applies after this action. It does if the action is the agent's own, and
    /// its time depends on no queue, distance or draw.
    pub fn is_guarded<H: Host>(&self) -> bool {
        let outline = H::Actions::OUTLINES.get(usize::from(self.kind));
        outline.is_some_and(|outline| !outline.claims && !outline.travels && !self.was_drawn())
    }

    pub fn name<H: Host>(&self) -> &'static str {
        let names = |kind| H::Model::with_host(kind, |host| host.pathways().outlines);
        let shared = usize::from(self.shared::<H>().kind - Self::SHARED);
        (0..H::Model::HOSTS)
            .flat_map(names)
            .nth(shared)
            .map_or("", |outline| outline.name)
    }

    #[inline]
    fn is_open_ended(&self) -> bool {
        self.duration == f64::INFINITY
    }

    /// The record with the progress of the present attempt, up to `now`, added to `banked`.
    #[inline]
    #[must_use]
    pub fn at(mut self, now: f64) -> Self {
        if self.state == ActionState::Active && now > self.since {
            let spent = now - self.since;
            self.banked = if self.is_open_ended() {
                self.banked + spent
            } else {
                (self.banked + spent / self.duration).min(1.0)
            };
            self.since = now;
        }
        self
    }

    #[inline]
    pub fn progress(&self) -> f64 {
        if self.is_open_ended() {
            0.0
        } else {
            self.banked
        }
    }

    #[inline]
    pub fn remaining(&self) -> f64 {
        self.duration * (1.0 - self.progress())
    }

    /// When the time of an active action is up.
    #[inline(always)]
    pub fn end(&self) -> f64 {
        decimal::time_after(self.since, self.remaining(), self.was_drawn())
    }

    /// The fraction of the remaining time that the present attempt has covered; zero if it is not
    /// active.
    pub fn share_of_attempt(&self, now: f64) -> f64 {
        if self.state == ActionState::Active && now > self.since {
            ((now - self.since) / self.remaining()).min(1.0)
        } else {
            0.0
        }
    }

    /// Changes the duration so that `time`, which must be finite, remains after the time already spent.
    pub fn set_remaining(&mut self, time: f64) {
        let elapsed = self.elapsed();
        self.duration = elapsed + time;
        self.banked = if elapsed > 0.0 {
            elapsed / self.duration
        } else {
            0.0
        };
    }

    pub fn elapsed(&self) -> f64 {
        if self.is_open_ended() {
            self.banked
        } else {
            self.duration * self.banked
        }
    }
}

/// The model-wide index of the first action of the host type `kind`.
#[expect(clippy::cast_possible_truncation, reason = "it is checked")]
fn first_action<M: Model>(kind: u16) -> u16 {
    let actions = |kind| M::with_host(kind, |host| host.pathways().outlines.len());
    let first: usize = (0..kind).map(actions).sum();
    let fits = first + actions(kind) <= Record::SHARED.into();
    assert!(fits, "a model's agents list at most 2^15 actions in all");
    first as u16
}

/// What the runtime knows of one action of an agent of type `A`, at one moment.
pub struct ActionRecord<A> {
    pub(crate) record: Record,
    /// The name that it was given at run time.
    pub(crate) label: Option<&'static str>,
    agent: PhantomData<fn() -> A>,
}

impl<A: Host> ActionRecord<A> {
    #[inline]
    pub(crate) fn new(record: Record) -> Self {
        Self {
            record,
            label: None,
            agent: PhantomData,
        }
    }

    /// Whether the action is a `T`.
    #[must_use]
    pub fn is<T: StepOf<A>>(&self) -> bool {
        self.record.kind_for::<A>().is_some_and(T::has_kind)
    }

    /// Its `name` option, or else the name of its type.
    #[must_use]
    pub fn name(&self) -> &'static str {
        self.label.unwrap_or_else(|| self.record.name::<A>())
    }

    /// Where it is in its life.
    #[must_use]
    pub fn state(&self) -> ActionState {
        self.record.state
    }

    /// The priority that it was given when it was first started.
    #[must_use]
    pub fn priority(&self) -> f64 {
        self.record.priority
    }

    /// Whether `interrupt_for` may replace it.
    #[must_use]
    pub fn is_interruptible(&self) -> bool {
        self.record.is_interruptible()
    }

    /// The whole duration. It is drawn at the first start, and zero before.
    #[must_use]
    pub fn duration(&self) -> f64 {
        self.record.duration
    }

    /// The share that is done, from 0 to 1. An open-ended action stays at 0 until it is finished.
    #[must_use]
    pub fn progress(&self) -> f64 {
        self.record.progress()
    }

    /// The time that it still needs; infinite if it is open-ended.
    #[must_use]
    pub fn remaining_time(&self) -> f64 {
        self.record.remaining()
    }

    /// The time spent on it, over all attempts.
    #[must_use]
    pub fn elapsed_time(&self) -> f64 {
        self.record.elapsed()
    }
}

impl<A> Clone for ActionRecord<A> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<A> Copy for ActionRecord<A> {}

impl<A: Host> fmt::Debug for ActionRecord<A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct(self.name())
            .field("state", &self.state())
            .field("progress", &self.progress())
            .field("priority", &self.priority())
            .finish()
    }
}

/// An action that an agent holds. It derefs to its [`ActionRecord`].
pub struct ActionRef<'a, A: Host> {
    record: ActionRecord<A>,
    data: Option<&'a A::Actions>,
}

impl<'a, A: Host> ActionRef<'a, A> {
    #[inline]
    pub(crate) fn new(record: Record, data: Option<&'a A::Actions>) -> Self {
        let record = ActionRecord::new(record);
        Self { record, data }
    }

    #[inline]
    pub(crate) fn labelled(mut self, label: Option<&'static str>) -> Self {
        self.record.label = label;
        self
    }

    /// The action's own struct, if it is a `T`. Inside the action's own hook that is `self`, and
    /// this is none, as it is for a participant in another agent's action.
    #[must_use]
    pub fn data<T: StepOf<A>>(&self) -> Option<&'a T> {
        self.data.and_then(|data| data.innermost().downcast_ref())
    }
}

/// The action whose end woke an agent. It derefs to its [`ActionRecord`].
pub struct Ended<A: Host> {
    pub(crate) record: ActionRecord<A>,
    pub(crate) data: Option<A::Actions>,
}

impl<A: Host> Ended<A> {
    /// The action's own struct, if it is a `T` that completed or failed. That of an interrupted
    /// action stays with the agent: see [`Live::interrupted_action`](crate::Live::interrupted_action).
    #[must_use]
    pub fn data<T: StepOf<A>>(&self) -> Option<&T> {
        self.data
            .as_ref()
            .and_then(|data| data.innermost().downcast_ref())
    }
}

/// An interrupted action as a value, to store and later give to `start_action` or `interrupt_for`
/// of any agent of this type. It derefs to its [`ActionRecord`].
pub struct Interrupted<A: Host> {
    pub(crate) record: ActionRecord<A>,
    pub(crate) data: A::Actions,
    pub(crate) standing: Option<Box<Standing>>,
}

impl<A: Host> Interrupted<A> {
    /// The action's own struct, if it is a `T`.
    #[must_use]
    pub fn data<T: StepOf<A>>(&self) -> Option<&T> {
        self.data.innermost().downcast_ref()
    }
}

impl<A: Host<Actions: Clone>> Clone for Interrupted<A> {
    fn clone(&self) -> Self {
        Self {
            record: self.record,
            data: self.data.clone(),
            standing: self.standing.clone(),
        }
    }
}

macro_rules! deref_to_record {
    ($($holder:ty),*) => {$(
        impl<A: Host> Deref for $holder {
            type Target = ActionRecord<A>;

            fn deref(&self) -> &ActionRecord<A> {
                &self.record
            }
        }

        impl<A: Host> fmt::Debug for $holder {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.record.fmt(f)
            }
        }
    )*};
}

deref_to_record!(ActionRef<'_, A>, Ended<A>, Interrupted<A>);

stored_enum! {
    ActionState as StoredActionState { Pending, Waiting, Active, Completed, Interrupted, Failed }
}
serialize_as_stored! { ActionState }
stored_enum! {
    Failure as StoredFailure { StartRequirement, CompletionRequirement, Reneged, Balked, PartnerGone }
}
serialize_as_stored! { Failure }
