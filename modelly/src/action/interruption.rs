//! Pre-empting an action, keeping it, and taking it up again.

use std::mem;
use std::panic::Location;

use super::hooks::outranks;
use super::{Incoming, Startable};
use crate::error::{ErrorKind, Result};
use crate::world::{
    ActionRecord, ActionRef, ActionState, Agent, Deferred, Hook, Host, Interrupted, Kept, Live,
    Task,
};

impl<A: Agent> Live<'_, A> {
    /// Starts an action in place of the current one, if there is one and `should_interrupt` agrees.
    ///
    /// True if the action started, whatever became of it then. False if:
    /// - it was refused, or this is inside `on_start` or `on_resume`; nothing has changed;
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
        let Some(action) = self.take_interrupted() else {
            return false;
        };
        let started = self.start(action.into_incoming());
        self.or_report(started).is_some_and(|start| start.began)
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
        match self.take_kept() {
            Kept::None => None,
            Kept::Some(action) => Some(action),
            Kept::Lent(record) => {
                *self.kept_mut() = Kept::Lent(record);
                let name = ActionRecord::<A>::new(record).name();
                let error = self.error(ErrorKind::StillInterrupting).about(name);
                self.world.report(error);
                None
            }
        }
    }
}

impl<H: Host> Live<'_, H> {
    #[inline]
    #[track_caller]
    fn preempt(&mut self, mut incoming: Incoming<H>) -> Result<bool> {
        if self.activity().is_busy() {
            if let Err(cause) = self.rank(&mut incoming) {
                return Err(self.reject(incoming, cause, Location::caller()));
            }
            let made_way = self.would_yield_to(&incoming)
                && self.end_early(Deferred::Cancel)
                && !self.activity().is_busy()
                && self.state().exists();
            if !made_way {
                self.turn_away(incoming);
                return Ok(false);
            }
        }
        Ok(self.start(incoming)?.began)
    }

    #[inline]
    fn would_yield_to(&self, incoming: &Incoming<H>) -> bool {
        let activity = self.activity();
        let Task::Running(data) = &activity.task else {
            return false;
        };
        let current = ActionRef::new(activity.record.at(self.world.now()), Some(data));
        let incoming = ActionRef::new(incoming.record, Some(&incoming.data));
        let agreed = match H::BEHAVIOUR {
            Some(hooks) => (hooks.should_interrupt)(self, current, incoming),
            None => outranks(&incoming, &current),
        };
        agreed && activity.record.interruptible
    }

    /// Drops a new action that did not start; one that was interrupted is kept.
    #[inline]
    pub(super) fn turn_away(&mut self, incoming: Incoming<H>) {
        if incoming.is_resumption() && self.state().exists() {
            *self.kept_mut() = Kept::Some(Interrupted {
                record: ActionRecord::new(incoming.record),
                data: incoming.data,
            });
        }
    }

    #[inline]
    #[track_caller]
    pub(super) fn interrupt(&mut self, mut data: H::Actions) -> ActionState {
        self.vacate(ActionState::Interrupted, Task::SetAside);
        let record = self.activity().record;
        *self.kept_mut() = Kept::Lent(record);
        self.call_hook(&mut data, Hook::Interrupt(record.progress()));
        // A later interruption, or a removal, may have taken its place.
        if let kept @ Kept::Lent(_) = self.kept_mut() {
            let record = ActionRecord::new(record);
            *kept = Kept::Some(Interrupted { record, data });
        }
        ActionState::Interrupted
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
