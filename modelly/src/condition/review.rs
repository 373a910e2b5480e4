//! Finding the conditions that an event may have changed.

use super::state::{Reader, Source};
use crate::declare::{EventSet, Host, Model, Rule, Watched};
use crate::support::AgentKey;
use crate::world::{Live, World};

impl<M: Model> World<M> {
    /// Looks again at every condition that read something that has changed: first those of the
    /// model, then those of each changed agent in the order of change, then all other readers.
    #[inline(always)]
    pub(crate) fn review_conditions(&mut self) {
        if self.unreviewed {
            self.review();
        }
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
        if self.subscriptions.has_changes() || !self.stale.is_empty() {
            self.review_readers();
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
        self.subscriptions.collect(&mut self.stale);
        // Sorted, the order of draws does not depend on the order of subscribing.
        if self.stale.len() > 1 {
            self.stale.sort_unstable();
            self.stale.dedup();
        }
        // A review may add its event's `shared_rate` to the end.
        let mut reviewed = 0;
        while let Some(&Reader {
            host: AgentKey { kind, slot },
            event,
        }) = self.stale.get(reviewed)
        {
            reviewed += 1;
            M::with_host(
                kind,
                #[inline(always)]
                |host| host.review_event(self, slot, event),
            );
        }
        self.stale.clear();
    }
}

impl<H: Host> Live<'_, H> {
    /// Looks at the conditions of a host that changed, and tells those that read it.
    #[inline(always)]
    pub(crate) fn review_host(&mut self) {
        self.state_mut().changed = false;
        let population = H::population_mut(&mut self.world.populations);
        let subscriptions = &mut self.world.subscriptions;
        population.recount(subscriptions);
        if population.is_read.get() {
            subscriptions.notify(Source::agent(H::KIND, self.slot));
            subscriptions.notify(Source::any_agent(H::KIND));
        }
        H::Events::each_kind(
            #[inline(always)]
            |event| self.review_instance(event),
        );
    }

    /// Looks at what has no agent of its own and read one of these watched fields. There are few
    /// such readers, and a mask is quicker for them than a subscription.
    #[inline(always)]
    pub(crate) fn review_fields(&mut self, fields: u64) {
        H::Events::each_kind(
            #[inline(always)]
            |event| {
                let Some(rule) = Rule::<H>::of(event) else {
                    return;
                };
                if (Self::IS_MODEL || rule.shared_rate().is_some())
                    && self.event_state(event).fields & fields != 0
                {
                    if Self::IS_MODEL {
                        self.review_instance(event);
                    } else {
                        // After the hosts, since the same change may leave none with a use for it.
                        Live::<H>::new(self.world, Reader::SHARED).request_review_of(event);
                    }
                }
            },
        );
    }

    /// Looks at one instance, or at the event's `shared_rate`.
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

    /// Has one of this host's events looked at after the current event.
    #[inline]
    pub(crate) fn request_review_of(&mut self, event: u8) {
        self.world.unreviewed = true;
        self.world.stale.push(Reader {
            host: self.agent_key(),
            event,
        });
    }
}
