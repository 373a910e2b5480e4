//! Firing, pausing and cancelling a scheduled event that is in the agenda.

use super::scheduling::scheduled;
use super::state::{Booking, Payload};
use crate::declare::{EventSet, Host, Rule};
use crate::time::Recurrence;
use crate::trace::state::TraceKind;
use crate::world::{Command, Live, StreamRole};

/// An event with arguments, for [`Live::schedule`]. Its host lists it in `events(..)`.
///
/// ```
/// use modelly::prelude::*;
///
/// #[model(events(Delivery))]
/// struct Shop {
///     stock: u32,
/// }
///
/// struct Delivery(u32);
///
/// impl Event<Shop> for Delivery {
///     fn fire(&mut self, shop: &mut Live<Shop>) {
///         shop.stock += self.0;
///     }
/// }
///
/// let mut sim = Simulation::new(Shop { stock: 0 }, 1);
/// sim.schedule(at(2.0), Delivery(10));
/// sim.schedule(every(7.0).count(3), Delivery(5));
/// sim.run()?;
/// assert_eq!((sim.now(), sim.model().stock), (21.0, 25));
/// # Ok::<(), modelly::Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an event for `{H}`",
    label = "not an event for `{H}`",
    note = "declare it with `conditional_event! {{ {Self} for {H} {{ .. }} }}`, or write `impl Event<{H}> for {Self}`"
)]
pub trait Event<H: Host> {
    #[doc(hidden)]
    const RULE: Option<Rule<H>> = None;

    /// The event happens. A recurring schedule fires the same value each time.
    fn fire(&mut self, host: &mut Live<'_, H>);
}

impl<H: Host> Live<'_, H> {
    /// Fires one of this host's events.
    #[inline]
    pub(crate) fn fire_scheduled(&mut self, index: u32) {
        let agenda = &mut self.population_mut().agenda;
        let Some(item) = agenda.get_mut(index) else {
            return;
        };
        let Some(mut payload) = item.payload.take() else {
            return;
        };
        let Booking { serial, .. } = item.booking;
        (item.booking.time, item.booking.ticket) = (None, None);
        let firing = item.booking.recurrence.as_deref_mut().map(Recurrence::fire);
        let is_monitor = item.booking.is_monitor();
        if firing.is_none() {
            agenda.remove(index);
        }

        if !is_monitor {
            self.trace_event(TraceKind::Fired, payload.kind());
        }
        let role = payload
            .kind()
            .map_or(StreamRole::Behaviour, StreamRole::Effect);
        self.run_hook(role, |host| match &mut payload {
            Payload::Event(event) => event.fire(host),
            Payload::Closure(closure) => closure.call(host, firing.unwrap_or_default()),
        });

        // A recurring schedule is still booked unless the hook ended it, and then another event may
        // have taken its index.
        if let Some(item) = self.population_mut().agenda.get_mut(index)
            && item.booking.serial == serial
        {
            item.payload = Some(payload);
            self.queue_next_firing(index);
        }
    }

    pub(crate) fn command(&mut self, index: u32, command: Command) {
        let Some(Booking {
            recurrence: Some(recurrence),
            time,
            ticket,
            ..
        }) = self
            .population_mut()
            .agenda
            .get_mut(index)
            .map(|item| &mut item.booking)
        else {
            return self.unbook(index);
        };
        match command {
            Command::Cancel => self.unbook(index),
            Command::Pause => {
                (recurrence.paused, *time) = (true, None);
                let ticket = ticket.take();
                self.world.forget(ticket);
            }
            Command::Resume if recurrence.paused => {
                recurrence.resume();
                self.queue_next_firing(index);
            }
            Command::Resume => {}
        }
    }

    /// Queues a schedule's next firing, or ends the schedule if it has none.
    fn queue_next_firing(&mut self, index: u32) {
        let now = self.world.now();
        let population = H::population_mut(&mut self.world.populations);
        let Some(item) = population.agenda.get_mut(index) else {
            return;
        };
        let kind = item.payload.as_ref().and_then(Payload::kind);
        let Booking {
            recurrence: Some(recurrence),
            time: None,
            priority,
            ..
        } = &mut item.booking
        else {
            return;
        };
        if recurrence.paused {
            return;
        }
        let (priority, location) = (*priority, recurrence.origin.location);
        let is_monitor = recurrence.plan.is_monitor;
        let next = recurrence.next(now, self.world.streams.get(recurrence.streams[0]));
        let next = next.map_err(|cause| {
            let name = kind.map_or("closure", |kind| H::Events::NAMES[usize::from(kind)]);
            self.error_at(cause.into(), location).about(name)
        });
        let Some(time) = self.or_report(next).flatten() else {
            if is_monitor {
                self.world.monitors.retain(|&other| other != index);
            }
            return self.unbook(index);
        };
        let ticket = if is_monitor {
            None
        } else {
            self.world.queue(time, priority, scheduled::<H>(index))
        };
        if let Some(item) = self.population_mut().agenda.get_mut(index) {
            (item.booking.time, item.booking.ticket) = (Some(time), ticket);
        }
    }

    #[inline]
    fn unbook(&mut self, index: u32) {
        if let Some(item) = self.population_mut().agenda.remove(index) {
            self.world.cancel_log.note_cancelled(item.booking.serial);
            self.world.forget(item.booking.ticket);
        }
    }

    /// Cancels a removed agent's events.
    #[inline]
    pub(crate) fn abandon_events(&mut self) {
        while let Some(index) = self.population().agenda.first_of(self.slot) {
            self.unbook(index);
        }
    }
}
