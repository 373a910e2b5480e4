use crate::time::Ticket;

/// The state of one conditional event on one host.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Instance {
    Detached,
    /// The condition was false when last looked at, or has not been looked at.
    Disarmed,
    /// An occurrence is drawn. One at an infinite time has no ticket.
    Armed {
        time: f64,
        ticket: Option<Ticket>,
    },
    /// Its `then` is running.
    Firing,
    /// It fired, and the condition must turn false before it can again.
    Spent,
}

impl Instance {
    #[inline]
    pub fn ticket(self) -> Option<Ticket> {
        match self {
            Self::Armed { ticket, .. } => ticket,
            _ => None,
        }
    }
}
