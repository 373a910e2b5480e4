//! What a model can ask of its conditional events, and do to them.

use super::state::{Instance, Status};
use crate::declare::{Agent, EventOf, EventSet, Host, Rule, Timing};
use crate::error::{ErrorKind, Result};
use crate::world::{Live, Reading};

/// An event declared with [`conditional_event!`](crate::conditional_event) for the host `H`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a conditional event of `{H}`",
    label = "not declared with `conditional_event! {{ {Self} for {H} {{ .. }} }}`"
)]
pub trait Conditional<H: Host>: EventOf<H> {}

/// A conditional event that draws the time of its occurrence in advance.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no next occurrence on `{H}`",
    label = "only a conditional event without a `rate` has one",
    note = "for an event with a `rate`, ask `can_execute` or `mean_delay`"
)]
pub trait Timed<H: Host>: Conditional<H> {}

impl<H: Host> Live<'_, H> {
    /// Whether the event is attached and its condition holds, with a positive rate if it has one.
    pub fn can_execute<E: Conditional<H>>(&mut self, _event: E) -> bool {
        self.catch_up();
        !matches!(self.status(E::KIND), Status::Detached | Status::Spent)
            && Rule::<H>::of(E::KIND).is_some_and(|rule| match rule.timing {
                Timing::After { .. } => self.peek(E::KIND, |host| rule.holds(host)),
                Timing::Rate { .. } => {
                    self.current_rate(E::KIND, rule, Reading::ValueAt(self.world.now())) > 0.0
                }
            })
    }

    /// When the event will fire; infinite if it is not armed. In a hook, this does not yet reflect
    /// changes made in the current event.
    pub fn next_occurrence<E: Timed<H>>(&mut self, _event: E) -> f64 {
        self.catch_up();
        match self.instance(E::KIND) {
            Instance::Queued { time, .. } => time,
            Instance::Unqueued(_) => f64::INFINITY,
        }
    }

    /// The expected delay in the current state, which is not the time that remains. None if the
    /// distribution does not know its mean. For a `rate`, it is the inverse of the rate, and infinite
    /// while the condition is false.
    pub fn mean_delay<E: Conditional<H>>(&mut self, _event: E) -> Option<f64> {
        let rule = Rule::<H>::of(E::KIND)?;
        match rule.timing {
            Timing::After { mean, .. } => mean(self),
            Timing::Rate { .. } => Some(
                self.current_rate(E::KIND, rule, Reading::ValueAt(self.world.now()))
                    .recip(),
            ),
        }
    }

    /// The [`mean_delay`](Self::mean_delay), for a caller that will divide by it.
    ///
    /// # Errors
    /// Unless it is known, finite and positive.
    #[track_caller]
    pub fn checked_mean_delay<E: Conditional<H>>(&mut self, event: E) -> Result<f64> {
        let checked = self
            .mean_delay(event)
            .ok_or(ErrorKind::UnknownMean)
            .and_then(|mean| {
                let usable = mean > 0.0 && mean.is_finite();
                ErrorKind::check("mean delay", mean, usable, "positive and finite")
            });
        match checked {
            Ok(mean) => Ok(mean),
            Err(cause) => Err(self
                .error(cause)
                .about(H::Events::NAMES[usize::from(E::KIND)])),
        }
    }

    /// Whether the host has the event: it has not been detached, or fired for the last time.
    #[must_use]
    pub fn is_attached<E: Conditional<H>>(&self, _event: E) -> bool {
        self.status(E::KIND) != Status::Detached
    }

    /// Gives the host the event again, if it lacks it or if the event has a rate and has fired. A
    /// condition that holds counts as just risen.
    #[track_caller]
    pub fn attach<E: Conditional<H>>(&mut self, _event: E) {
        let exists = self.check_exists();
        let is_over = match self.status(E::KIND) {
            Status::Detached | Status::Firing => true,
            Status::Spent => Rule::<H>::is_rate(E::KIND),
            Status::Disarmed | Status::Armed(_) => false,
        };
        if self.or_blame(exists).is_some() && is_over {
            self.set_status(E::KIND, Status::Disarmed);
            self.request_review_of(E::KIND);
        }
    }

    /// Takes the event from the host, with any occurrence that it had drawn.
    pub fn detach<E: Conditional<H>>(&mut self, _event: E) {
        self.detach_event(E::KIND);
    }

    pub(super) fn current_rate(&mut self, event: u8, rule: &Rule<H>, reading: Reading) -> f64 {
        let Timing::Rate { own, shared, .. } = rule.timing else {
            return 0.0;
        };
        let own = self.peek_for(reading, event, |host| {
            if rule.holds(host) { own(host) } else { 0.0 }
        });
        // Adding zero turns -0 into +0, whose inverse is +∞.
        shared
            .filter(|_| own > 0.0)
            .map_or(own, |shared| own * self.peek_for(reading, event, shared))
            + 0.0
    }

    /// Outside any hook, runs the pending reviews, so that a query sees the changes made before it.
    fn catch_up(&mut self) {
        if self.world.depth == 0 {
            self.world.review_conditions();
        }
    }
}

impl<A: Agent> Live<'_, A> {
    /// Spawns a copy of this agent. It is idle, and has the conditional events that this one still
    /// has, each to be armed with a draw of its own. A removed agent has none to pass on, so copying one
    /// ends the run with an error.
    #[track_caller]
    pub fn spawn_clone(&mut self) -> Live<'_, A>
    where
        A: Clone,
    {
        let exists = self.check_exists();
        self.or_blame(exists);
        let data = A::clone(self);
        let original = Some(self.agent_key());
        let mut clone = Live::insert(self.world, data, original);
        A::Events::each_kind(|event| {
            if Rule::<A>::of(event).is_some()
                && clone.population().instances.get(event, self.slot).status() == Status::Detached
            {
                clone.set_status(event, Status::Detached);
            }
        });
        clone.introduce(self.stream)
    }
}
