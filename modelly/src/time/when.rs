//! The timetables of events that happen once.

use super::Priority;
use crate::random::Delay;

/// When an event happens once. See [`at`] and [`after`].
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct When<D = f64> {
    pub(crate) moment: Moment<D>,
    pub(crate) priority: Priority,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Moment<D> {
    At(f64),
    After(D),
}

/// Once, at this time, which may be now but not earlier.
#[inline]
pub fn at(time: f64) -> When {
    When {
        moment: Moment::At(time),
        priority: Priority::Default,
    }
}

/// Once, after a fixed or drawn delay.
#[inline]
pub fn after<D: Delay>(delay: D) -> When<D> {
    When {
        moment: Moment::After(delay),
        priority: Priority::Default,
    }
}

impl<D> When<D> {
    /// Places the event among others at its time.
    #[inline]
    pub fn priority(self, priority: Priority) -> Self {
        Self { priority, ..self }
    }
}
