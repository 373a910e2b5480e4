//! The handles through which a model inspects, pauses and cancels what it has scheduled.

use super::state::Booking;
use crate::checkpoint::format::{serialize_as_stored, stored_enum, stored_struct};
use crate::declare::Model;
use crate::support::Lineage;
use crate::time::{Priority, Recurrence};
use crate::world::{Command, Context, World};

/// Identifies one booking. Once that booking has ended it finds nothing, even if its index is reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Reference {
    pub(super) serial: u64,
    pub(super) index: u32,
    pub(super) kind: u16,
    pub(super) lineage: Lineage,
}

impl Reference {
    pub(super) const VOID: Self = Self {
        serial: u64::MAX,
        index: 0,
        kind: 0,
        lineage: Lineage::ANY,
    };

    #[inline]
    fn booking<M: Model>(self, world: &World<M>) -> Option<&Booking> {
        let booking = M::with_host(self.kind, |host| host.booking(world, self.index))?;
        (booking.serial == self.serial && booking.lineage.agrees_with(self.lineage))
            .then_some(booking)
    }

    #[inline]
    fn command<C: Context>(self, context: &mut C, command: Command) -> bool {
        let world = context.live().world;
        let found = self.booking(world).is_some();
        if found {
            C::Model::with_host(self.kind, |host| host.command(world, self.index, command));
        }
        found
    }
}

/// An event that was scheduled to happen once. Dropping the handle does not cancel it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct EventHandle {
    pub(super) reference: Reference,
    pub(super) time: f64,
    pub(super) priority: Priority,
}

/// What has become of an event.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum EventStatus {
    /// It is yet to fire.
    Pending,
    /// It has fired, or is firing now.
    Fired,
    /// It was cancelled, or its agent was removed.
    Cancelled,
    /// It is over, but eight million events have been scheduled since, and how it ended is no
    /// longer known.
    Forgotten,
}

impl EventHandle {
    /// The time for which it was scheduled.
    #[must_use]
    pub fn time(self) -> f64 {
        self.time
    }

    /// Its place among the events of its instant.
    #[must_use]
    pub fn priority(self) -> Priority {
        self.priority
    }

    /// What has become of the event.
    pub fn status(self, context: &impl Context) -> EventStatus {
        let world = context.world();
        if self.reference.booking(world).is_some() {
            return EventStatus::Pending;
        }
        match world.cancel_log.was_cancelled(self.reference.serial) {
            Some(false) => EventStatus::Fired,
            None if self.time <= world.now() => EventStatus::Forgotten,
            Some(true) | None => EventStatus::Cancelled,
        }
    }

    /// Cancels the event and drops its data. False, with nothing done, if it was not pending.
    #[inline]
    pub fn cancel(self, context: &mut impl Context) -> bool {
        self.reference.command(context, Command::Cancel)
    }
}

/// A recurring schedule. Dropping the handle does not stop it, and once the schedule is over the
/// handle does nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ScheduleHandle(pub(super) Reference);

impl ScheduleHandle {
    /// Drops the next firing, and queues no other until [`resume`](Self::resume).
    pub fn pause(self, context: &mut impl Context) {
        self.0.command(context, Command::Pause);
    }

    /// Ends a pause. The next firing is one interval from now, but not before the `start`.
    pub fn resume(self, context: &mut impl Context) {
        self.0.command(context, Command::Resume);
    }

    /// Ends the schedule for good.
    pub fn stop(self, context: &mut impl Context) {
        self.0.command(context, Command::Cancel);
    }

    /// Whether the schedule is not yet over. A paused one is active.
    pub fn is_active(self, context: &impl Context) -> bool {
        self.recurrence(context).is_some()
    }

    /// Whether it is active, but paused.
    pub fn is_paused(self, context: &impl Context) -> bool {
        self.recurrence(context)
            .is_some_and(|recurrence| recurrence.paused)
    }

    /// How often it has fired, counting a firing under way; none once it is over.
    pub fn firings(self, context: &impl Context) -> Option<u64> {
        Some(self.recurrence(context)?.firings)
    }

    /// The time of the next firing; none if it is paused, over, or firing now.
    pub fn next_time(self, context: &impl Context) -> Option<f64> {
        self.0.booking(context.world())?.time
    }

    fn recurrence(self, context: &impl Context) -> Option<&Recurrence> {
        self.0.booking(context.world())?.recurrence.as_deref()
    }
}

stored_struct! { Reference as StoredReference { serial, index, kind; lineage } }
stored_struct! { EventHandle as StoredEventHandle { reference, time, priority } }
serialize_as_stored! { EventHandle }
stored_enum! { EventStatus as StoredEventStatus { Pending, Fired, Cancelled, Forgotten } }
serialize_as_stored! { EventStatus }
serialize_as_stored! { ScheduleHandle }

#[cfg(feature = "checkpoints")]
impl crate::checkpoint::format::Stored for ScheduleHandle {
    type As = crate::checkpoint::format::StoredReference;

    fn store(self) -> Self::As {
        self.0.store()
    }

    fn load(stored: Self::As) -> crate::checkpoint::format::Loaded<Self> {
        Reference::load(stored).map(Self)
    }
}
