//! Keeping the rate bins and the rate sampler in step with each host's rate, and picking a host to fire.

use super::state::{Instance, Reader, Status};
use crate::declare::{Host, Rule};
use crate::world::Live;

impl<H: Host> Live<'_, H> {
    /// Arms an instance at this rate. At a rate of zero it is armed, but is not in the rate bins.
    #[inline(always)]
    pub(super) fn set_rate(&mut self, event: u8, rate: f64) {
        if H::OWN_STREAMS {
            return self.set_pace(event, rate);
        }
        let slot = self.slot;
        let population = self.population_mut();
        let armed = |place| Instance::Unqueued(Status::Armed(place));
        if Self::IS_MODEL {
            population.instances.set(event, 0, armed(None));
            return self.set_sole_rate(event, rate);
        }
        if let Status::Armed(Some(place)) = population.instances.get(event, slot).status() {
            let bins = &mut population.event_mut(event).hazard.bins;
            if bins.rate(place) == rate {
                return;
            }
            if let Some(moved) = bins.remove(place) {
                population.instances.set(event, moved, armed(Some(place)));
            }
        }
        let bins = &mut population.event_mut(event).hazard.bins;
        let place = (rate > 0.0).then(
            #[inline(always)]
            || bins.insert(slot, rate),
        );
        population.instances.set(event, slot, armed(place));
        self.update_total_rate(event);
    }

    /// Sets the rate of one of the model's own events. With only one host, these need no rate bins.
    #[inline(always)]
    pub(super) fn set_sole_rate(&mut self, event: u8, rate: f64) {
        let position = self.event_state(event).hazard.position;
        self.world.sampler.set(position, rate);
    }

    /// Passes on a change to the rates of the event's hosts.
    #[inline(always)]
    pub(super) fn update_total_rate(&mut self, event: u8) {
        let total = self.total_own_rate(event);
        let mut shared = 1.0;
        if Rule::<H>::of(event).and_then(Rule::shared_rate).is_some() {
            match self.event_state(event).hazard.shared {
                Some(known) if total > 0.0 => shared = known,
                None if total == 0.0 => shared = 0.0,
                // The first host has a rate, or the last has none. This may be in mid-event, so the
                // `shared_rate` counts as zero until it is reviewed.
                _ => {
                    shared = 0.0;
                    self.event_state_mut(event).hazard.shared = Some(0.0);
                    Live::<H>::new(self.world, Reader::SHARED).request_review_of(event);
                }
            }
        }
        self.publish_rate(event, total, shared);
    }

    /// The total of the event's rate bins. Clocks have no total, and give their number instead.
    #[inline(always)]
    fn total_own_rate(&self, event: u8) -> f64 {
        let state = self.event_state(event);
        if H::OWN_STREAMS {
            state.clocks.thresholds.len() as f64
        } else {
            state.hazard.bins.total()
        }
    }

    #[inline(always)]
    fn publish_rate(&mut self, event: u8, total: f64, shared: f64) {
        if H::OWN_STREAMS {
            return self.follow_pressure(event, shared);
        }
        let position = self.event_state(event).hazard.position;
        self.world.sampler.set(position, total * shared);
    }

    /// Evaluates the event's `shared_rate`, or stops tracking it if no host has a positive rate. It
    /// may be undefined then, as infected / population is when the population is zero.
    #[inline(always)]
    pub(super) fn review_shared_rate(&mut self, event: u8) {
        let Some(shared_rate) = Rule::<H>::of(event).and_then(Rule::shared_rate) else {
            return;
        };
        let total = self.total_own_rate(event);
        let shared = if total > 0.0 {
            Some(self.track(event, Reader::SHARED, shared_rate))
        } else {
            self.untrack(event, Reader::SHARED);
            None
        };
        self.event_state_mut(event).hazard.shared = shared;
        self.publish_rate(event, total, shared.unwrap_or(0.0));
    }

    /// Picks the host for a candidate that the rate sampler drew, and points this handle at it.
    /// Returns false if the candidate is rejected.
    #[inline(always)]
    pub(crate) fn pick_host(&mut self, event: u8) -> bool {
        if Self::IS_MODEL {
            return true;
        }
        let population = H::population_mut(&mut self.world.populations);
        let bins = &mut population.event_mut(event).hazard.bins;
        let (picked, soon) = bins.pick(&mut self.world.sampler.rng);
        for slot in soon {
            population.warm(slot, true);
        }
        picked.inspect(|&slot| self.slot = slot).is_some()
    }
}
