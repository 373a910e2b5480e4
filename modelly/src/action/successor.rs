//! What follows an action: its declared successor, or a default where it declares none.

use std::mem;

use super::state::{Task, Wake};
use crate::declare::{ActionSet, Host, Trigger};
use crate::error::ErrorKind;
use crate::random::{Check, choose};
use crate::world::{Context, Live, Presence, StreamRole, SuccessorLoop};

/// Successors that end at once recurse, which is quick. From this depth on they loop, to spare the
/// stack.
const LOOPING_DEPTH: u32 = 16;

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

    /// Whether the agent is idle, and not being removed.
    #[inline(always)]
    pub(super) fn is_free(&self) -> bool {
        self.state().presence == Presence::Here && !self.activity().is_busy()
    }

    /// Starts the successor of an action that has completed or failed, after its ending hook has run.
    #[inline(always)]
    #[track_caller]
    pub(super) fn go_on(&mut self, data: H::Actions, trigger: Trigger) {
        if data.outline().has_successor(trigger) && self.world.depth >= LOOPING_DEPTH {
            return self.go_on_in_a_loop(data, trigger);
        }
        self.take_step(data, trigger);
    }

    #[inline(always)]
    #[track_caller]
    fn take_step(&mut self, data: H::Actions, trigger: Trigger) {
        let resumes = self.follow_on(&data, trigger);
        // The data is held for `on_idle`, unless another action has begun meanwhile.
        if let task @ Task::Ending = &mut self.activity_mut().task {
            *task = Task::Ended(data);
        }
        if resumes {
            self.resume_as_successor();
        }
    }

    /// A trampoline. When the successor ends at once, the call that it makes to this function leaves
    /// the next step to the outer call, so a chain of any length takes no more stack.
    #[cold]
    #[inline(never)]
    #[track_caller]
    fn go_on_in_a_loop(&mut self, mut data: H::Actions, mut trigger: Trigger) {
        let (agent, depth) = (self.agent_key(), self.world.depth);
        if (
            self.world.successor_loop.agent,
            self.world.successor_loop.depth,
        ) == (agent, depth)
            && self.is_free()
        {
            self.activity_mut().task = Task::Ended(data);
            self.world.successor_loop.next = Some(trigger);
            return;
        }
        let own = SuccessorLoop {
            agent,
            depth: depth + 1,
            next: None,
        };
        let outer = mem::replace(&mut self.world.successor_loop, own);
        let mut limit = None;
        for steps in 1.. {
            let outline = data.outline();
            self.take_step(data, trigger);
            let Some(next) = self
                .world
                .successor_loop
                .next
                .take()
                .filter(|_| self.is_free())
            else {
                break;
            };
            if steps % 4096 == 0 && steps > *limit.get_or_insert_with(|| self.world.instant_limit())
            {
                let error = self.error_at(
                    ErrorKind::EndlessInstant { events: steps },
                    outline.location,
                );
                self.world
                    .report(error.about(self.activity().record.name::<H>()));
                break;
            }
            let Task::Ended(ended) = mem::replace(&mut self.activity_mut().task, Task::Ending)
            else {
                unreachable!("the inner call left its action for this one");
            };
            (data, trigger) = (ended, next);
        }
        self.world.successor_loop = outer;
    }

    /// Starts the declared successor, unless a hook has decided otherwise. True if it is `resume`,
    /// which the caller does once it has put the data away.
    #[inline(always)]
    #[track_caller]
    pub(super) fn follow_on(&mut self, data: &H::Actions, trigger: Trigger) -> bool {
        let mut resumes = false;
        if data.outline().has_successor(trigger) && self.is_free() {
            self.run_hook(
                StreamRole::Route(data.kind()),
                #[inline(always)]
                |agent| resumes = data.follow(agent, trigger),
            );
        }
        resumes
    }

    /// Notes that an action has ended in a way for which it declares no successor. The rest of this
    /// event, the agent's own queue and `on_idle` may all yet give the agent something to do.
    #[cold]
    pub(super) fn leave_undecided(&mut self, trigger: Trigger) {
        self.activity_mut().undecided = Some(trigger);
        self.request_idle_check();
    }

    #[cold]
    pub(super) fn request_idle_check(&mut self) {
        self.world.left_idle.insert(self.agent_key());
        self.world.alert.set(true);
    }

    /// Once the event is over, deals with an agent that would otherwise be idle for ever. A pre-empted
    /// action resumes, a failure with no successor is an error, and a dropped wake counts as a stall.
    pub(crate) fn check_idle(&mut self) {
        let activity = self.activity();
        // An agent that has joined another's action comes back to its own afterwards.
        let is_away = matches!(activity.task, Task::Joined)
            && activity.undecided == Some(Trigger::Interrupted);
        if is_away || matches!(activity.wake, Wake::Queued(_)) {
            return;
        }
        let undecided = self.activity_mut().undecided.take();
        if !self.is_free() {
            return;
        }
        match undecided {
            Some(Trigger::Interrupted) => self.resume_as_successor(),
            Some(trigger) => self.report_missing_successor(trigger),
            None => self.count_any_stall(),
        }
    }

    fn report_missing_successor(&mut self, trigger: Trigger) {
        let (ending, option) = match trigger {
            Trigger::Reneged => ("ran out of patience", "if_reneged"),
            Trigger::Balked => ("found its queue full", "if_balked"),
            _ => ("failed", "if_failed"),
        };
        let kind = self.activity().record.kind;
        self.blame_action(kind, ErrorKind::NoSuccessor { ending, option });
    }

    /// Records an error at the declaration of one of the agent's own actions.
    #[cold]
    pub(crate) fn blame_action(&mut self, kind: u16, cause: ErrorKind) {
        let kind = usize::from(kind);
        let error = self.error_at(cause, H::Actions::OUTLINES[kind].location);
        self.world.report(error.about(H::Actions::NAMES[kind]));
    }
}
