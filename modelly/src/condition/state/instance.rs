//! The state of conditional events.

use super::Reader;
use super::rates::{BinPlace, RateBins};
use super::subscriptions::LinkChain;
use crate::time::Ticket;

/// What one type of event keeps beside its [`Instance`] on each host.
#[derive(Clone, Default)]
pub(crate) struct EventState {
    /// By slot; only as long as the last host that reads beyond itself needs.
    watches: Vec<Watch>,
    /// The watched fields that the model's own instance, or the `shared_rate`, last read.
    pub fields: u64,
    pub hazard: Hazard,
}

/// What only a `rate:` event has.
#[derive(Clone, Default)]
pub(crate) struct Hazard {
    /// Its position on the clock.
    pub position: usize,
    pub bins: RateBins,
    /// The `shared_rate`, which is followed only while the pool has members.
    pub shared: Option<f64>,
    shared_watch: Watch,
}

/// What a condition last read beyond its own host.
#[derive(Clone, Copy, Default)]
pub(crate) struct Watch {
    pub reads: LinkChain,
    /// When a level or a table that it read will change its answer.
    pub timer: Option<(f64, Ticket)>,
}

/// One event on one host. In two levels, it takes 16 bytes and not 24.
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
    /// The condition holds. With a positive rate, the host has a place in the pool.
    Armed(Option<BinPlace>),
    /// Its `then` is running.
    Firing,
    /// It fired, and the condition must turn false before it can again.
    Spent,
}

impl Instance {
    #[inline]
    pub fn status(self) -> Status {
        match self {
            Self::Queued { .. } => Status::Armed(None),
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

impl EventState {
    #[inline]
    pub fn watch(&self, slot: u32) -> Watch {
        match slot {
            Reader::SHARED => self.hazard.shared_watch,
            _ => self.watches.get(slot as usize).copied().unwrap_or_default(),
        }
    }

    pub fn set_watch(&mut self, slot: u32, watch: Watch) {
        if slot == Reader::SHARED {
            self.hazard.shared_watch = watch;
            return;
        }
        let slot = slot as usize;
        if self.watches.len() <= slot {
            self.watches.resize(slot + 1, Watch::default());
        }
        self.watches[slot] = watch;
    }
}
