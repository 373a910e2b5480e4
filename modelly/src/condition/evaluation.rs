//! Evaluating a condition, and subscribing it to whatever it read.

use super::state::{EventState, Reader, Source, Watch};
use crate::declare::{EventSet, Host, Rule, WAIT, Watched};
use crate::error::ErrorKind;
use crate::support::AgentKey;
use crate::time::Priority;
use crate::world::{Access, Due, Live, Notes, Reading, Target, View};

impl<H: Host> Live<'_, H> {
    /// Evaluates part of an event's rule, and arranges a review for when anything that it read
    /// changes. `reader` is this host's slot, or `Reader::SHARED` for the event's `shared_rate`.
    ///
    /// A host's own fields need no subscription, since a changed host has all its events reviewed.
    #[inline(always)]
    pub(crate) fn track<V: Host<Model = H::Model>, T>(
        &mut self,
        event: u8,
        reader: u32,
        evaluate: impl FnOnce(&View<'_, V>) -> T,
    ) -> T {
        let slot = if Live::<V>::IS_MODEL { 0 } else { reader };
        let notes = Notes {
            host: AgentKey {
                kind: V::KIND,
                slot,
            },
            ..Notes::new(Reading::Ceiling)
        };
        self.world.watched.reads().set(0);
        let value = evaluate(&View::new(self.world, slot, &notes));

        let mut fields = self.world.watched.reads().get();
        if Live::<V>::IS_MODEL {
            let state = self.event_state_mut(event);
            (state.fields, state.counts) = (std::mem::take(&mut fields), notes.counts.get());
            self.world.subscriptions.read_counts |= notes.counts.get();
        }
        if notes.is_smooth.get() {
            self.event_state_mut(event).hazard.is_smooth = true;
        }
        if notes.read_surroundings.get() && !self.event_state(event).reads_surroundings {
            self.live().follow_surroundings(event);
        }
        if notes.faulty.get() {
            self.live().report_fault(event);
        }
        let (mut read, until) = (notes.read.get(), notes.until.get());
        if fields != 0 && event != WAIT && until == f64::INFINITY {
            let varying = self.world.varying_fields;
            self.event_state_mut(event).steady_fields |= fields & !varying;
            fields &= varying;
        }
        if fields != 0 {
            let sources = self.world.reads.get_mut();
            if !std::mem::replace(&mut read, true) {
                sources.clear();
            }
            sources.extend(Source::fields(fields));
        }
        let is_unchanged = until == f64::INFINITY
            && if read {
                self.read_as_before(event, reader)
            } else {
                !self.is_watching(event, reader)
            };
        if !is_unchanged {
            self.live().resubscribe(event, reader, read, until);
        }
        value
    }

    #[cold]
    fn follow_surroundings(&mut self, event: u8) {
        self.event_state_mut(event).reads_surroundings = true;
        self.population().is_read.set(true);
        self.world.surroundings_readers.push((H::KIND, event));
    }

    /// Drops the subscriptions and the timer of `reader`.
    #[inline(always)]
    pub(crate) fn untrack(&mut self, event: u8, reader: u32) {
        if self.is_watching(event, reader) {
            self.live().resubscribe(event, reader, false, f64::INFINITY);
        }
    }

    #[inline(always)]
    pub(super) fn is_watching(&self, event: u8, reader: u32) -> bool {
        let Watch { reads, timer } = self.event_state(event).watch(reader);
        reads.is_some() || timer.is_some()
    }

    /// Whether the reader has no timer and is subscribed to exactly what it has just read. That is the
    /// common case, and needs no update.
    #[inline(always)]
    fn read_as_before(&mut self, event: u8, reader: u32) -> bool {
        let Watch { reads, timer } = self.event_state(event).watch(reader);
        timer.is_none()
            && self
                .world
                .subscriptions
                .chain_matches(reads, self.world.reads.get_mut())
    }

    /// Replaces a reader's subscriptions with `World::reads`, if it `read` anything. It also sets a timer
    /// for `until`, when time alone will change the answer.
    fn resubscribe(&mut self, event: u8, slot: u32, read: bool, until: f64) {
        let former = self.event_state(event).watch(slot);
        let sources = self.world.reads.get_mut();
        if !read {
            sources.clear();
        }
        let reader = Reader {
            host: AgentKey {
                kind: H::KIND,
                slot,
            },
            event,
        };
        let reads = self
            .world
            .subscriptions
            .replace(reader, former.reads, sources);

        let (timer, expired) = match former.timer {
            Some((time, _)) if time == until => (former.timer, None),
            other => {
                let target = Target {
                    index: slot,
                    kind: H::KIND,
                    due: Due::Review(event),
                };
                // The review has high priority, so that other events at that time see its result.
                let ticket = self.world.queue(until, Priority::High, target);
                (ticket.map(|ticket| (until, ticket)), other)
            }
        };
        self.event_state_mut(event)
            .set_watch(slot, Watch { reads, timer });
        self.world.forget(expired.map(|(_, ticket)| ticket));
    }

    /// Handles a condition's timer: a level has crossed a limit, a deadline has come, or a rate table
    /// has reached its next row.
    pub(crate) fn fire_timer(&mut self, event: u8) {
        let slot = self.slot;
        let state = self.event_state_mut(event);
        state.set_watch(
            slot,
            Watch {
                timer: None,
                ..state.watch(slot)
            },
        );
        self.request_review_of(event);
    }

    /// Evaluates part of a rule on the present state, even in mid-event, without subscribing to
    /// anything.
    pub(crate) fn peek<V: Host<Model = H::Model>, T>(
        &mut self,
        event: u8,
        evaluate: impl FnOnce(&View<'_, V>) -> T,
    ) -> T {
        self.peek_for(Reading::Ceiling, event, evaluate)
    }

    pub(super) fn peek_for<V: Host<Model = H::Model>, T>(
        &mut self,
        reading: Reading,
        event: u8,
        evaluate: impl FnOnce(&View<'_, V>) -> T,
    ) -> T {
        self.world.refresh_watched();
        let notes = Notes::new(reading);
        let slot = if Live::<V>::IS_MODEL { 0 } else { self.slot };
        let value = evaluate(&View::new(self.world, slot, &notes));
        if notes.faulty.get() {
            self.live().report_fault(event);
        }
        value
    }

    #[cold]
    fn report_fault(&mut self, event: u8) {
        if let Some(fault) = self.world.fault.take() {
            self.blame_event(event, fault);
        }
    }

    /// Records an error at the event's declaration.
    #[cold]
    pub(crate) fn blame_event(&mut self, event: u8, cause: ErrorKind) {
        if event == WAIT {
            self.blame_action(self.activity().record.kind, cause);
        } else if let Some(rule) = Rule::<H>::of(event) {
            let error = self.error_at(cause, rule.location);
            self.world
                .report(error.about(H::Events::NAMES[usize::from(event)]));
        }
    }

    #[inline(always)]
    pub(super) fn event_state(&self, event: u8) -> &EventState {
        self.population().event(event)
    }

    #[inline(always)]
    pub(super) fn event_state_mut(&mut self, event: u8) -> &mut EventState {
        self.population_mut().event_mut(event)
    }
}
