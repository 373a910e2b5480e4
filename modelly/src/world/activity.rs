use super::{ActionRef, ActionSet, Host, Interrupted, Record};
use crate::time::Ticket;

/// What one agent is doing.
pub(crate) struct Activity<H: Host> {
    /// Of the current action or, while the agent is idle, of the last to end.
    pub record: Record,
    pub task: Task<H::Actions>,
    pub completion: Option<Ticket>,
    pub wake: Wake,
}

/// Who has the data of the action that the record describes.
#[repr(u8)]
pub(crate) enum Task<D> {
    None,
    /// Lent to `on_start` or `on_resume`, which may ask for an ending.
    Starting(Option<Deferred>),
    Running(D),
    /// Lent to the hook of an ending.
    Ending,
    /// Held for `on_idle`.
    Ended(D),
    /// Kept for resumption, apart from the slot.
    SetAside,
}

/// An ending that takes effect when the starting hook returns.
#[derive(Clone, Copy)]
pub(crate) enum Deferred {
    Cancel,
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

/// An agent's latest interrupted action.
#[derive(Default)]
pub(crate) enum Kept<H: Host> {
    #[default]
    None,
    /// Its `on_interrupt` is still running.
    Lent(Record),
    Some(Interrupted<H>),
}

impl<H: Host> Activity<H> {
    #[inline]
    pub fn idle() -> Self {
        Self {
            record: Record::default(),
            task: Task::None,
            completion: None,
            wake: Wake::None,
        }
    }

    #[inline]
    pub fn is_busy(&self) -> bool {
        matches!(self.task, Task::Starting(_) | Task::Running(_))
    }

    /// The name of the action that the record describes, if it describes one.
    pub fn recorded_name(&self) -> Option<&'static str> {
        let recorded = !matches!(self.task, Task::None);
        recorded.then(|| H::Actions::NAMES[usize::from(self.record.kind)])
    }

    #[inline]
    pub fn current(&self, now: f64) -> Option<ActionRef<'_, H>> {
        let data = match &self.task {
            Task::Starting(_) => None,
            Task::Running(data) => Some(data),
            _ => return None,
        };
        Some(ActionRef::new(self.record.at(now), data))
    }
}
