//! What passes between the runtime and the code of a pathway.

use super::{Incoming, Record};
use crate::checkpoint::format::{serialize_as_stored, stored_struct};
use crate::declare::{Host, Trigger};

/// How an action ended, with its record at that moment.
#[derive(Clone, Copy, Default)]
#[doc(hidden)]
pub struct Conclusion {
    pub trigger: Trigger,
    pub(crate) record: Record,
}

/// Where the code of a pathway `S` has got to.
#[doc(hidden)]
pub enum Flow<S, R, A: Host> {
    /// To this step, which is now to start.
    Next(S),
    /// To its end, with this value.
    Done(R),
    /// Out, by a successor. A step that was interrupted comes with it, so that it can be resumed.
    Left(Option<S>, Exit<A>),
}

/// A successor that takes the agent out of its pathway.
#[doc(hidden)]
pub enum Exit<A: Host> {
    Idle,
    Resume,
    Start(Incoming<A>),
}

#[doc(hidden)]
impl<S, R, A: Host> Flow<S, R, A> {
    #[inline(always)]
    pub fn forget_value(self) -> Flow<S, (), A> {
        match self {
            Self::Next(step) => Flow::Next(step),
            Self::Done(_) => Flow::Done(()),
            Self::Left(step, exit) => Flow::Left(step, exit),
        }
    }
}

#[doc(hidden)]
impl<S, A: Host> Flow<S, (), A> {
    #[inline(always)]
    pub fn map<T>(self, wrap: impl FnOnce(S) -> T) -> Flow<T, (), A> {
        match self {
            Self::Next(step) => Flow::Next(wrap(step)),
            Self::Done(()) => Flow::Done(()),
            Self::Left(step, exit) => Flow::Left(step.map(wrap), exit),
        }
    }
}

/// What came of one step of a [pathway](macro@crate::pathway). It is the value of `step!`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StepOutcome {
    /// The time in which the step was not under way, from when the pathway reached it: its wait, and
    /// any time that it spent interrupted.
    pub waited: f64,
    /// The share of the step that was done, from 0 to 1.
    pub progress: f64,
    ending: Trigger,
}

impl StepOutcome {
    #[doc(hidden)]
    #[inline]
    #[must_use]
    pub fn new(Conclusion { trigger, record }: Conclusion, reached: f64, now: f64) -> Self {
        let worked = record.elapsed();
        // For a step that ran in one go, the start is exact where the subtraction would be rounded.
        let is_unbroken =
            worked > 0.0 && (record.since + worked - now).abs() <= 4.0 * f64::EPSILON * now.abs();
        let until = if is_unbroken {
            record.since
        } else {
            now - worked
        };
        Self {
            waited: (until - reached).max(0.0),
            progress: record.progress(),
            ending: trigger,
        }
    }

    /// Whether it ran to its end.
    #[must_use]
    pub fn completed(&self) -> bool {
        self.ending == Trigger::Completed
    }

    /// Whether its patience ran out.
    #[must_use]
    pub fn reneged(&self) -> bool {
        self.ending == Trigger::Reneged
    }

    /// Whether it found its queue full.
    #[must_use]
    pub fn balked(&self) -> bool {
        self.ending == Trigger::Balked
    }

    /// Whether it was cancelled, or lost its units or its partner.
    #[must_use]
    pub fn interrupted(&self) -> bool {
        self.ending == Trigger::Interrupted
    }
}

stored_struct! { StepOutcome as StoredStepOutcome { waited, progress, ending } }
serialize_as_stored! { StepOutcome }
