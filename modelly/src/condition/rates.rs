//! Keeping the clock of `rate:` events in step with each host's rate, and firing from it.

use super::state::{Instance, Reader, Status};
use crate::declare::{Host, Rule};
use crate::world::Live;

impl<H: Host> Live<'_, H> {
    /// Arms an instance at this rate.
    #[inline(always)]
    pub(super) fn set_rate(&mut self, event: u8, rate: f64) {
        let slot = self.slot;
        let population = self.population_mut();
        let armed = |place| Instance::Unqueued(Status::Armed(place));
        if Self::IS_MODEL {
            *population.instance_mut(event, 0) = armed(None);
            return self.set_sole_rate(event, rate);
        }
        if let Status::Armed(Some(place)) = population.instance(event, slot).status() {
            let bins = &mut population.event_mut(event).hazard.bins;
            if bins.rate(place) == rate {
                return;
            }
            if let Some(moved) = bins.remove(place) {
                *population.instance_mut(event, moved) = armed(Some(place));
            }
        }
        let bins = &mut population.event_mut(event).hazard.bins;
        *population.instance_mut(event, slot) =
            armed((rate > 0.0).then(|| bins.insert(slot, rate)));
        self.publish(event);
    }

    /// The model is the only host of its events, so they have no pool to pick from.
    #[inline(always)]
    pub(super) fn set_sole_rate(&mut self, event: u8, rate: f64) {
        let position = self.event_state(event).hazard.position;
        self.world.rates.set(position, rate);
    }

    /// Tells the clock the event's total rate.
    #[inline(always)]
    fn publish(&mut self, event: u8) {
        let hazard = &self.event_state(event).hazard;
        let (position, mut total) = (hazard.position, hazard.bins.total());
        if Rule::<H>::of(event).and_then(Rule::shared_rate).is_some() {
            match hazard.shared {
                Some(shared) if total > 0.0 => total *= shared,
                None if total == 0.0 => {}
                // The pool has its first member or has lost its last, perhaps in mid-event.
                _ => {
                    total = 0.0;
                    self.event_state_mut(event).hazard.shared = Some(0.0);
                    Live::<H>::new(self.world, Reader::SHARED).request_review_of(event);
                }
            }
        }
        self.world.rates.set(position, total);
    }

    /// Evaluates the event's `shared_rate`, or stops following it if no host has a use for it. It
    /// may then be undefined, as a share of nobody is.
    #[inline(always)]
    pub(super) fn review_shared_rate(&mut self, event: u8) {
        let Some(shared_rate) = Rule::<H>::of(event).and_then(Rule::shared_rate) else {
            return;
        };
        let total = self.event_state(event).hazard.bins.total();
        let shared = if total > 0.0 {
            Some(self.track(event, Reader::SHARED, shared_rate))
        } else {
            self.untrack(event, Reader::SHARED);
            None
        };
        let hazard = &mut self.event_state_mut(event).hazard;
        hazard.shared = shared;
        let position = hazard.position;
        self.world
            .rates
            .set(position, total * shared.unwrap_or(0.0));
    }

    /// Picks the host of a candidate that the clock drew. False if thinning rejects it.
    #[inline(always)]
    pub(crate) fn pick_host(&mut self, event: u8) -> bool {
        if Self::IS_MODEL {
            return true;
        }
        let population = H::population_mut(&mut self.world.populations);
        let bins = &mut population.event_mut(event).hazard.bins;
        let (picked, soon) = bins.pick(&mut self.world.rates.rng);
        for slot in soon {
            population.warm(slot, true);
        }
        picked.inspect(|&slot| self.slot = slot).is_some()
    }
}
