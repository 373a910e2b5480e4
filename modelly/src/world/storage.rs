//! `World`, and the operations on it that every feature uses: queueing, cancelling and reporting errors.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;

use super::{Parts, Population, Target};
use crate::action::state::ActionRef;
use crate::action::state::Conclusion;
use crate::condition::state::{RateSampler, Reader, Source, Subscriptions};
use crate::declare::ActionSet;
use crate::declare::{Host, Model, Watched};
use crate::error::{Error, ErrorKind, PendingError};
use crate::event::state::CancelLog;
use crate::random::{Sampled, Streams};
use crate::support::{AgentKey, Progression, decimal};
use crate::time::{Entry, EventList, Rank, Ticket};
use crate::trace::state::TraceLog;
#[cfg(feature = "experiments")]
use crate::trace::state::attempts::EventLog;

/// The whole state of one simulation.
#[expect(clippy::struct_excessive_bools, reason = "they are independent")]
pub struct World<M: Model> {
    pub(crate) populations: M::Populations,
    pub(crate) list: EventList<Target>,
    /// At least the number of live background entries in the list. A cancelled one is not subtracted.
    pub(crate) background: usize,
    /// The places of the monitors in the model's agenda.
    pub(crate) monitors: Vec<u32>,
    pub(crate) streams: Streams,
    pub(crate) cancel_log: CancelLog,
    pub(crate) parts: Parts,
    pub(crate) trace: Option<Box<TraceLog>>,
    /// It belongs to a run of an experiment, so a fork has none.
    #[cfg(feature = "experiments")]
    pub(crate) event_log: Option<Box<EventLog>>,
    /// Whether there is a trace or an event log, so that the rules test one flag for both.
    pub(crate) is_logged: bool,
    pub(crate) sampler: RateSampler,
    /// A copy of the model's `#[watch]` fields, which is what conditions read.
    pub(crate) watched: M::Watched,
    pub(crate) subscriptions: Subscriptions,
    /// The kinds of the host and the event, for each type of event that has read its host's neighbours on a grid.
    pub(crate) surroundings_readers: Vec<(u16, u8)>,
    /// What the condition that is being evaluated has read so far.
    pub(crate) reads: RefCell<Vec<Source>>,
    /// An error that the evaluation met, such as a negative rate.
    pub(crate) fault: Cell<Option<ErrorKind>>,
    /// Whether `review_conditions` has any work to do.
    pub(crate) unreviewed: bool,
    /// Whether the model may differ from `watched`.
    pub(crate) model_changed: bool,
    /// A bit for each watched field that has changed since the last review.
    pub(crate) changed_fields: u64,
    /// A bit for each that has changed under an agent's condition. Only these are worth a subscription.
    pub(crate) varying_fields: u64,
    /// A bit for each of the model's rates that needs no tracking. See `condition/reactions.rs`.
    pub(crate) plain_reactions: u64,
    pub(crate) are_reactions_untracked: bool,
    /// Single conditions that are to be reviewed after this event.
    pub(crate) pending_reviews: Vec<Reader>,
    /// Hosts that are to have all their conditions reviewed after this event.
    pub(crate) changed: Vec<AgentKey>,
    /// Agents whose slots are to be freed after this event.
    pub(crate) removed: Vec<AgentKey>,
    /// Agents that this event may have left idle for ever.
    pub(crate) left_idle: BTreeSet<AgentKey>,
    /// How often a dropped wake has left an agent idle, and the kind and number of the first.
    pub(crate) stalls: u64,
    pub(crate) first_stall: Option<(u16, u64)>,
    /// How many hooks are running, one inside another.
    pub(crate) depth: u32,
    pub(crate) successor_loop: SuccessorLoop,
    /// How many closures and model-defined intervals were scheduled outside any hook. Code cannot be
    /// saved, so a checkpoint refers to each by its number in this count.
    pub(crate) set_up_code: u64,
    pub(crate) error: PendingError,
    pub(crate) stop_requested: bool,
    /// When the statistics are to start afresh, if a warm-up has yet to reach its end.
    pub(crate) warm_up_end: Option<f64>,
    /// The end times of successive `run_for` calls with one duration, kept so that they do not drift.
    pub(crate) strides: Option<Progression>,
    /// Set by any removal, error, stop or ledger job, so that the run loop tests only one flag after
    /// other events. It is in a cell because a read-only query can report an error too.
    pub(crate) alert: Cell<bool>,
}

/// The state of the innermost trampoline that runs a chain of successors that end at once.
#[derive(Clone, Copy, Default)]
pub(crate) struct SuccessorLoop {
    pub agent: AgentKey,
    /// The depth of hooks at which its successors run.
    pub depth: u32,
    /// How the latest successor ended, if the loop is to go on from there.
    pub next: Option<Conclusion>,
}

impl<M: Model> World<M> {
    pub(crate) fn new(model: &mut M, seed: u64, now: f64) -> Self {
        let mut parts = Parts {
            now,
            ..Parts::default()
        };
        parts.ledger.has_preemption = M::PREEMPTS;
        model.join(&mut parts, format_args!(""));
        Self::without_hosts(parts, M::Watched::copy(model), seed)
    }

    pub(crate) fn without_hosts(parts: Parts, watched: M::Watched, seed: u64) -> Self {
        let streams = Streams::new(seed);
        let mut world = Self {
            populations: M::Populations::default(),
            list: EventList::new(parts.now),
            background: 0,
            monitors: Vec::new(),
            sampler: RateSampler::new(&streams),
            streams,
            cancel_log: CancelLog::default(),
            trace: None,
            #[cfg(feature = "experiments")]
            event_log: None,
            is_logged: false,
            parts,
            watched,
            subscriptions: Subscriptions::default(),
            surroundings_readers: Vec::new(),
            reads: RefCell::default(),
            fault: Cell::new(None),
            unreviewed: false,
            model_changed: false,
            changed_fields: 0,
            varying_fields: 0,
            plain_reactions: 0,
            are_reactions_untracked: false,
            pending_reviews: Vec::new(),
            changed: Vec::new(),
            removed: Vec::new(),
            left_idle: BTreeSet::new(),
            successor_loop: SuccessorLoop::default(),
            stalls: 0,
            first_stall: None,
            depth: 0,
            set_up_code: 0,
            error: PendingError::default(),
            stop_requested: false,
            warm_up_end: None,
            strides: None,
            alert: Cell::new(false),
        };
        for kind in 0..M::HOSTS {
            M::with_host(kind, |host| host.open(&mut world));
        }
        world
    }

    pub(crate) fn fork(&self, populations: M::Populations) -> Self {
        Self {
            populations,
            list: self.list.clone(),
            monitors: self.monitors.clone(),
            streams: self.streams.clone(),
            cancel_log: self.cancel_log.clone(),
            parts: self.parts.clone(),
            trace: self.trace.clone(),
            #[cfg(feature = "experiments")]
            event_log: None,
            is_logged: self.trace.is_some(),
            sampler: self.sampler.clone(),
            watched: self.watched.duplicate(),
            subscriptions: self.subscriptions.clone(),
            surroundings_readers: self.surroundings_readers.clone(),
            reads: RefCell::default(),
            fault: Cell::new(None),
            pending_reviews: self.pending_reviews.clone(),
            changed: self.changed.clone(),
            removed: self.removed.clone(),
            left_idle: self.left_idle.clone(),
            error: PendingError::default(),
            alert: self.alert.clone(),
            strides: self.strides.clone(),
            ..*self
        }
    }

    #[inline]
    pub(crate) fn now(&self) -> f64 {
        self.list.now()
    }

    /// When a delay that starts now is over.
    #[inline(always)]
    pub(crate) fn time_after(&self, delay: Sampled) -> f64 {
        decimal::time_after(self.now(), delay.time, delay.is_random)
    }

    #[inline]
    pub(crate) fn population<H: Host<Model = M>>(&self) -> &Population<H> {
        H::population(&self.populations)
    }

    #[inline]
    pub(crate) fn population_mut<H: Host<Model = M>>(&mut self) -> &mut Population<H> {
        H::population_mut(&mut self.populations)
    }

    /// The name that an agent's current or latest action was given at run time.
    #[inline]
    pub(crate) fn label<H: Host<Model = M>>(&self, slot: u32) -> Option<&'static str> {
        let population = self.population::<H>();
        let kind = population.activity(slot).record.kind;
        H::Actions::OUTLINES
            .get(usize::from(kind))
            .filter(|outline| outline.has_label)?;
        self.parts.ledger.labels.name(population.label(slot)?)
    }

    #[inline]
    pub(crate) fn current_action<H: Host<Model = M>>(&self, slot: u32) -> Option<ActionRef<'_, H>> {
        let current = self.population::<H>().activity(slot).current(self.now())?;
        Some(current.labelled(self.label::<H>(slot)))
    }

    /// Brings the copy of the watched fields up to date.
    #[inline(always)]
    pub(crate) fn refresh_watched(&mut self) {
        if std::mem::take(&mut self.model_changed) {
            let model = M::population(&self.populations).slot(0).data();
            self.changed_fields |= self.watched.refresh(model);
        }
    }

    /// Returns any error that was reported since the last was returned.
    #[inline]
    pub(crate) fn take_error(&mut self) -> Result<(), Error> {
        if self.error.is_some() {
            (self.depth, self.stop_requested) = (0, false);
        }
        self.error.take()
    }

    /// How much may happen in one instant before it is taken to be endless.
    pub(crate) fn instant_limit(&self) -> u64 {
        const BASE: u64 = 5_000_000;
        const PER_ITEM: u64 = 20;

        let agents = (0..M::HOSTS).map(|kind| M::with_host(kind, |host| host.count(self)));
        let size = self.list.pending() + self.parts.ledger.size() + agents.sum::<usize>();
        BASE + PER_ITEM * size as u64
    }

    /// Keeps the first error for the run to return, and counts the rest.
    #[cold]
    pub(crate) fn report(&self, error: Error) {
        self.alert.set(true);
        self.error.add(error);
    }

    #[inline]
    pub(crate) fn check_not_past(&self, time: f64) -> Result<f64, ErrorKind> {
        if time < self.now() {
            return Err(ErrorKind::InThePast { time });
        }
        ErrorKind::check("time", time, !time.is_nan(), "a number")
    }

    /// Queues an entry and returns its ticket. An infinite time is not queued, since popping it would
    /// move the clock to infinity.
    #[inline(always)]
    pub(crate) fn queue(
        &mut self,
        time: f64,
        priority: impl Into<Rank>,
        target: Target,
    ) -> Option<Ticket> {
        if time < f64::INFINITY {
            self.background += usize::from(target.due.is_background());
            Some(self.list.push(time, priority, target))
        } else {
            None
        }
    }

    /// The entries that are not cancelled, in order.
    pub(crate) fn live_entries(&self) -> impl Iterator<Item = Entry<Target>> {
        self.list.iter().filter(|entry| self.is_live(entry))
    }

    /// Whether the entry's owner still holds its ticket.
    #[inline]
    pub(crate) fn is_live(&self, entry: &Entry<Target>) -> bool {
        M::with_host(entry.target.kind, |host| {
            host.is_live(&self.populations, &self.parts, entry)
        })
    }

    /// Counts an entry as cancelled, once its owner has dropped the ticket. Deletion is lazy: the
    /// entry stays in the list until it is popped or purged.
    #[inline]
    pub(crate) fn forget(&mut self, ticket: Option<Ticket>) {
        if ticket.is_some() && self.list.cancel() {
            self.purge();
        }
    }

    #[cold]
    fn purge(&mut self) {
        let (populations, parts) = (&self.populations, &self.parts);
        self.list.purge(|entry| {
            M::with_host(entry.target.kind, |host| {
                host.is_live(populations, parts, entry)
            })
        });
    }
}
