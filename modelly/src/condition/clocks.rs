//! Starting and stopping a host's clock for an event. `state/clocks.rs` says what the clocks are for.

use super::state::{Clock, Instance, Reader, Status};
use crate::declare::{EventSet, Host, Rule};
use crate::random::unit_exponential;
use crate::support::decimal;
use crate::time::{Key, Priority};
use crate::world::{Due, Live, StreamRole, Target};

impl<H: Host> Live<'_, H> {
    #[inline]
    pub(super) fn clock_mut(&mut self, event: u8) -> &mut Clock {
        let slot = self.slot;
        self.event_state_mut(event).clocks.get_mut(slot)
    }

    /// Notes what is left of a delay that accumulates, as its condition turns false.
    pub(super) fn pause_delay(&mut self, event: u8) {
        if let Instance::Queued { time, .. } = self.instance(event) {
            self.clock_mut(event).left = Some(decimal::sum(time, -self.world.now()).max(0.0));
        }
    }

    /// Arms a `rate:` event on a host that has its own streams.
    #[inline]
    pub(super) fn set_pace(&mut self, event: u8, pace: f64) {
        if self.event_state(event).clocks.get(self.slot).pace == pace {
            if pace == 0.0 {
                self.set_instance(event, Instance::Unqueued(Status::Armed(None)));
            }
            return;
        }
        self.stop_clock(event);
        if pace > 0.0 {
            self.start_clock(event, pace);
        }
        if Rule::<H>::has_thresholds(event) {
            self.update_total_rate(event);
        }
    }

    /// The time, or else the pressure, that the event's clocks run on.
    #[inline]
    fn clock_reading(&self, event: u8) -> f64 {
        let now = self.world.now();
        if Rule::<H>::has_thresholds(event) {
            self.event_state(event).clocks.pressure.at(now)
        } else {
            now
        }
    }

    fn stop_clock(&mut self, event: u8) {
        let (slot, reading) = (self.slot, self.clock_reading(event));
        let former = self.instance(event);
        self.set_instance(event, Instance::Unqueued(Status::Armed(None)));
        self.world.forget(former.ticket());
        let clocks = &mut self.event_state_mut(event).clocks;
        let clock = clocks.get_mut(slot);
        let Clock { pace, due, .. } = *clock;
        clock.pace = 0.0;
        // At a pace so low that it would never run out, it has not moved.
        if pace > 0.0 && due.is_finite() {
            clock.left = Some(((due - reading) * pace).max(0.0));
        }
        if pace > 0.0 && Rule::<H>::has_thresholds(event) {
            clocks.thresholds.remove(&(Key::of(due), slot));
        }
    }

    fn start_clock(&mut self, event: u8, pace: f64) {
        let (slot, stream) = (self.slot, self.stream_for(StreamRole::Delay(event)));
        let left = (self.clock_mut(event).left)
            .unwrap_or_else(|| unit_exponential(self.world.streams.get(stream)));
        let due = self.clock_reading(event) + left / pace;
        *self.clock_mut(event) = Clock {
            left: Some(left),
            pace,
            due,
        };
        if Rule::<H>::has_thresholds(event) {
            self.event_state_mut(event)
                .clocks
                .thresholds
                .insert((Key::of(due), slot));
        } else if let Some(ticket) =
            self.world
                .queue(due, Priority::Default, self.target(Due::Condition(event)))
        {
            self.set_instance(event, Instance::Queued { time: due, ticket });
        }
    }

    /// Gives a clock a new draw, and lets it run on at its pace.
    fn wind_clock(&mut self, event: u8) {
        let pace = self.clock_mut(event).pace;
        self.stop_clock(event);
        self.clock_mut(event).left = None;
        self.set_pace(event, pace);
    }

    /// Draws every clock of a `rate:` event afresh, so that a new seed takes effect at once. Waiting times are
    /// memoryless, so the law of the run is unchanged.
    pub(crate) fn wind_all_clocks(&mut self) {
        H::Events::each_kind(|event| {
            if H::OWN_STREAMS && Rule::<H>::is_rate(event) {
                for (slot, clock) in self.event_state(event).clocks.drawn().collect::<Vec<_>>() {
                    self.slot = slot;
                    if clock.pace > 0.0 {
                        self.wind_clock(event);
                    } else {
                        self.clock_mut(event).left = None;
                    }
                }
            }
        });
    }

    /// Keeps an entry in the event list for the first threshold that this `shared_rate` will reach.
    pub(super) fn follow_pressure(&mut self, event: u8, shared: f64) {
        let now = self.world.now();
        let clocks = &mut self.event_state_mut(event).clocks;
        let time = clocks.press(shared, now);
        if clocks.next.map_or(f64::INFINITY, |(queued, _)| queued) == time {
            return;
        }
        let former = clocks.next.take();
        self.world.forget(former.map(|(_, ticket)| ticket));
        let target = Target {
            index: Reader::SHARED,
            kind: H::KIND,
            due: Due::Condition(event),
        };
        let ticket = self.world.queue(time, Priority::Default, target);
        self.event_state_mut(event).clocks.next = ticket.map(|ticket| (time, ticket));
    }

    /// Handles the entry of a clock that has run out, and points this handle at its host. False if thinning
    /// rejects the event.
    pub(crate) fn run_out_clock(&mut self, event: u8) -> bool {
        if Rule::<H>::has_thresholds(event) {
            let clocks = &mut self.event_state_mut(event).clocks;
            clocks.next = None;
            let Some(&(_, slot)) = clocks.thresholds.first() else {
                return false;
            };
            self.slot = slot;
        }
        self.set_instance(event, Instance::Unqueued(Status::Armed(None)));
        self.wind_clock(event);
        self.survives_thinning(event, self.world.now())
    }
}
