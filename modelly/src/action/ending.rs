//! Bringing an action to its end, and going on to its successor.

use std::mem;

use crate::random::{Check, choose};
use crate::trace::TraceKind;
use crate::world::{
    ActionSet, ActionState, Agent, Context, Deferred, Failure, Hook, Host, Live, Population,
    Presence, Purpose, Task, Turn, Wake,
};

impl<A: Agent> Live<'_, A> {
    /// Completes the current action now, however much of it is left. This is how an open-ended
    /// action ends well. False if the agent is idle or waiting.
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
}

impl<H: Host> Live<'_, H> {
    /// Picks among weighted successors.
    #[doc(hidden)]
    #[inline]
    #[track_caller]
    pub fn __route(&mut self, weights: &[f64]) -> Option<usize> {
        let chosen = choose(self.rng(), weights.iter().copied()).and_then(|chosen| {
            Check("choose")
                .positive("sum of weights", chosen.map_or(0.0, |_| 1.0))
                .map(|()| chosen)
        });
        self.or_blame(chosen)?
    }

    #[inline]
    #[track_caller]
    pub(super) fn end_early(&mut self, ending: Deferred) -> bool {
        if self.activity().tied && !matches!(ending, Deferred::Finish) {
            self.forget_call();
        }
        self.cut_short(ending)
    }

    #[inline]
    #[track_caller]
    pub(super) fn cut_short(&mut self, ending: Deferred) -> bool {
        let activity = self.activity_mut();
        match (&mut activity.task, ending) {
            (_, Deferred::Finish) if activity.record.state == ActionState::Waiting => return false,
            (Task::Starting(deferred), _) => _ = deferred.get_or_insert(ending),
            (Task::Joined, _) => self.break_up(ending),
            _ => {
                let Some(data) = self.take_task() else {
                    return false;
                };
                self.stop_watching_wait(&data);
                self.end(data, ending);
            }
        }
        true
    }

    /// Takes the data of a running or waiting action, and gives up its ticket.
    #[inline(always)]
    pub(super) fn take_task(&mut self) -> Option<H::Actions> {
        let activity = self.activity_mut();
        match mem::replace(&mut activity.task, Task::Ending) {
            Task::Running(data) | Task::Waiting(data) => {
                let ticket = activity.completion.take();
                self.world.forget(ticket);
                Some(data)
            }
            other => {
                activity.task = other;
                None
            }
        }
    }

    /// Ends an action other than by its completion event.
    #[track_caller]
    pub(super) fn end(&mut self, data: H::Actions, ending: Deferred) -> ActionState {
        let now = self.world.now();
        if let Some(to) = data.destination(self)
            && let share = self.activity().record.share_of_attempt(now)
            && share > 0.0
        {
            self.travel(to, share);
        }
        let record = &mut self.activity_mut().record;
        *record = record.at(now);
        match ending {
            Deferred::Cancel => self.interrupt(data, true),
            Deferred::MakeWay => self.interrupt(data, false),
            Deferred::Finish => {
                (record.duration, record.banked) = (record.elapsed(), 1.0);
                self.complete(data)
            }
        }
    }

    /// The action's time is up or, if it is waiting, its patience.
    #[inline(always)]
    pub(crate) fn fire_completion(&mut self) {
        let activity = self.activity_mut();
        activity.completion = None;
        if Self::NEEDS.claims && matches!(activity.task, Task::Waiting(_)) {
            return self.refuse(Failure::Reneged);
        }
        if let Task::Running(data) = mem::replace(&mut activity.task, Task::Ending) {
            activity.record.banked = 1.0;
            self.complete(data);
        }
    }

    #[inline(always)]
    #[track_caller]
    fn complete(&mut self, data: H::Actions) -> ActionState {
        let has_arrived = data.destination(self).is_none_or(|to| self.travel(to, 1.0));
        let fulfilled = has_arrived && data.can_complete(self);
        self.release_for(&data);
        if !fulfilled {
            return self.fail(data, Failure::CompletionRequirement);
        }
        self.conclude(
            data,
            ActionState::Completed,
            Hook::Complete,
            Turn::Completed,
        )
    }

    #[track_caller]
    pub(super) fn fail(&mut self, data: H::Actions, reason: Failure) -> ActionState {
        let hook = Hook::Fail(reason, self.activity().record.progress());
        let turn = match reason {
            Failure::Reneged => Turn::Reneged,
            Failure::Balked => Turn::Balked,
            _ => Turn::Failed,
        };
        let turn = if data.outline().has_successor(turn) {
            turn
        } else {
            Turn::Failed
        };
        self.conclude(data, ActionState::Failed, hook, turn)
    }

    /// Ends an action for good, and holds its data for `on_idle`.
    #[inline(always)]
    #[track_caller]
    fn conclude(
        &mut self,
        mut data: H::Actions,
        state: ActionState,
        hook: Hook,
        turn: Turn,
    ) -> ActionState {
        self.trace_action(match hook {
            Hook::Fail(Failure::Reneged, _) => TraceKind::Reneged,
            Hook::Fail(Failure::Balked, _) => TraceKind::Balked,
            Hook::Fail(..) => TraceKind::Failed,
            _ => TraceKind::Completed,
        });
        self.vacate(state, Task::Ending);
        self.call_hook(&mut data, hook);
        let resumes = self.follow_on(&data, turn);
        // Any action that began meanwhile has moved the task on.
        if let task @ Task::Ending = &mut self.activity_mut().task {
            *task = Task::Ended(data);
        }
        if resumes {
            self.resume_as_successor();
        }
        state
    }

    /// Goes on to the successor, unless a hook has decided otherwise. True if that is to resume,
    /// which has to wait until the data is put away.
    #[inline(always)]
    #[track_caller]
    pub(super) fn follow_on(&mut self, data: &H::Actions, turn: Turn) -> bool {
        let mut resumes = false;
        if data.outline().has_successor(turn)
            && self.state().presence == Presence::Here
            && !self.activity().is_busy()
        {
            self.run_hook(
                Purpose::Route(data.kind()),
                #[inline(always)]
                |agent| resumes = data.follow(agent, turn),
            );
        }
        resumes
    }

    /// What every ending does before its hook.
    #[inline(always)]
    pub(super) fn vacate(&mut self, state: ActionState, task: Task<H::Actions>) {
        let activity = self.activity_mut();
        activity.record.state = state;
        activity.task = task;
        let (wake, tied) = (activity.wake, activity.tied);
        if wake != Wake::Imminent {
            self.request_wake();
        }
        self.note_transition(tied);
        if Self::NEEDS.claims {
            self.close_claim();
        }
    }

    /// Drops a removed agent's actions and wake without a hook of its own, and gives back what it holds.
    #[inline]
    pub(crate) fn abandon_actions(&mut self) {
        let tied = self.activity().tied;
        if !Population::<H>::ACTS && !tied {
            return;
        }
        if let Some(data) = self.take_task() {
            self.stop_watching_wait(&data);
        }
        self.activity_mut().task = Task::None;
        self.drop_wake();
        self.take_kept();
        if Self::NEEDS.claims && self.claim().is_some() {
            let now = self.world.now();
            let record = &mut self.activity_mut().record;
            *record = record.at(now);
            record.state = ActionState::Interrupted;
            self.close_claim();
        }
        if tied {
            self.abandon_ties();
        }
    }
}
