//! Scheduling an event: turning a timetable into a booking and an entry in the event list.

use std::panic::Location;

use super::handle::Reference;
use super::state::{Booking, Payload};
use super::{EventHandle, ScheduleHandle};
use crate::declare::{EventOf, EventSet, Host};
use crate::error::{ErrorKind, Result};
use crate::random::{Delay, Sampled};
use crate::time::{Every, Moment, Origin, Priority, Recurrence, When};
use crate::world::{Due, Live, StreamRole, Target};

/// When to fire: [`at`](crate::at) a time, [`after`](crate::after) a delay, or
/// [`every`](crate::every) so often.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not say when an event happens",
    label = "expected `at(time)`, `after(delay)` or `every(interval)`"
)]
pub trait Timetable {
    /// [`EventHandle`] or [`ScheduleHandle`].
    type Handle;

    /// The handle of an event that could not be scheduled.
    #[doc(hidden)]
    const VOID: Self::Handle;

    #[doc(hidden)]
    #[track_caller]
    fn book<H: Host>(
        self,
        owner: &mut Live<'_, H>,
        payload: Payload<H>,
    ) -> Result<Self::Handle, ErrorKind>;
}

impl<H: Host> Live<'_, H> {
    /// Schedules one of this host's listed events. The event is the host's, and dies with it.
    ///
    /// With a time in the past or a bad delay, nothing is scheduled and the run ends with an error.
    #[inline]
    #[track_caller]
    pub fn schedule<T: Timetable, E: EventOf<H>>(&mut self, when: T, event: E) -> T::Handle {
        let booked = self.try_schedule(when, event);
        self.or_report(booked).unwrap_or(T::VOID)
    }

    /// As [`schedule`](Self::schedule), but the error is the caller's to handle.
    ///
    /// # Errors
    /// If the time is past, a delay or schedule is bad, or the agent has been removed.
    #[inline]
    #[track_caller]
    pub fn try_schedule<T: Timetable, E: EventOf<H>>(
        &mut self,
        when: T,
        event: E,
    ) -> Result<T::Handle> {
        match when.book(self, Payload::Event(event.wrap())) {
            Ok(handle) => Ok(handle),
            Err(cause) => Err(self
                .error(cause)
                .about(H::Events::NAMES[usize::from(E::KIND)])),
        }
    }

    /// As [`schedule`](Self::schedule), for a closure. It is given this host, and keeps no state of
    /// its own: that belongs in the model, where forks and checkpoints find it.
    #[inline]
    #[track_caller]
    pub fn schedule_fn<T: Timetable>(
        &mut self,
        when: T,
        closure: impl Fn(&mut Live<'_, H>) + Send + Sync + 'static,
    ) -> T::Handle {
        let closure = self.closure(move |host, _| closure(host));
        let booked = when.book(self, Payload::Closure(closure));
        self.or_blame(booked).unwrap_or(T::VOID)
    }

    /// Starts a schedule whose drawn intervals come from the first of the `streams`.
    #[track_caller]
    pub(crate) fn book_recurring(
        &mut self,
        every: Every,
        payload: Payload<H>,
        streams: [u32; 2],
    ) -> Result<ScheduleHandle, ErrorKind> {
        self.check_exists()?;
        let (priority, now) = (every.priority, self.world.now());
        let origin = if every.is_code() {
            self.origin()
        } else {
            let location = Location::caller();
            Origin {
                location,
                number: None,
            }
        };
        let mut recurrence = Recurrence::new(every, streams, origin, now)?;
        let first = match recurrence.start() {
            Some(start) => Some(self.world.check_not_past(start)?),
            None => recurrence.next(now, self.world.streams.get(streams[0]))?,
        };
        Ok(first.map_or(Every::VOID, |first| {
            ScheduleHandle(self.enter(first, priority, Some(Box::new(recurrence)), payload))
        }))
    }

    /// Enters an event in the agenda and the event list.
    #[inline]
    fn enter(
        &mut self,
        time: f64,
        priority: Priority,
        recurrence: Option<Box<Recurrence>>,
        payload: Payload<H>,
    ) -> Reference {
        let (serial, index) = (
            self.world.cancel_log.issue(),
            self.population().agenda.vacancy(),
        );
        let lineage = self.population().lineage;
        let mut booking = Booking {
            serial,
            lineage,
            owner: self.slot,
            priority,
            time: Some(time),
            ticket: None,
            recurrence,
        };
        if booking.is_monitor() {
            self.world.monitors.push(index);
        } else {
            booking.ticket = self.world.queue(time, priority, scheduled::<H>(index));
        }
        self.population_mut().agenda.insert(booking, payload);
        Reference {
            serial,
            lineage,
            index,
            kind: H::KIND,
        }
    }
}

#[inline]
pub(super) fn scheduled<H: Host>(index: u32) -> Target {
    Target {
        index,
        kind: H::KIND,
        due: Due::Scheduled,
    }
}

#[diagnostic::do_not_recommend]
impl<D: Delay> Timetable for When<D> {
    type Handle = EventHandle;

    const VOID: EventHandle = EventHandle {
        reference: Reference::VOID,
        time: f64::INFINITY,
        priority: Priority::Default,
    };

    #[inline]
    fn book<H: Host>(
        self,
        owner: &mut Live<'_, H>,
        payload: Payload<H>,
    ) -> Result<EventHandle, ErrorKind> {
        owner.check_exists()?;
        let time = match self.moment {
            Moment::At(time) => owner.world.check_not_past(time)?,
            Moment::After(delay) => {
                let delay =
                    owner.draw_time("delay", owner.stream, |_, rng| Sampled::drawn(&delay, rng))?;
                owner.world.time_after(delay)
            }
        };
        Ok(EventHandle {
            reference: owner.enter(time, self.priority, None, payload),
            time,
            priority: self.priority,
        })
    }
}

#[diagnostic::do_not_recommend]
impl Timetable for Every {
    type Handle = ScheduleHandle;

    const VOID: ScheduleHandle = ScheduleHandle(Reference::VOID);

    fn book<H: Host>(
        self,
        owner: &mut Live<'_, H>,
        payload: Payload<H>,
    ) -> Result<ScheduleHandle, ErrorKind> {
        let role = payload
            .kind()
            .map_or(StreamRole::Behaviour, StreamRole::Delay);
        owner.book_recurring(self, payload, [owner.stream_for(role); 2])
    }
}
