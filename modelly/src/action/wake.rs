//! The wake: a low-priority event in the present instant that calls `on_idle`. Requests for it are
//! merged, and a guard keeps it from repeating for ever in one instant.

use std::mem;

use super::state::{ActionRecord, Ended, Task, Wake};
use crate::declare::{Agent, Host};
use crate::time::Priority;
use crate::trace::state::TraceKind;
use crate::world::{Due, Live, StreamRole};

impl<A: Agent> Live<'_, A> {
    /// Asks for an `on_idle`, with `None` for the previous action unless a wake is already on its
    /// way. It is never dropped, even if `on_idle` has already run in this instant.
    #[inline]
    #[track_caller]
    pub fn wake(&mut self) {
        let exists = self.check_exists();
        if self.or_blame(exists).is_none()
            || matches!(self.activity().wake, Wake::Queued(_) | Wake::Imminent)
        {
            return;
        }
        if !self.is_busy() {
            self.activity_mut().task = Task::None;
        }
        if A::BEHAVIOUR.is_some() {
            self.push_wake();
        }
    }
}

impl<H: Host> Live<'_, H> {
    #[inline(always)]
    pub(super) fn request_wake(&mut self) {
        if H::BEHAVIOUR.is_some() {
            self.queue_wake();
        }
    }

    fn queue_wake(&mut self) {
        let now = self.world.now();
        match self.activity().wake {
            Wake::Queued(_) | Wake::Imminent => {}
            Wake::Ran(time) | Wake::Dropped(time) if time == now => self.guard(),
            Wake::Ran(_) | Wake::Dropped(_) | Wake::None => self.push_wake(),
        }
    }

    #[inline]
    fn push_wake(&mut self) {
        let (now, target) = (self.world.now(), self.target(Due::Wake));
        self.activity_mut().wake = Wake::Queued(self.world.list.push(now, Priority::Low, target));
    }

    /// Drops a second wake in one instant, since `on_idle` would otherwise start the same instant
    /// action for ever. The wake is kept if the action's time depends on a queue, a distance or a draw,
    /// because the next attempt may well take time.
    #[cold]
    fn guard(&mut self) {
        if !self.activity().record.is_guarded::<H>() {
            return self.push_wake();
        }
        let time = self.world.now();
        tracing::debug!(
            time,
            agent = H::NAME,
            number = self.state().number.get(),
            action = self.activity().recorded_name(),
            "dropped a second on_idle wake in one instant"
        );
        self.trace(TraceKind::WakeDropped);
        self.activity_mut().wake = Wake::Dropped(time);
        self.request_idle_check();
    }

    #[inline]
    pub(super) fn drop_wake(&mut self) {
        if let Wake::Queued(ticket) = mem::replace(&mut self.activity_mut().wake, Wake::None) {
            self.world.forget(Some(ticket));
        }
    }

    /// The fast path for a completion that is alone in its instant: its wake is marked `Imminent`, so
    /// that it can run straight afterwards without entering the event list.
    #[inline(always)]
    pub(crate) fn expect_wake(&mut self) {
        let now = self.world.now();
        let wake = &mut self.activity_mut().wake;
        if H::BEHAVIOUR.is_some()
            && (matches!(*wake, Wake::Ran(time) if time != now) || *wake == Wake::None)
        {
            *wake = Wake::Imminent;
        }
    }

    /// Whether an `Imminent` wake can run now. If other work has come up meanwhile, it is queued
    /// instead.
    #[inline(always)]
    pub(crate) fn wake_is_next(&mut self) -> bool {
        if H::BEHAVIOUR.is_none() || self.activity().wake != Wake::Imminent {
            return false;
        }
        if self.world.list.lanes_are_empty() && !self.world.alert.get() {
            return true;
        }
        let target = self.target(Due::Wake);
        self.activity_mut().wake = Wake::Queued(self.world.list.push_first(Priority::Low, target));
        false
    }

    #[inline(always)]
    pub(crate) fn fire_wake(&mut self) {
        let Some(hooks) = H::BEHAVIOUR else { return };
        if self.activity().undecided.is_some() {
            self.request_idle_check();
        }
        let now = self.world.now();
        let activity = self.activity_mut();
        if activity.is_busy() {
            activity.wake = Wake::None;
            return;
        }
        activity.wake = Wake::Ran(now);
        let record = ActionRecord::new(activity.record);
        let previous = match mem::replace(&mut activity.task, Task::None) {
            Task::Ended(data) => Some(Ended {
                record,
                data: Some(data),
            }),
            Task::SetAside => Some(Ended { record, data: None }),
            _ => None,
        };
        self.trace(TraceKind::Woke);
        self.run_hook(StreamRole::Behaviour, |agent| {
            (hooks.on_idle)(agent, previous);
        });
    }
    /// Counts an idle agent as stalled if its latest wake was dropped.
    pub(super) fn count_any_stall(&mut self) {
        if let Wake::Dropped(_) = self.activity().wake {
            let number = self.state().number.get();
            self.world.stalls = self.world.stalls.saturating_add(1);
            self.world.first_stall.get_or_insert((H::KIND, number));
            #[cfg(feature = "experiments")]
            crate::support::RunCounts::change(|counts| counts.stalls += 1);
        }
    }
}
