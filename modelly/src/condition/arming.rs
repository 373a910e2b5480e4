//! The life of one instance of a conditional event: armed, fired, and armed again or detached.

use super::state::{Instance, Status};
use crate::declare::{EventSet, Host, Repeat, Rule, Timing};
use crate::random::Sampled;
use crate::trace::state::TraceKind;
use crate::world::{Access, Due, Live, StreamRole};

impl<H: Host> Live<'_, H> {
    /// Evaluates the event's condition and rate on this host, and arms or disarms it to match.
    #[inline(always)]
    pub(super) fn review_instance(&mut self, event: u8) {
        let Some(rule) = Rule::<H>::of(event) else {
            return;
        };
        let status = self.status(event);
        if matches!(status, Status::Detached | Status::Firing) {
            return;
        }
        // This is `None` if `when` is false, and otherwise the rate, or 0 where no rate is needed. The
        // rate is evaluated only if `when` holds, so that `when` can guard it.
        let rate_if_true = self.track(
            event,
            self.slot,
            #[inline(always)]
            |host| {
                rule.holds(host).then(
                    #[inline(always)]
                    || match rule.timing {
                        _ if status == Status::Spent => 0.0,
                        Timing::Rate {
                            own,
                            shared: Some(shared),
                            ..
                        } if Self::IS_MODEL => match own(host) {
                            0.0 => 0.0,
                            own => own * shared(&host.of_model()),
                        },
                        Timing::Rate { own, .. } => own(host),
                        Timing::After { .. } => 0.0,
                    },
                )
            },
        );
        match (rate_if_true, status) {
            (Some(_), Status::Disarmed) => self.trace_event(TraceKind::Armed, Some(event)),
            (None, Status::Armed(_)) => self.trace_event(TraceKind::Disarmed, Some(event)),
            _ => {}
        }
        match (rate_if_true, status, &rule.timing) {
            (None, Status::Disarmed, _) | (Some(_), Status::Spent, _) => {}
            (
                None,
                _,
                Timing::After {
                    accumulates: true, ..
                },
            ) => {
                self.live().pause_delay(event);
                self.set_status(event, Status::Disarmed);
            }
            (None, ..) => self.set_status(event, Status::Disarmed),
            (Some(rate), Status::Armed(_), Timing::Rate { .. })
                if Self::IS_MODEL && !H::OWN_STREAMS =>
            {
                self.set_sole_rate(event, rate);
            }
            (Some(rate), _, Timing::Rate { .. }) => self.set_rate(event, rate),
            (Some(_), Status::Disarmed, Timing::After { .. }) => self.draw_occurrence(event, rule),
            (Some(_), ..) => {}
        }
        self.note_reaction(event);
    }

    /// Arms an `after:` event by drawing its delay and queueing an entry for that time.
    #[inline(always)]
    fn draw_occurrence(&mut self, event: u8, rule: &Rule<H>) {
        let Timing::After {
            sample,
            accumulates,
            ..
        } = rule.timing
        else {
            return;
        };
        let stream = self.stream_for(StreamRole::Delay(event));
        let left = accumulates.then(|| self.clock_mut(event).left).flatten();
        let left = left.map(|time| Sampled {
            time,
            is_random: false,
        });
        match left.map_or_else(|| self.draw_time("delay", stream, sample), Ok) {
            Ok(delay) => {
                if accumulates {
                    self.clock_mut(event).left = Some(delay.time);
                }
                let time = self.world.time_after(delay);
                let target = self.target(Due::Condition(event));
                let instance = match self.world.queue(time, rule.priority, target) {
                    Some(ticket) => Instance::Queued { time, ticket },
                    None => Instance::Unqueued(Status::Armed(None)),
                };
                self.set_instance(event, instance);
            }
            Err(cause) => self.live().blame_event(event, cause),
        }
    }

    /// Fires an event whose entry was just popped, or whose host was just picked from the rate bins.
    #[inline(always)]
    pub(crate) fn fire_condition(&mut self, event: u8) {
        H::Events::each_kind(
            #[inline(always)]
            |each| {
                if each == event
                    && let Some(rule) = Rule::of(each)
                {
                    self.fire_rule(each, rule);
                }
            },
        );
    }

    #[inline(always)]
    fn fire_rule(&mut self, event: u8, rule: &Rule<H>) {
        self.trace_event(TraceKind::Fired, Some(event));
        match rule.timing {
            // Waiting times are memoryless, so a repeating `rate:` event can simply stay armed.
            Timing::Rate { .. } if rule.repeat == Repeat::WhileTrue => {
                return self.run_hook(StreamRole::Effect(event), rule.then);
            }
            Timing::Rate { .. } => self.set_status(event, Status::Firing),
            Timing::After { accumulates, .. } => {
                self.set_instance(event, Instance::Unqueued(Status::Firing));
                if accumulates {
                    self.clock_mut(event).left = None;
                }
            }
        }
        self.run_hook(StreamRole::Effect(event), rule.then);
        // The hook may have attached or detached the event, or removed its host.
        if self.status(event) != Status::Firing {
            return;
        }
        let status = match rule.repeat {
            Repeat::Never => return self.detach_event(event),
            Repeat::WhileTrue => Status::Disarmed,

            Repeat::OnRise => Status::Spent,
        };
        self.set_instance(event, Instance::Unqueued(status));
        if Self::IS_MODEL {
            self.request_review_of(event);
        } else {
            self.request_review();
        }
    }

    /// Detaches a removed agent's events.
    #[inline]
    pub(crate) fn abandon_conditions(&mut self) {
        H::Events::each_kind(|event| {
            if Rule::<H>::of(event).is_some() {
                self.detach_event(event);
            }
        });
    }

    #[inline(always)]
    pub(super) fn detach_event(&mut self, event: u8) {
        self.set_status(event, Status::Detached);
        self.untrack(event, self.slot);
        if Rule::<H>::of(event).is_some_and(Rule::has_clock) {
            self.clock_mut(event).left = None;
        }
    }

    #[inline(always)]
    pub(super) fn status(&self, event: u8) -> Status {
        self.instance(event).status()
    }

    #[inline(always)]
    pub(super) fn instance(&self, event: u8) -> Instance {
        self.population().instances.get(event, self.slot)
    }

    #[inline(always)]
    pub(super) fn set_instance(&mut self, event: u8, instance: Instance) {
        let instances = &mut self.world.population_mut::<H>().instances;
        instances.set(event, self.slot, instance);
    }

    /// Sets an instance's status, and withdraws it from the event list or the rate bins.
    #[inline(always)]
    pub(super) fn set_status(&mut self, event: u8, status: Status) {
        let is_rate = Rule::<H>::is_rate(event);
        if is_rate && matches!(self.status(event), Status::Armed(_)) {
            self.set_rate(event, 0.0);
        }
        let former = self.instance(event);
        self.set_instance(event, Instance::Unqueued(status));
        if !is_rate {
            self.world.forget(former.ticket());
        }
        self.note_reaction(event);
    }
}
