use std::num::NonZeroU64;

use super::{ActionRef, ActionState, Record};
use crate::checkpoint::format::stored_struct;
use crate::declare::{ActionOf, ActionSet, Host, Trigger};
use crate::time::Ticket;

/// What one agent is doing.
#[derive(Clone)]
pub(crate) struct Activity<H: Host> {
    /// Of the current action or, while the agent is idle, of the last to end.
    pub record: Record,
    pub task: Task<H::Actions>,
    pub completion: Option<Ticket>,
    pub wake: Wake,
    /// Whether the desk has ties for the agent, and must hear of each transition.
    pub is_committed: bool,
    /// How the last action ended, if the model declares no successor for that and one is needed.
    pub undecided: Option<Trigger>,
}

/// Who has the data of the action that the record describes.
#[derive(Clone)]
#[repr(u8)]
pub(crate) enum Task<D> {
    None,
    /// Lent to `on_wait`, `on_start` or `on_resume`, which may ask for an ending.
    Starting(Option<EarlyEnd>),
    Running(D),
    Waiting(D),
    /// With the agent that leads the action.
    Joined,
    /// Lent to the hook of an ending.
    Ending,
    /// Held for `on_idle`.
    Ended(D),
    /// Kept for resumption, apart from the slot.
    SetAside,
}

/// An ending that takes effect when the starting hook returns.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum EarlyEnd {
    Cancel,
    /// It is pre-empted or evicted, or loses a partner. It keeps its place in the queue, and resumes
    /// unless the model decides otherwise.
    Displace,
    /// The agent turns to another action, so the `if_interrupted` successor does not follow.
    MakeWay,
    /// As `Displace`, but what follows is put off until the agent is back from another's action.
    CallAway,
    Finish,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Wake {
    None,
    Queued(Ticket),
    /// As good as queued: it follows the completion that is running.
    Imminent,
    /// `on_idle` last ran at this time.
    Ran(f64),
    /// As `Ran`, and a second wake at that time was dropped.
    Dropped(f64),
}

/// An action on its way to an agent.
#[derive(Clone)]
pub struct Incoming<H: Host> {
    pub(crate) record: Record,
    pub(crate) data: H::Actions,
    /// Whether the priority has been evaluated, which happens once.
    pub(crate) ranked: bool,
    pub(crate) seniority: Option<Box<Seniority>>,
    /// The place in the order of arrival that it had before it was pre-empted.
    pub(crate) place: Option<NonZeroU64>,
}

/// The place and the patience of a claim whose agent was drawn into another's action meanwhile.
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
        let data = action.wrap();
        Self {
            record: Record::of_kind(data.kind()),
            data,
            ranked: false,
            seniority: None,
            place: None,
        }
    }

    /// An action that was put off in mid-wait goes before all others.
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

    /// Whether the agent has an action of this kind in this state.
    #[inline]
    pub fn has(&self, kind: u16, state: ActionState) -> bool {
        self.is_busy() && self.record.state == state && self.record.kind_for::<H>() == Some(kind)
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
