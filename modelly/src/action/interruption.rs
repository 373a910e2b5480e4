//! Pre-empting an action, keeping it, and taking it up again.

use std::mem;
use std::panic::Location;

use super::Startable;
use super::hooks::outranks;
use crate::error::{ErrorKind, Result};
use crate::trace::TraceKind;
use crate::world::{
    ActionRecord, ActionRef, ActionSet, ActionState, Agent, Deferred, Hook, Host, Incoming,
    Interrupted, Kept, Live, Purpose, Record, Task, Turn,
};

impl<A: Agent> Live<'_, A> {
    /// Starts an action in place of the current one, if there is one and `should_interrupt` agrees.
    ///
    /// True if the action started or is waiting, whatever became of it then. False if:
    /// - it was refused, or this is inside `on_wait`, `on_start` or `on_resume`; nothing has changed;
    /// - its requirement does not hold; the interruption stands;
    /// - `on_interrupt` started another action, which keeps its place, or removed the agent.
    #[inline]
    #[track_caller]
    pub fn interrupt_for(&mut self, action: impl Startable<A>) -> bool {
        let started = self.preempt(action.into_incoming());
        self.or_report(started).unwrap_or(false)
    }

    /// Resumes the latest interrupted action for the time that it has left. False if there is none,
    /// or its requirement no longer holds. On a busy agent it is an error, as `start_action` is.
    #[inline]
    #[track_caller]
    pub fn resume(&mut self) -> bool {
        self.resume_kept()
    }

    /// The latest interrupted action. The agent keeps it until it is resumed or taken, or another
    /// is interrupted.
    #[must_use]
    pub fn interrupted_action(&self) -> Option<ActionRef<'_, A>> {
        match self.population().kept.get(self.slot as usize)? {
            Kept::None => None,
            Kept::Lent(record) => Some(ActionRef::new(*record, None)),
            Kept::Some(action) => Some(ActionRef::new(action.record.record, Some(&action.data))),
        }
    }

    /// Takes the latest interrupted action out, for a model that keeps several. If an attempt to
    /// resume it is refused, it becomes the agent's latest again.
    #[inline]
    #[track_caller]
    pub fn take_interrupted(&mut self) -> Option<Interrupted<A>> {
        self.take_resumable()
    }
}

impl<H: Host> Live<'_, H> {
    #[inline]
    #[track_caller]
    fn resume_kept(&mut self) -> bool {
        let Some(action) = self.take_resumable() else {
            return false;
        };
        let started = self.start(action.into_incoming(), Location::caller());
        self.or_report(started).is_some_and(|start| start.began)
    }

    /// It counts as a hook, so that an action that resumes itself without end is caught.
    #[track_caller]
    pub(super) fn resume_as_successor(&mut self) {
        self.run_hook(Purpose::Behaviour, |agent| _ = agent.resume_kept());
    }

    #[inline]
    #[track_caller]
    fn take_resumable(&mut self) -> Option<Interrupted<H>> {
        match self.take_kept() {
            Kept::None => None,
            Kept::Some(action) => Some(action),
            Kept::Lent(record) => {
                *self.kept_mut() = Kept::Lent(record);
                let name = record.name::<H>();
                let error = self.error(ErrorKind::StillInterrupting).about(name);
                self.world.report(error);
                None
            }
        }
    }

    #[inline]
    #[track_caller]
    fn preempt(&mut self, mut incoming: Incoming<H>) -> Result<bool> {
        if self.activity().is_busy() {
            if let Err(cause) = self.rank(&mut incoming) {
                return Err(self.reject(incoming, cause, Location::caller()));
            }
            let made_way = self
                .would_yield_to(ActionRef::new(incoming.record, Some(&incoming.data)))
                && self.end_early(Deferred::MakeWay)
                && !self.activity().is_busy()
                && self.state().exists();
            if !made_way {
                if self.world.trace.is_some() {
                    self.trace_record(TraceKind::Refused, incoming.record);
                }
                self.turn_away(incoming);
                return Ok(false);
            }
        }
        Ok(self.start(incoming, Location::caller())?.began)
    }

    #[inline]
    pub(crate) fn would_yield_to(&self, incoming: ActionRef<'_, H>) -> bool {
        let activity = self.activity();
        let current = activity.current(self.world.now());
        let Some(current) = current.filter(|_| !matches!(activity.task, Task::Starting(_))) else {
            return false;
        };
        let agreed = match H::BEHAVIOUR {
            Some(hooks) => (hooks.should_interrupt)(self, current, incoming),
            None => outranks(&incoming, &current),
        };
        agreed && activity.record.is_interruptible()
    }

    /// Drops a new action that did not start; one that was interrupted is kept.
    #[inline]
    pub(super) fn turn_away(&mut self, incoming: Incoming<H>) {
        if incoming.was_interrupted() && self.state().exists() {
            *self.kept_mut() = Kept::Some(Interrupted {
                record: ActionRecord::new(incoming.record),
                data: incoming.data,
            });
        }
    }

    #[inline]
    #[track_caller]
    pub(super) fn interrupt(&mut self, mut data: H::Actions, may_follow: bool) -> ActionState {
        self.trace_action(TraceKind::Interrupted);
        self.vacate(ActionState::Interrupted, Task::SetAside);
        let record = self.activity().record;
        *self.kept_mut() = Kept::Lent(record);
        self.call_hook(&mut data, Hook::Interrupt(record.progress()));
        self.put_away(record, data, may_follow);
        ActionState::Interrupted
    }

    /// Goes on to the successor of the kept action, if that is still of this kind.
    pub(super) fn follow_kept(&mut self, kind: u16) {
        match self.take_kept() {
            Kept::Some(Interrupted { record, data }) if data.kind() == kind => {
                *self.kept_mut() = Kept::Lent(record.record);
                self.put_away(record.record, data, true);
            }
            other => *self.kept_mut() = other,
        }
    }

    #[inline]
    #[track_caller]
    fn put_away(&mut self, record: Record, data: H::Actions, may_follow: bool) {
        let resumes = may_follow && self.follow_on(&data, Turn::Interrupted);
        // A later interruption, or a removal, may have taken its place.
        if let kept @ Kept::Lent(_) = self.kept_mut() {
            let record = ActionRecord::new(record);
            *kept = Kept::Some(Interrupted { record, data });
            if resumes {
                self.resume_as_successor();
            }
        }
    }

    #[inline]
    pub(super) fn take_kept(&mut self) -> Kept<H> {
        let slot = self.slot as usize;
        self.population_mut()
            .kept
            .get_mut(slot)
            .map(mem::take)
            .unwrap_or_default()
    }

    #[inline]
    fn kept_mut(&mut self) -> &mut Kept<H> {
        let slot = self.slot as usize;
        let kept = &mut self.population_mut().kept;
        if kept.len() <= slot {
            kept.resize_with(slot + 1, Kept::default);
        }
        &mut kept[slot]
    }
}
