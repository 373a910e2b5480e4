//! Finding the conditions that an event may have changed, and reviewing them.

use super::state::{Reader, Source};
use crate::declare::{EventSet, Host, Model, Rule, Watched};
use crate::support::AgentKey;
use crate::world::{Access, Live, World};

impl<M: Model> World<M> {
    /// Reviews every condition that read something that has changed. The model's conditions on watched
    /// fields come first, then those of each changed host in the order of change, then all others.
    #[inline(always)]
    pub(crate) fn review_conditions(&mut self) {
        if self.unreviewed {
            self.review();
        }
    }

    #[inline]
    pub(crate) fn request_review_of(&mut self, reader: Reader) {
        self.unreviewed = true;
        self.pending_reviews.push(reader);
    }

    /// Conditions change nothing that they can read, so one pass is enough.
    fn review(&mut self) {
        if M::Watched::ANY {
            self.review_watched_fields();
        }
        if !self.changed.is_empty() {
            for index in 0..self.changed.len() {
                let AgentKey { kind, slot } = self.changed[index];
                M::with_host(
                    kind,
                    #[inline(always)]
                    |host| host.review_host(self, slot),
                );
            }
            self.changed.clear();
        }
        let counts =
            std::mem::take(&mut self.subscriptions.changed_counts) & self.subscriptions.read_counts;
        if counts != 0 {
            Live::<M>::new(self, 0).review_counts(counts);
        }
        if self.parts.spaces.is_disturbed {
            self.collect_disturbed();
        }
        if self.subscriptions.has_changes() || !self.pending_reviews.is_empty() {
            self.review_readers();
        }
        // These come last, since the same change may have disarmed every host, and left them undefined.
        for kind in (1..M::HOSTS).filter(|_| counts != 0) {
            M::with_host(
                kind,
                #[inline(always)]
                |host| host.review_counts(self, counts),
            );
        }
        self.unreviewed = false;
    }

    #[inline(always)]
    fn review_watched_fields(&mut self) {
        self.refresh_watched();
        let fields = std::mem::take(&mut self.changed_fields);
        if fields == 0 {
            return;
        }
        if !self.subscriptions.is_empty() {
            Source::fields(fields).for_each(|field| self.subscriptions.notify(field));
        }
        for kind in 0..M::HOSTS {
            M::with_host(
                kind,
                #[inline(always)]
                |host| host.review_fields(self, fields),
            );
        }
    }

    #[inline]
    fn review_readers(&mut self) {
        self.subscriptions.collect(&mut self.pending_reviews);
        // Sorting keeps the order of random draws independent of the order of subscribing.
        if self.pending_reviews.len() > 1 {
            self.pending_reviews
                .sort_unstable_by_key(|reader| reader.order());
            self.pending_reviews.dedup_by_key(|reader| reader.order());
        }
        // The list can grow during the loop, since a review may add its event's `shared_rate`.
        let mut reviewed = 0;
        while let Some(&Reader {
            host: AgentKey { kind, slot },
            event,
        }) = self.pending_reviews.get(reviewed)
        {
            reviewed += 1;
            M::with_host(
                kind,
                #[inline(always)]
                |host| host.review_event(self, slot, event),
            );
        }
        self.pending_reviews.clear();
    }
}

impl<H: Host> Live<'_, H> {
    /// Reviews the events of a host that changed, and notifies the conditions that read it.
    #[inline(always)]
    pub(crate) fn review_host(&mut self) {
        self.state_mut().changed = false;
        let population = H::population_mut(&mut self.world.populations);
        let subscriptions = &mut self.world.subscriptions;
        population.recount(subscriptions);
        if population.is_read.get() {
            subscriptions.notify(Source::agent(H::KIND, self.slot));
            subscriptions.notify(Source::any_agent(H::KIND));
            self.world.announce_to_neighbours::<H>(self.slot);
        }
        H::Events::each_kind(
            #[inline(always)]
            |event| self.review_instance(event),
        );
    }

    /// Reviews the model's own events, and any `shared_rate`, that read one of these watched fields.
    /// There are few such readers, so testing a bit mask is quicker than keeping subscriptions.
    #[inline(always)]
    pub(crate) fn review_fields(&mut self, fields: u64) {
        if Self::IS_MODEL && self.evaluate_reactions() {
            return;
        }
        H::Events::each_kind(
            #[inline(always)]
            |event| {
                let Some(rule) = Rule::<H>::of(event) else {
                    return;
                };
                if !Self::IS_MODEL && self.event_state(event).steady_fields & fields != 0 {
                    self.live().review_steady_readers(event, fields);
                }
                if (Self::IS_MODEL || rule.shared_rate().is_some())
                    && self.event_state(event).fields & fields != 0
                {
                    if Self::IS_MODEL {
                        self.review_instance(event);
                    } else {
                        // This waits until the hosts are reviewed, since the same change may disarm
                        // them all and leave the `shared_rate` undefined.
                        Live::<H>::new(self.world, Reader::SHARED).request_review_of(event);
                    }
                }
            },
        );
    }

    /// Most watched fields are parameters and handles, which never change, so nobody subscribes to one until it
    /// has. That first change has every agent reviewed, except those with timers, which always subscribe.
    #[cold]
    fn review_steady_readers(&mut self, event: u8, fields: u64) {
        let population = H::population_mut(&mut self.world.populations);
        let steady = &mut population.event_mut(event).steady_fields;
        self.world.varying_fields |= *steady & fields;
        *steady &= !fields;
        for slot in population.occupied() {
            if population.event(event).watch(slot).timer.is_none() {
                let host = AgentKey {
                    kind: H::KIND,
                    slot,
                };
                self.world.pending_reviews.push(Reader { host, event });
            }
        }
    }

    /// Reviews the model's own events, or an agent type's shared rates, that read one of these counts.
    #[inline(always)]
    pub(crate) fn review_counts(&mut self, counts: u64) {
        H::Events::each_kind(
            #[inline(always)]
            |event| {
                let reads_model = Rule::<H>::of(event)
                    .is_some_and(|rule| Self::IS_MODEL || rule.shared_rate().is_some());
                match reads_model && self.event_state(event).counts & counts != 0 {
                    true if Self::IS_MODEL => self.request_review_of(event),
                    true => self.review_shared_rate(event),
                    false => {}
                }
            },
        );
    }

    /// Reviews one instance or, if this handle's slot is `Reader::SHARED`, the event's `shared_rate`.
    #[inline(always)]
    pub(crate) fn review_event(&mut self, event: u8) {
        H::Events::each_kind(
            #[inline(always)]
            |each| match self.slot {
                _ if each != event => {}
                Reader::SHARED => self.review_shared_rate(each),
                _ => self.review_instance(each),
            },
        );
    }

    /// Asks for one of this host's events to be reviewed after the current event.
    #[inline]
    pub(crate) fn request_review_of(&mut self, event: u8) {
        self.world.request_review_of(Reader {
            host: self.agent_key(),
            event,
        });
    }
}
