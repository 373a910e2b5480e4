//! Thinning: a rate that varies smoothly proposes events at its ceiling, and each is kept with the
//! probability of the true rate over that. The result is exact (Lewis and Shedler, 1979).

use rand::RngExt;

use super::state::Status;
use crate::declare::{Host, Rule};
use crate::world::{Access, Live, Reading, StreamRole};

impl<H: Host> Live<'_, H> {
    /// Whether a candidate for this time is to fire. Nothing else happens before then, but the clock may not
    /// have moved yet.
    #[inline(always)]
    pub(crate) fn survives_thinning(&mut self, event: u8, time: f64) -> bool {
        !self.event_state(event).hazard.is_smooth || self.live().thin(event, time)
    }

    #[inline(never)]
    fn thin(&mut self, event: u8, time: f64) -> bool {
        let Some(rule) = Rule::<H>::of(event) else {
            return true;
        };
        let shared = self.event_state(event).hazard.shared.unwrap_or(1.0);
        let (ceiling, rate) = (
            self.armed_rate(event) * shared,
            self.current_rate(event, rule, Reading::ValueAt(time)),
        );
        let stream = self.stream_for(StreamRole::Delay(event));
        let rng = if H::OWN_STREAMS {
            self.world.streams.get(stream)
        } else {
            &mut self.world.sampler.rng
        };
        ceiling * rng.random::<f64>() < rate
    }

    /// The rate at which this host is armed. For an agent, it leaves out any `shared_rate`.
    pub(super) fn armed_rate(&self, event: u8) -> f64 {
        let state = self.event_state(event);
        match self.status(event) {
            _ if H::OWN_STREAMS => state.clocks.get(self.slot).pace,
            _ if Self::IS_MODEL => self.world.sampler.rate(state.hazard.position),
            Status::Armed(Some(place)) => state.hazard.bins.rate(place),
            _ => 0.0,
        }
    }
}
