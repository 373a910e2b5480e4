//! What a model can learn of an action: its record, and its data where that is at hand.

use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;

use super::{ActionOf, ActionSet, Host};

/// Where an action is in its life.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ActionState {
    /// Not yet started.
    #[default]
    Pending,
    /// Under way.
    Active,
    /// Ran to its end.
    Completed,
    /// Stopped part way. It can be resumed.
    Interrupted,
    /// A requirement did not hold.
    Failed,
}

/// Why an action failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Failure {
    /// `requires` was false at the start or at a resumption.
    StartRequirement,
    /// `completes_if` was false at the end.
    CompletionRequirement,
}

/// Packed, so that its holders can put their own small fields where its padding would be.
#[derive(Clone, Copy, Default)]
#[repr(Rust, packed(4))]
pub(crate) struct Record {
    pub priority: f64,
    pub duration: f64,
    /// The progress of earlier attempts or, if the action is open-ended, the time that they took.
    pub banked: f64,
    /// When the present attempt began.
    pub since: f64,
    pub kind: u16,
    pub state: ActionState,
    pub interruptible: bool,
}

impl Record {
    #[inline]
    fn is_open_ended(&self) -> bool {
        self.duration == f64::INFINITY
    }

    /// The record with the present attempt, if there is one, counted in.
    #[inline]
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

    pub fn elapsed(&self) -> f64 {
        if self.is_open_ended() {
            self.banked
        } else {
            self.duration * self.banked
        }
    }
}

/// What the runtime knows of one action of an agent of type `A`, at one moment.
pub struct ActionRecord<A> {
    pub(crate) record: Record,
    agent: PhantomData<fn() -> A>,
}

impl<A: Host> ActionRecord<A> {
    #[inline]
    pub(crate) fn new(record: Record) -> Self {
        Self {
            record,
            agent: PhantomData,
        }
    }

    /// Whether the action is a `T`.
    #[must_use]
    pub fn is<T: ActionOf<A>>(&self) -> bool {
        self.record.kind == T::KIND
    }

    /// Its `name` option, or else the name of its type.
    #[must_use]
    pub fn name(&self) -> &'static str {
        A::Actions::NAMES[usize::from(self.record.kind)]
    }

    #[must_use]
    pub fn state(&self) -> ActionState {
        self.record.state
    }

    #[must_use]
    pub fn priority(&self) -> f64 {
        self.record.priority
    }

    #[must_use]
    pub fn is_interruptible(&self) -> bool {
        self.record.interruptible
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

    /// The action's own struct, if it is a `T`. Inside the action's own hook that is `self`, and
    /// this is none.
    #[must_use]
    pub fn data<T: ActionOf<A>>(&self) -> Option<&'a T> {
        self.data.and_then(T::within)
    }
}

/// The action whose end woke an agent. It derefs to its [`ActionRecord`].
pub struct Ended<A: Host> {
    pub(crate) record: ActionRecord<A>,
    pub(crate) data: Option<A::Actions>,
}

impl<A: Host> Ended<A> {
    /// The action's own struct, if it is a `T` that completed or failed. That of an interrupted
    /// action stays with the agent: see [`Live::interrupted_action`](super::Live::interrupted_action).
    #[must_use]
    pub fn data<T: ActionOf<A>>(&self) -> Option<&T> {
        self.data.as_ref().and_then(T::within)
    }
}

/// An interrupted action as a value, to store and later give to `start_action` or `interrupt_for`.
/// It derefs to its [`ActionRecord`].
pub struct Interrupted<A: Host> {
    pub(crate) record: ActionRecord<A>,
    pub(crate) data: A::Actions,
}

impl<A: Host> Interrupted<A> {
    /// The action's own struct, if it is a `T`.
    #[must_use]
    pub fn data<T: ActionOf<A>>(&self) -> Option<&T> {
        T::within(&self.data)
    }
}

impl<A: Host<Actions: Clone>> Clone for Interrupted<A> {
    fn clone(&self) -> Self {
        Self {
            record: self.record,
            data: self.data.clone(),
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
