//! The state of conditional events.

use super::rates::{BinPlace, RateBins};
use super::subscriptions::LinkChain;
use super::{Clocks, Reader};
use crate::time::Ticket;

/// The state that all hosts share for one type of event. Each host also has its own `Instance`.
#[derive(Clone, Default)]
pub(crate) struct EventState {
    /// Indexed by slot. It grows only when a host's condition reads beyond that host, or needs a
    /// timer.
    watches: Vec<Watch>,
    /// A bit for each watched field that the model's own instance, or the `shared_rate`, last read.
    pub fields: u64,
    /// The same for the counts of agents.
    pub counts: u64,
    /// A bit for each watched field that any agent has read with no subscription, since it had never changed.
    pub steady_fields: u64,
    /// Whether it is among `World::surroundings_readers`.
    pub reads_surroundings: bool,
    pub hazard: Hazard,
    pub clocks: Clocks,
}

/// The state that only a `rate:` event uses.
#[derive(Clone, Default)]
pub(crate) struct Hazard {
    /// The event's index in the rate sampler.
    pub position: usize,
    pub bins: RateBins,
    /// The latest value of the `shared_rate`, which is tracked only while the bins have members.
    pub shared: Option<f64>,
    /// Whether any of its rates has been a ceiling, so that its candidates must be thinned.
    pub is_smooth: bool,
    shared_watch: Watch,
}

/// What a condition last read beyond its own host.
#[derive(Clone, Copy, Default)]
pub(crate) struct Watch {
    pub reads: LinkChain,
    /// When a level, deadline or rate table will change its answer, and the ticket of that review.
    pub timer: Option<(f64, Ticket)>,
}

/// The state of one conditional event on one host.
///
/// `Status` is a nested enum so that the compiler can use the ticket's niche as the tag. An instance
/// then takes 16 bytes, where one flat enum would take 24.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Instance {
    /// An armed `after:` event, whose occurrence is in the event list.
    Queued {
        time: f64,
        ticket: Ticket,
    },
    Unqueued(Status),
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Status {
    Detached,
    /// The condition was false at its last review, or has not been reviewed yet.
    Disarmed,
    /// The condition holds. An agent with a positive rate has this place in the rate bins.
    Armed(Option<BinPlace>),
    /// Its `then` is running.
    Firing,
    /// It has fired, and cannot be armed again until the condition has been false.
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
