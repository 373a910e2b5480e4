//! Starting an action, and bringing it to its end.

use std::mem;
use std::panic::Location;

use crate::error::{Error, ErrorKind, Result};
use crate::time::Priority;
use crate::world::{
    ActionOf, ActionRef, ActionSet, ActionState, Agent, Deferred, Due, Failure, Hook, Host,
    Interrupted, Live, Purpose, Record, Task,
};

/// What an `A` can start: one of its actions, or an [`Interrupted`] one.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not one of the actions of `{A}`",
    label = "`{A}` does not list this action",
    note = "add it to the list above `{A}`: `#[agent(actions({Self}))]`"
)]
pub trait Startable<A: Host> {
    #[doc(hidden)]
    fn into_incoming(self) -> Incoming<A>;
}

#[diagnostic::do_not_recommend]
impl<A: Host> Startable<A> for Interrupted<A> {
    #[inline]
    fn into_incoming(self) -> Incoming<A> {
        Incoming {
            record: self.record.record,
            data: self.data,
            ranked: true,
        }
    }
}

/// An action on its way to an agent.
pub struct Incoming<H: Host> {
    pub(super) record: Record,
    pub(super) data: H::Actions,
    /// Whether the priority has been evaluated, which happens once.
    ranked: bool,
}

impl<H: Host> Incoming<H> {
    #[inline]
    pub fn new(action: impl ActionOf<H>) -> Self {
        let data = action.wrap();
        let record = Record {
            kind: data.kind(),
            ..Record::default()
        };
        Self {
            record,
            data,
            ranked: false,
        }
    }

    #[inline]
    pub(super) fn is_resumption(&self) -> bool {
        self.record.state == ActionState::Interrupted
    }
}

/// What came of starting an action.
pub(super) struct Start {
    /// Whether its requirement held.
    pub began: bool,
    state: ActionState,
}

impl<A: Agent> Live<'_, A> {
    /// Starts an action, or resumes an [`Interrupted`] one, and returns its state afterwards: it
    /// has failed if its requirement does not hold, and completed if it takes no time.
    ///
    /// On a busy or removed agent, or with a bad duration, nothing changes and the run ends with an
    /// error.
    #[inline]
    #[track_caller]
    pub fn start_action(&mut self, action: impl Startable<A>) -> ActionState {
        let started = self.try_start_action(action);
        self.or_report(started).unwrap_or_default()
    }

    /// As [`start_action`](Self::start_action), but the error is the caller's to handle.
    ///
    /// # Errors
    /// If the agent is busy or removed, or the duration or priority is bad.
    #[inline]
    #[track_caller]
    pub fn try_start_action(&mut self, action: impl Startable<A>) -> Result<ActionState> {
        Ok(self.start(action.into_incoming())?.state)
    }

    /// Completes the current action now, however much of it is left. This is how an open-ended
    /// action ends well. False if the agent is idle.
    #[track_caller]
    pub fn finish_action(&mut self) -> bool {
        self.end_early(Deferred::Finish)
    }

    /// Interrupts the current action, even if it is not `interruptible`. False if the agent is idle.
    #[inline]
    #[track_caller]
    pub fn cancel_action(&mut self) -> bool {
        self.end_early(Deferred::Cancel)
    }

    #[inline]
    #[must_use]
    pub fn is_busy(&self) -> bool {
        self.activity().is_busy()
    }

    /// Whether the current action is a `T`.
    #[inline]
    #[must_use]
    pub fn is_doing<T: ActionOf<A>>(&self) -> bool {
        self.is_busy() && self.activity().record.kind == T::KIND
    }

    /// The action under way, with its progress up to now.
    #[inline]
    #[must_use]
    pub fn current_action(&self) -> Option<ActionRef<'_, A>> {
        self.activity().current(self.world.now())
    }
}

impl<H: Host> Live<'_, H> {
    #[inline(always)]
    #[track_caller]
    pub(super) fn start(&mut self, mut incoming: Incoming<H>) -> Result<Start> {
        let began = match self.prepare(&mut incoming) {
            Ok(can_start) => can_start,
            Err(cause) => return Err(self.reject(incoming, cause, Location::caller())),
        };
        let state = if began {
            self.begin(incoming)
        } else {
            self.activity_mut().record = incoming.record;
            self.fail(incoming.data, Failure::StartRequirement)
        };
        Ok(Start { began, state })
    }

    /// Everything that can go wrong with a start, before anything changes. False if the action's
    /// requirement does not hold.
    #[inline(always)]
    fn prepare(&mut self, incoming: &mut Incoming<H>) -> Result<bool, ErrorKind> {
        self.check_exists()?;
        if self.activity().is_busy() {
            let current = self.activity().recorded_name().unwrap_or_default();
            return Err(ErrorKind::Busy { current });
        }
        if !incoming.data.can_start(self) {
            return Ok(false);
        }
        self.rank(incoming)?;
        if !incoming.is_resumption() {
            let stream = self
                .population()
                .stream(Purpose::Duration(incoming.record.kind));
            incoming.record.duration = self.draw_time("duration", stream, |agent, rng| {
                incoming.data.duration(agent, rng)
            })?;
        }
        Ok(true)
    }

    #[inline(always)]
    pub(super) fn rank(&self, incoming: &mut Incoming<H>) -> Result<(), ErrorKind> {
        if !mem::replace(&mut incoming.ranked, true) {
            let priority = incoming.data.priority(self);
            incoming.record.priority =
                ErrorKind::check("priority", priority, !priority.is_nan(), "a number")?;
            incoming.record.interruptible = incoming.data.interruptible(self);
        }
        Ok(())
    }

    #[cold]
    pub(super) fn reject(
        &mut self,
        incoming: Incoming<H>,
        cause: ErrorKind,
        location: &'static Location<'static>,
    ) -> Error {
        let name = H::Actions::NAMES[usize::from(incoming.record.kind)];
        self.turn_away(incoming);
        self.error_at(cause, location).about(name)
    }

    #[inline(always)]
    #[track_caller]
    fn begin(&mut self, incoming: Incoming<H>) -> ActionState {
        let hook = if incoming.is_resumption() {
            Hook::Resume
        } else {
            Hook::Start
        };
        let Incoming {
            record, mut data, ..
        } = incoming;
        let now = self.world.now();
        let activity = self.activity_mut();
        activity.record = Record {
            state: ActionState::Active,
            since: now,
            ..record
        };
        activity.task = Task::Starting(None);
        self.touch();
        self.call_hook(&mut data, hook);

        let remaining = record.remaining();
        match self.activity().task {
            Task::Starting(None) if remaining > 0.0 => {
                let target = self.target(Due::Completion);
                let completion = self.world.queue(now + remaining, Priority::Default, target);
                let activity = self.activity_mut();
                activity.completion = completion;
                activity.task = Task::Running(data);
                ActionState::Active
            }
            Task::Starting(ending) => self.end(data, ending.unwrap_or(Deferred::Finish)),
            // The hook removed the agent.
            _ => ActionState::Interrupted,
        }
    }

    #[inline]
    #[track_caller]
    pub(super) fn end_early(&mut self, ending: Deferred) -> bool {
        if let Task::Starting(deferred) = &mut self.activity_mut().task {
            deferred.get_or_insert(ending);
            return true;
        }
        let Some(data) = self.take_running() else {
            return false;
        };
        let completion = self.activity_mut().completion.take();
        self.world.forget(completion);
        self.end(data, ending);
        true
    }

    /// Ends an action other than by its completion event.
    #[track_caller]
    fn end(&mut self, data: H::Actions, ending: Deferred) -> ActionState {
        let now = self.world.now();
        let record = &mut self.activity_mut().record;
        *record = record.at(now);
        match ending {
            Deferred::Cancel => self.interrupt(data),
            Deferred::Finish => {
                record.duration = record.elapsed();
                self.complete(data)
            }
        }
    }

    #[inline(always)]
    fn take_running(&mut self) -> Option<H::Actions> {
        let task = &mut self.activity_mut().task;
        match mem::replace(task, Task::Ending) {
            Task::Running(data) => Some(data),
            other => {
                *task = other;
                None
            }
        }
    }

    #[inline(always)]
    pub(crate) fn fire_completion(&mut self) {
        self.activity_mut().completion = None;
        let data = self
            .take_running()
            .expect("only a running action holds a ticket");
        self.complete(data);
    }

    #[inline(always)]
    #[track_caller]
    fn complete(&mut self, data: H::Actions) -> ActionState {
        self.activity_mut().record.banked = 1.0;
        if !data.can_complete(self) {
            return self.fail(data, Failure::CompletionRequirement);
        }
        self.conclude(data, ActionState::Completed, Hook::Complete)
    }

    #[track_caller]
    fn fail(&mut self, data: H::Actions, reason: Failure) -> ActionState {
        let progress = self.activity().record.progress();
        self.conclude(data, ActionState::Failed, Hook::Fail(reason, progress))
    }

    /// Ends an action for good, and holds its data for `on_idle`.
    #[inline(always)]
    #[track_caller]
    fn conclude(&mut self, mut data: H::Actions, state: ActionState, hook: Hook) -> ActionState {
        self.vacate(state, Task::Ending);
        self.call_hook(&mut data, hook);
        // Any action that the hook began has moved the task on.
        if let task @ Task::Ending = &mut self.activity_mut().task {
            *task = Task::Ended(data);
        }
        state
    }

    /// What every ending does before its hook.
    #[inline(always)]
    pub(super) fn vacate(&mut self, state: ActionState, task: Task<H::Actions>) {
        let activity = self.activity_mut();
        activity.record.state = state;
        activity.task = task;
        self.touch();
        self.request_wake();
    }

    #[inline(always)]
    #[track_caller]
    pub(super) fn call_hook(&mut self, data: &mut H::Actions, hook: Hook) {
        self.run_hook(Purpose::ActionHooks(data.kind()), |agent| {
            data.call(agent, hook);
        });
    }

    /// Drops a removed agent's actions and wake, without a hook.
    #[inline]
    pub(crate) fn abandon_actions(&mut self) {
        self.activity_mut().task = Task::None;
        let completion = self.activity_mut().completion.take();
        self.world.forget(completion);
        self.drop_wake();
        self.take_kept();
    }
}
