//! The loop behind every run: fire an event, then deal with its consequences.

use std::mem;
use std::panic::Location;

use super::{Ending, Simulation};
use crate::declare::Model;
use crate::error::{Error, ErrorKind, Result};
use crate::support::AgentKey;
use crate::time::Key;
use crate::world::Target;

impl<M: Model> Simulation<M> {
    /// Runs the events up to `until`, or only the first of them. If the run `is_open_ended`, `until` is
    /// at most a pause in it.
    pub(super) fn advance(
        &mut self,
        until: Key,
        only_one: bool,
        is_open_ended: bool,
        caller: &'static Location<'static>,
    ) -> Result<Ending> {
        let mut done = false;
        loop {
            if !self.world.alert.get() {
                self.world.review_conditions();
            }
            if self.world.alert.get() && self.finish_event(caller)? {
                return Ok(Ending::Stopped);
            }
            if is_open_ended && self.is_spent() {
                return Ok(Ending::Exhausted);
            }
            if done || !self.fire_next(until, !only_one) {
                let exhausted = self.world.list.pending() == 0 && self.world.sampler.is_silent();
                return Ok(if exhausted {
                    Ending::Exhausted
                } else {
                    Ending::TimeReached
                });
            }
            done = only_one;
            self.guard_instant(caller);
        }
    }

    /// Fires the next event, from the event list or the rate sampler. False if none is due by `until`.
    #[inline(always)]
    fn fire_next(&mut self, until: Key, and_wake: bool) -> bool {
        let world = &mut self.world;
        loop {
            // A `rate:` event comes after all else at its time, so the rate sampler is not asked while
            // the present instant still has entries.
            let asks_sampler = M::RATES > 0
                && (world.list.is_empty() || world.list.is_alone(Key::of(world.now())));
            let candidate = if asks_sampler {
                world.sampler.next(M::RATES, world.now())
            } else {
                f64::INFINITY
            };
            let due = Key::of(candidate);
            let limit = if asks_sampler { until.min(due) } else { until };
            let warm = |target: Target| {
                M::with_host(target.kind, |host| host.warm(&world.populations, target));
            };
            let Some(entry) = world.list.pop(limit, warm) else {
                if candidate == f64::INFINITY || due > until {
                    return false;
                }
                let (kind, event) = world.sampler.take(M::RATES, candidate);
                if M::with_host(
                    kind,
                    #[inline(always)]
                    |host| host.fire_rate(world, event, candidate),
                ) {
                    self.events += 1;
                    return true;
                }
                // The candidate was rejected, so another is drawn.
                continue;
            };
            let ran = M::with_host(
                entry.target.kind,
                #[inline(always)]
                |host| host.fire(world, entry, and_wake),
            );
            if ran > 0 {
                self.events += ran;
                return true;
            }
            // The entry had been cancelled.
            world.list.discard();
        }
    }

    /// Deals with what the last event left: the ledger's jobs, reviews, idle agents, removals and
    /// errors. Returns true if a stop was requested.
    #[inline]
    pub(super) fn finish_event(&mut self, caller: &'static Location<'static>) -> Result<bool> {
        loop {
            // Conditions are reviewed after the grants are made, and may then give the ledger new
            // jobs.
            while !self.world.error.is_some()
                && let Some(job) = self.world.parts.ledger.next_job()
            {
                self.world.work(job);
                self.jobs += 1;
                self.guard_instant(caller);
            }
            self.world.review_conditions();
            if self.world.error.is_some() {
                break;
            }
            if !self.world.parts.ledger.has_jobs() {
                let Some(AgentKey { kind, slot }) = self.world.left_idle.pop_first() else {
                    break;
                };
                M::with_host(kind, |host| host.check_idle(&mut self.world, slot));
                self.jobs += 1;
                self.guard_instant(caller);
            }
        }
        if mem::take(&mut self.is_check_due) && !self.world.error.is_some() {
            self.world.check_progress(caller);
        }
        self.release_removed();
        self.world.take_error()?;
        self.world.alert.set(false);
        Ok(mem::take(&mut self.world.stop_requested))
    }

    #[inline(always)]
    pub(super) fn release_removed(&mut self) {
        while let Some(AgentKey { kind, slot }) = self.world.removed.pop() {
            M::with_host(kind, |host| host.release(&mut self.world, slot));
        }
    }

    #[inline(always)]
    pub(super) fn guard_instant(&mut self, caller: &'static Location<'static>) {
        if self.events + self.jobs >= self.guard.due {
            self.check_instant(caller);
        }
    }

    #[cold]
    fn check_instant(&mut self, caller: &'static Location<'static>) {
        /// A deadlock may keep a run from ever ending, so a long one is checked on the way.
        const EVENTS_BETWEEN_CHECKS: u64 = 1 << 22;

        if self.events >= self.checked + EVENTS_BETWEEN_CHECKS {
            (self.checked, self.is_check_due) = (self.events, true);
            self.world.alert.set(true);
        }
        let (world, now) = (&self.world, self.world.now());
        let limit = || world.instant_limit();
        if let Some(events) = self.guard.overrun(now, self.events + self.jobs, limit) {
            let next = self.upcoming().next();
            let agent = next.and_then(|next| next.agent);
            let error = Error::new(ErrorKind::EndlessInstant { events }, now, agent, caller);
            self.world.report(match next {
                Some(next) => error.about(next.name),
                None => error,
            });
        }
    }
}
