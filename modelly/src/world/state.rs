use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;

use super::fates::Fates;
use super::{Host, Model, Parts, Population, Target, Watched};
use crate::error::{Error, ErrorKind};
use crate::hazard::Clock;
use crate::random::Streams;
use crate::time::{Entry, EventList, Rank, Ticket};
use crate::trace::TraceLog;
use crate::tracking::{Reader, Source, Subscriptions};

/// The whole state of one simulation.
pub struct World<M: Model> {
    pub(crate) populations: M::Populations,
    pub(crate) list: EventList<Target>,
    pub(crate) streams: Streams,
    pub(crate) fates: Fates,
    pub(crate) parts: Parts,
    pub(crate) trace: Option<Box<TraceLog>>,
    pub(crate) clock: Clock,
    pub(crate) watched: M::Watched,
    pub(crate) subscriptions: Subscriptions,
    /// What the condition being evaluated has read, and anything wrong with that.
    pub(crate) reads: RefCell<Vec<Source>>,
    pub(crate) fault: Cell<Option<ErrorKind>>,
    /// Set with anything that conditions must catch up with after this event.
    pub(crate) unreviewed: bool,
    /// Whether the model may differ from `watched`.
    pub(crate) model_changed: bool,
    /// Watched fields that are known to have changed.
    pub(crate) changed_fields: u64,
    /// Single conditions that are to be looked at.
    pub(crate) stale: Vec<Reader>,
    /// Hosts, by kind and slot, whose conditions are to be looked at after this event.
    pub(crate) changed: Vec<(u16, u32)>,
    /// Agents whose slots are to be freed after this event.
    pub(crate) removed: Vec<(u16, u32)>,
    /// Agents whose wakes the guard dropped in this event.
    pub(crate) unwoken: BTreeSet<(u16, u32)>,
    /// How often that has left one idle, and the kind and number of the first.
    pub(crate) stalls: u64,
    pub(crate) first_stall: Option<(u16, u64)>,
    /// How many hooks are running, one inside another.
    pub(crate) depth: u32,
    /// How many closures and drawn intervals of the model's own were scheduled outside any hook.
    pub(crate) set_up_code: u64,
    pub(crate) error: Option<Error>,
    pub(crate) stop_requested: bool,
    /// Set with any removal, error, stop or job for the desk, so that other events test one flag.
    /// In a cell because a query, which only reads, can be in error too.
    pub(crate) alert: Cell<bool>,
}

impl<M: Model> World<M> {
    pub(crate) fn new(model: &mut M, seed: u64, now: f64) -> Self {
        let mut parts = Parts {
            now,
            ..Parts::default()
        };
        model.join(&mut parts, "");
        Self::without_hosts(parts, M::Watched::copy(model), seed)
    }

    pub(crate) fn without_hosts(parts: Parts, watched: M::Watched, seed: u64) -> Self {
        let streams = Streams::new(seed);
        let mut world = Self {
            populations: M::Populations::default(),
            list: EventList::new(parts.now),
            clock: Clock::new(&streams),
            streams,
            fates: Fates::default(),
            trace: None,
            parts,
            watched,
            subscriptions: Subscriptions::default(),
            reads: RefCell::default(),
            fault: Cell::new(None),
            unreviewed: false,
            model_changed: false,
            changed_fields: 0,
            stale: Vec::new(),
            changed: Vec::new(),
            removed: Vec::new(),
            unwoken: BTreeSet::new(),
            stalls: 0,
            first_stall: None,
            depth: 0,
            set_up_code: 0,
            error: None,
            stop_requested: false,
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
            streams: self.streams.clone(),
            fates: self.fates.clone(),
            parts: self.parts.clone(),
            trace: self.trace.clone(),
            clock: self.clock.clone(),
            watched: self.watched.duplicate(),
            subscriptions: self.subscriptions.clone(),
            reads: RefCell::default(),
            fault: Cell::new(None),
            stale: self.stale.clone(),
            changed: self.changed.clone(),
            removed: self.removed.clone(),
            unwoken: self.unwoken.clone(),
            error: self.error.clone(),
            alert: self.alert.clone(),
            ..*self
        }
    }

    #[inline]
    pub(crate) fn now(&self) -> f64 {
        self.list.now()
    }

    #[inline]
    pub(crate) fn population<H: Host<Model = M>>(&self) -> &Population<H> {
        H::population(&self.populations)
    }

    #[inline]
    pub(crate) fn population_mut<H: Host<Model = M>>(&mut self) -> &mut Population<H> {
        H::population_mut(&mut self.populations)
    }

    /// Brings the copy of the watched fields up to date.
    #[inline(always)]
    pub(crate) fn refresh_watched(&mut self) {
        if std::mem::take(&mut self.model_changed) {
            let model = M::population(&self.populations).slot(0).data();
            self.changed_fields |= self.watched.refresh(model);
        }
    }

    /// Keeps the first error for the run to return, and counts the rest.
    #[cold]
    pub(crate) fn report(&mut self, error: Error) {
        self.report_misread();
        self.alert.set(true);
        match &mut self.error {
            Some(first) => first.count_another(),
            None => self.error = Some(error),
        }
    }

    #[inline]
    pub(crate) fn check_not_past(&self, time: f64) -> Result<f64, ErrorKind> {
        if time < self.now() {
            return Err(ErrorKind::InThePast { time });
        }
        ErrorKind::check("time", time, !time.is_nan(), "a number")
    }

    /// Queues an entry, unless its time is infinite: that would carry the clock off with it.
    #[inline(always)]
    pub(crate) fn queue(
        &mut self,
        time: f64,
        priority: impl Into<Rank>,
        target: Target,
    ) -> Option<Ticket> {
        if time < f64::INFINITY {
            Some(self.list.push(time, priority, target))
        } else {
            None
        }
    }

    /// The entries that are not cancelled, in order.
    pub(crate) fn live_entries(&self) -> impl Iterator<Item = Entry<Target>> {
        self.list.iter().filter(|entry| {
            M::with_host(entry.target.kind, |host| {
                host.awaits(&self.populations, &self.parts, entry)
            })
        })
    }

    /// Cancels the entry of a ticket that its owner has just given up.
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
                host.awaits(populations, parts, entry)
            })
        });
    }
}
