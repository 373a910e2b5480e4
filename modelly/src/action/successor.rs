//! What follows an action: its declared successor, or a default where it declares none.

use std::mem;

use super::Startable;
use super::state::{ActionState, Conclusion};
use super::state::{Task, Wake};
use crate::declare::Agent;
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
    pub(crate) fn is_free(&self) -> bool {
        self.state().presence == Presence::Here && !self.activity().is_busy()
    }

    /// Starts the successor of an action that has completed or failed, after its ending hook has run.
    #[inline(always)]
    #[track_caller]
    pub(super) fn go_on(&mut self, data: H::Actions, ended: Conclusion) {
        let outline = data.outline();
        if (outline.is_step || outline.has_successor(ended.trigger))
            && self.world.depth >= LOOPING_DEPTH
        {
            return self.go_on_in_a_loop(data, ended);
        }
        self.take_step(data, ended);
    }

    #[inline(always)]
    #[track_caller]
    fn take_step(&mut self, data: H::Actions, ended: Conclusion) {
        if Self::FEATURES.pathways && data.outline().goes_on_after(ended.trigger) && self.is_free()
        {
            return self.follow_pathway(data, ended, None);
        }
        if data.outline().depth > 0 && !self.activity().is_busy() {
            self.set_blocks_aside(false);
        }
        let resumes = self.follow_on(&data, ended.trigger);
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
    fn go_on_in_a_loop(&mut self, mut data: H::Actions, mut ended: Conclusion) {
        let (agent, depth) = (self.agent_key(), self.world.depth);
        if (
            self.world.successor_loop.agent,
            self.world.successor_loop.depth,
        ) == (agent, depth)
            && self.is_free()
        {
            self.activity_mut().task = Task::Ended(data);
            self.world.successor_loop.next = Some(ended);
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
            self.take_step(data, ended);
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
            let Task::Ended(latest) = mem::replace(&mut self.activity_mut().task, Task::Ending)
            else {
                unreachable!("the inner call left its action for this one");
            };
            (data, ended) = (latest, next);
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
        self.world
            .report(error.about(H::Actions::OUTLINES[kind].name));
    }
}

/// What a function may give as a successor, or be as one. `How` only keeps the impls apart.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot follow an action of `{A}`",
    label = "expected an action or a pathway that `{A}` lists",
    note = "a function that is a successor takes `&mut Live<{A}>`, and either returns an action or starts one itself"
)]
#[doc(hidden)]
pub trait Follows<A: Host, How> {
    #[track_caller]
    fn follow(self, agent: &mut Live<'_, A>);
}

#[diagnostic::do_not_recommend]
impl<A: Agent, T: Startable<A>> Follows<A, [(); 0]> for T {
    #[inline(always)]
    fn follow(self, agent: &mut Live<'_, A>) {
        agent.start_action(self);
    }
}

/// The function has started an action itself, or has chosen not to.
#[diagnostic::do_not_recommend]
impl<A: Agent> Follows<A, [(); 1]> for () {
    fn follow(self, _: &mut Live<'_, A>) {}
}

#[diagnostic::do_not_recommend]
impl<A: Agent> Follows<A, [(); 1]> for ActionState {
    fn follow(self, _: &mut Live<'_, A>) {}
}

#[diagnostic::do_not_recommend]
impl<A: Agent, T: Startable<A>> Follows<A, [(); 3]> for Option<T> {
    #[inline(always)]
    fn follow(self, agent: &mut Live<'_, A>) {
        if let Some(action) = self {
            agent.start_action(action);
        }
    }
}

/// The name of a pathway that takes no arguments.
#[diagnostic::do_not_recommend]
impl<A: Agent, T: Startable<A>, F: FnOnce() -> T> Follows<A, [(); 2]> for F {
    #[inline(always)]
    fn follow(self, agent: &mut Live<'_, A>) {
        agent.start_action(self());
    }
}

#[diagnostic::do_not_recommend]
impl<A: Agent, How, T: Follows<A, How>, F: FnOnce(&mut Live<'_, A>) -> T> Follows<A, (How,)> for F {
    #[inline(always)]
    fn follow(self, agent: &mut Live<'_, A>) {
        self(agent).follow(agent);
    }
}
