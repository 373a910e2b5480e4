//! What one agent is doing, and the values that carry an action into and out of that state.

use super::Standing;
use super::{ActionRef, ActionState, Record};
use crate::checkpoint::format::stored_struct;
use crate::declare::StepOf;
use crate::declare::{ActionOf, ActionSet, Host, Trigger};
use crate::time::Ticket;

/// What one agent is doing.
#[derive(Clone)]
pub(crate) struct Activity<H: Host> {
    /// The record of the current action or, while the agent is idle, of the last to end.
    pub record: Record,
    pub task: Task<H::Actions>,
    /// The ticket of the event that ends the action or, while it waits, its patience.
    pub completion: Option<Ticket>,
    pub wake: Wake,
    /// Whether the agent may have commitments, so that each change of its action must be reported to
    /// the ledger. Once set, it stays set.
    pub is_committed: bool,
    /// How the last action ended, if the model declares no successor for that and one is needed.
    pub undecided: Option<Trigger>,
}

/// Where the action's data (the model's own struct) is. It moves out while one of its hooks runs.
#[derive(Clone)]
#[repr(u8)]
pub(crate) enum Task<D> {
    None,
    /// Lent to `on_wait`, `on_start` or `on_resume`, which may ask for an ending.
    Starting(Option<EarlyEnd>),
    Running(D),
    Waiting(D),
    /// The agent has joined another's action, whose leader has the data.
    Joined,
    /// Lent to `on_complete` or `on_fail`, or otherwise taken out by `take_task`.
    Ending,
    /// Held for `on_idle`.
    Ended(D),
    /// The agent is idle with no data: its action is in `Suspensions`, or was another agent's.
    SetAside,
}

/// Why an action ends other than by its completion event or a failure.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum EarlyEnd {
    Cancel,
    /// It is pre-empted or evicted, or loses a partner. It keeps its place in the queue, and resumes
    /// unless the model decides otherwise.
    Displace,
    /// The agent starts another action in its place, so the `if_interrupted` successor does not follow.
    MakeWay,
    /// As `Displace`, but what follows is put off until the agent is back from another's action.
    CallAway,
    /// It loses what an earlier action kept, whose `if_evicted` follows. It keeps its place in the queue.
    Evict,
    Finish,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Wake {
    None,
    Queued(Ticket),
    /// It is to run straight after the completion now firing, without entering the event list.
    Imminent,
    /// `on_idle` last ran at this time.
    Ran(f64),
    /// As `Ran`, and a second wake at that time was dropped.
    Dropped(f64),
}

/// An action that is about to be started or resumed, or that is in an agent's own queue.
#[derive(Clone)]
pub struct Incoming<H: Host> {
    pub(crate) record: Record,
    pub(crate) data: H::Actions,
    /// Whether the priority has been evaluated, which happens once.
    pub(crate) ranked: bool,
    pub(crate) seniority: Option<Box<Seniority>>,
    pub(crate) standing: Option<Box<Standing>>,
    pub(crate) sequel: Sequel,
}

/// How an action that is starting follows on from what the agent was doing.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Sequel {
    /// It does not, so any pathway that the agent was in is over, or set aside.
    Fresh,
    /// It is the same pathway going on, or the same wait.
    Step,
    /// It is the same wait after `requeue`, in the same queues or in others.
    Requeued,
    Moved,
}

/// A claim's place in the order of arrival, and the start and deadline of its wait. An action carries
/// these while it is postponed for its agent to join another's action.
#[derive(Clone, Copy)]
pub(crate) struct Seniority {
    pub serial: u64,
    pub since: f64,
    pub deadline: f64,
}

#[doc(hidden)]
impl<H: Host> Incoming<H> {
    #[inline]
    pub fn new(action: impl ActionOf<H>) -> Self {
        Self::of(action.wrap())
    }

    #[inline]
    pub(crate) fn of(data: H::Actions) -> Self {
        Self {
            record: Record::of_kind(data.kind()),
            data,
            ranked: false,
            seniority: None,
            standing: None,
            sequel: Sequel::Fresh,
        }
    }

    /// The place in the order of arrival that it had before it was pre-empted.
    #[inline(always)]
    pub(crate) fn place(&self) -> Option<u64> {
        self.standing.as_ref()?.place
    }

    /// Its priority in the agent's own queue, where an action postponed during its wait goes first.
    pub(crate) fn rank_in_own_queue(&self) -> f64 {
        if self.seniority.is_some() {
            f64::INFINITY
        } else {
            self.record.priority
        }
    }

    #[inline]
    pub(crate) fn was_interrupted(&self) -> bool {
        self.record.state == ActionState::Interrupted
    }
}

impl<H: Host> Activity<H> {
    #[inline]
    pub fn idle() -> Self {
        Self {
            record: Record::default(),
            task: Task::None,
            completion: None,
            wake: Wake::None,
            is_committed: false,
            undecided: None,
        }
    }

    #[inline]
    pub fn is_busy(&self) -> bool {
        matches!(
            self.task,
            Task::Starting(_) | Task::Running(_) | Task::Waiting(_) | Task::Joined
        )
    }

    /// Whether the agent has a `T` in this state.
    #[inline]
    pub fn has<T: StepOf<H>>(&self, state: ActionState) -> bool {
        self.is_busy()
            && self.record.state == state
            && self.record.kind_for::<H>().is_some_and(T::has_kind)
    }

    /// The name of the action that the record describes, if it describes one.
    pub fn recorded_name(&self) -> Option<&'static str> {
        let recorded = !matches!(self.task, Task::None);
        recorded.then(|| self.record.name::<H>())
    }

    #[inline]
    pub fn current(&self, now: f64) -> Option<ActionRef<'_, H>> {
        let data = match &self.task {
            Task::Starting(_) | Task::Joined => None,
            Task::Running(data) | Task::Waiting(data) => Some(data),
            _ => return None,
        };
        Some(ActionRef::new(self.record.at(now), data))
    }
}

stored_struct! { Seniority as StoredSeniority { serial, since, deadline } }
