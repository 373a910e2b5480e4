//! Interrupting an action, suspending it, and resuming it.

use std::panic::Location;

use super::Startable;
use super::hooks::outranks;
use super::state::{
    ActionRecord, ActionRef, ActionState, EarlyEnd, Incoming, Interrupted, Record, Suspended, Task,
};
use super::state::{Conclusion, Sequel, Standing};
use crate::declare::{ActionSet, Agent, Hook, Host, Trigger};
use crate::error::{ErrorKind, Result};
use crate::trace::state::TraceKind;
use crate::world::{Live, StreamRole};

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
    ///
    /// Interruptions nest: if that action had itself interrupted another, the next call resumes that.
    #[inline]
    #[track_caller]
    pub fn resume(&mut self) -> bool {
        self.population_mut().suspended.is_resumed_by_hand = true;
        self.resume_latest(Sequel::Fresh)
    }

    /// The action that [`resume`](Self::resume) would go on with.
    #[must_use]
    pub fn interrupted_action(&self) -> Option<ActionRef<'_, A>> {
        let latest = self.population().suspended.stack(self.slot).next()?;
        Some(ActionRef::new(latest.record, latest.data.as_ref()))
    }

    /// Takes the latest interrupted action out, to hand it to another agent or to keep it in an order
    /// of the model's own. If an attempt to resume it is refused, it becomes the agent's latest again.
    ///
    /// The agent gives up any earlier ones, unless this action's successors lead to `resume`.
    #[inline]
    #[track_caller]
    pub fn take_interrupted(&mut self) -> Option<Interrupted<A>> {
        let taken = self.pop_suspended()?;
        self.activity_mut()
            .undecided
            .take_if(|trigger| *trigger == Trigger::Interrupted);
        let (slot, population) = (self.slot, self.population_mut());
        if !population.suspended.is_empty(slot) && !population.reach(taken.data.kind()).returns {
            population.suspended.clear(slot);
        }
        Some(taken)
    }
}

impl<H: Host> Live<'_, H> {
    #[inline]
    #[track_caller]
    fn resume_latest(&mut self, sequel: Sequel) -> bool {
        let Some(action) = self.pop_suspended() else {
            if self.population().suspended.has_overflowed(self.slot) {
                self.report_overflow();
            }
            return false;
        };
        let started = self.start(
            Incoming {
                sequel,
                ..action.into_incoming()
            },
            Location::caller(),
        );
        self.or_report(started).is_some_and(|start| start.began)
    }

    #[cold]
    #[track_caller]
    fn report_overflow(&mut self) {
        let slot = self.slot;
        self.population_mut().suspended.clear(slot);
        let error = self.error(ErrorKind::TooManyInterrupted);
        self.world.report(error);
    }

    /// Resumes the latest interrupted action as if in a hook, so that the limit on nested hooks catches
    /// an action that resumes itself for ever.
    #[track_caller]
    pub(crate) fn resume_as_successor(&mut self) {
        self.run_hook(StreamRole::Behaviour, |agent| {
            _ = agent.resume_latest(Sequel::Fresh);
        });
    }

    /// As `resume_as_successor`, for the action that has just been interrupted. If that is a step, its
    /// pathway holds on to its blocks.
    #[track_caller]
    pub(super) fn resume_in_place(&mut self) {
        self.run_hook(StreamRole::Behaviour, |agent| {
            _ = agent.resume_latest(Sequel::Step);
        });
    }

    #[inline]
    #[track_caller]
    fn pop_suspended(&mut self) -> Option<Interrupted<H>> {
        let latest = self.population().suspended.stack(self.slot).next()?;
        if latest.data.is_none() {
            let name = latest.record.name::<H>();
            let error = self.error(ErrorKind::StillInterrupting).about(name);
            self.world.report(error);
            return None;
        }
        let slot = self.slot;
        let Suspended {
            record,
            data,
            standing,
        } = self.population_mut().suspended.pop(slot)?;
        Some(Interrupted {
            record: ActionRecord::new(record),
            data: data?,
            standing,
        })
    }

    #[inline]
    #[track_caller]
    fn preempt(&mut self, mut incoming: Incoming<H>) -> Result<bool> {
        if self.activity().is_busy() {
            if let Err(cause) = self.rank_in_advance(&mut incoming) {
                return Err(self.reject(incoming, cause, Location::caller()));
            }
            let made_way = self
                .would_yield_to(ActionRef::new(incoming.record, Some(&incoming.data)))
                && self.end_early(EarlyEnd::MakeWay)
                && !self.activity().is_busy()
                && self.state().exists();
            if !made_way {
                if self.world.trace.is_some() {
                    self.trace_record(TraceKind::Refused, incoming.record);
                }
                self.discard_or_resuspend(incoming);
                return Ok(false);
            }
            incoming.record.set_interrupter(true);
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

    /// Disposes of an action that did not start. A new one is dropped, and an interrupted one is
    /// suspended again.
    #[inline]
    pub(super) fn discard_or_resuspend(&mut self, incoming: Incoming<H>) {
        if incoming.was_interrupted() && self.state().exists() {
            self.suspend(Suspended {
                record: incoming.record,
                data: Some(incoming.data),
                standing: incoming.standing,
            });
        }
    }

    #[inline]
    #[track_caller]
    pub(super) fn interrupt(&mut self, mut data: H::Actions, cause: EarlyEnd) -> ActionState {
        let keeps_place = matches!(
            cause,
            EarlyEnd::Displace | EarlyEnd::CallAway | EarlyEnd::Evict
        );
        let standing = (Self::FEATURES.claims && keeps_place)
            .then(|| self.standing())
            .flatten();
        self.trace_action(TraceKind::Interrupted);
        self.vacate(ActionState::Interrupted, Task::SetAside);
        let record = self.activity().record;
        let key = self.suspend(Suspended {
            record,
            data: None,
            standing,
        });
        self.call_hook(&mut data, Hook::Interrupt(record.progress()));
        self.follow_interruption(key, data, cause);
        ActionState::Interrupted
    }

    /// What a displaced action gets back when it queues again.
    #[inline(never)]
    fn standing(&mut self) -> Option<Box<Standing>> {
        let agent = self.agent_key();
        let is_handed_back = self.ledger_mut().set_handing_back(agent, false);
        let claim = self.claim().map(|id| &self.ledger().claims()[id]);
        // Work that was handed back stays at the front until it has been taken up again.
        let goes_first =
            is_handed_back || claim.is_some_and(|claim| claim.goes_first && claim.is_waiting());
        let (place, owed) = (claim.map(|claim| claim.serial), Vec::new());
        (goes_first || place.is_some()).then(|| {
            Box::new(Standing {
                place,
                goes_first,
                owed,
            })
        })
    }

    /// Runs the deferred follow-up of the action that the agent was called away from, if that is still
    /// its latest suspended action.
    pub(crate) fn return_from_call(&mut self, kind: u16) {
        let (slot, suspended) = (self.slot, &mut self.population_mut().suspended);
        let Some(mut latest) = suspended.pop(slot) else {
            return;
        };
        let data = latest.data.take_if(|data| data.kind() == kind);
        let key = suspended.push(slot, latest);
        if let Some(data) = data {
            self.follow_interruption(key, data, EarlyEnd::Displace);
        }
    }

    /// Follows any `if_interrupted`, and gives the suspended action its data back. A displaced action
    /// with no such successor resumes, though an agent's `on_idle` gets the chance to decide first.
    #[inline]
    #[track_caller]
    fn follow_interruption(&mut self, key: u32, data: H::Actions, cause: EarlyEnd) {
        let is_followed = matches!(cause, EarlyEnd::Cancel | EarlyEnd::Displace);
        let (slot, outline) = (self.slot, data.outline());
        let is_latest = |agent: &Self| {
            agent
                .population()
                .suspended
                .stack(slot)
                .next()
                .is_some_and(|latest| latest.data.is_none())
        };
        if is_followed
            && outline.goes_on_after(Trigger::Interrupted)
            && self.is_free()
            && is_latest(self)
            && let Some(Suspended {
                record, standing, ..
            }) = self.population_mut().suspended.pop(slot)
        {
            let trigger = Trigger::Interrupted;
            return self.follow_pathway(data, Conclusion { trigger, record }, standing);
        }
        let is_declared = outline.has_successor(Trigger::Interrupted);
        let resumes = is_followed && self.follow_on(&data, Trigger::Interrupted);
        let is_undecided = cause == EarlyEnd::Displace && !is_declared && self.is_free();
        // Waiting for `on_idle` would cost it its blocks, or its turn at a hand-over.
        let goes_first = |latest: &Suspended<_>| {
            latest
                .standing
                .as_ref()
                .is_some_and(|standing| standing.goes_first)
        };
        let asks_on_idle = is_undecided
            && H::BEHAVIOUR.is_some()
            && outline.depth == 0
            && !self
                .population()
                .suspended
                .stack(slot)
                .next()
                .is_some_and(goes_first);
        let resumes = resumes || is_undecided && !asks_on_idle;
        if outline.depth > 0 && !resumes && !self.activity().is_busy() {
            self.set_blocks_aside(false);
        }
        if !self.population_mut().suspended.hand_back(key, data) {
            return;
        }
        if asks_on_idle {
            self.leave_undecided(Trigger::Interrupted);
        } else if resumes {
            self.resume_in_place();
        }
    }

    #[inline]
    fn suspend(&mut self, action: Suspended<H::Actions>) -> u32 {
        let slot = self.slot;
        if !self.population().suspended.is_empty(slot) {
            self.prune_suspended(action.record);
        }
        self.population_mut().suspended.push(slot, action)
    }

    /// Drops the agent's suspended actions that will not be resumed, before `next` goes on top of them.
    /// A model that never resumes would otherwise pile them up for ever.
    #[inline(never)]
    fn prune_suspended(&mut self, next: Record) {
        /// An agent type may hold two suspended actions for each agent, plus an allowance. The first
        /// applies until the model calls `resume()`, and the second from then on.
        const ALLOWANCES: [usize; 2] = [64, 1 << 20];

        let (slot, population) = (self.slot, self.population_mut());
        if population.reach(next.kind).returns {
            return;
        }
        let suspended = &mut population.suspended;
        // An action that was started afresh, and not to interrupt, replaces an earlier one of its kind.
        if !next.is_interrupter() {
            let twin = suspended
                .stack(slot)
                .position(|one| one.record.kind == next.kind);
            for _ in 0..twin.map_or(0, |depth| depth + 1) {
                suspended.pop(slot);
            }
        }
        let allowance = ALLOWANCES[usize::from(suspended.is_resumed_by_hand)];
        if suspended.len() > 2 * population.count + allowance && !suspended.is_empty(slot) {
            suspended.overflow(slot);
        }
    }
}
