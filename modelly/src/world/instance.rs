use crate::time::Ticket;

/// The state of one conditional event on one host. In two levels, it takes 16 bytes and not 24.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Instance {
    /// Its occurrence is in the event list.
    Queued {
        time: f64,
        ticket: Ticket,
    },
    Unqueued(Status),
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Status {
    Detached,
    /// The condition was false when last looked at, or has not been looked at.
    Disarmed,
    Armed,
    /// Its `then` is running.
    Firing,
    /// It fired, and the condition must turn false before it can again.
    Spent,
}

impl Instance {
    #[inline]
    pub fn status(self) -> Status {
        match self {
            Self::Queued { .. } => Status::Armed,
            Self::Unqueued(status) => status,
        }
    }

    #[inline]
    pub fn ticket(self) -> Option<Ticket> {
        match self {
            Self::Queued { ticket, .. } => Some(ticket),
            Self::Unqueued(_) => None,
        }
    }
}
