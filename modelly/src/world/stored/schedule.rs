//! Scheduled events. Code cannot be stored, so the loading program must have scheduled it too.

use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::panic::Location;

use serde::{Deserialize, Serialize};

use super::SavedHost;
use crate::data::{Blob, SavedSet};
use crate::stored::{Loaded, Unsaved, damaged, ensure, unfit};
use crate::time::{Origin, Priority, Recurrence, StoredRecurrence};
use crate::world::agenda::{Agenda, Item};
use crate::world::{Booking, EventSet, Host, Payload, World};

/// A handle knows its event by its position here.
#[derive(Serialize, Deserialize)]
pub(super) struct StoredSchedule(Vec<Option<StoredEvent>>);

#[derive(Serialize, Deserialize)]
struct StoredEvent {
    serial: u64,
    owner: u32,
    priority: Priority,
    time: Option<f64>,
    /// Its kind and its data; none for a closure.
    event: Option<(u8, Blob)>,
    recurrence: Option<Box<StoredRecurrence>>,
    /// If it has code: its place in the order of such, and the line that scheduled it.
    code: Option<(NonZeroU32, String)>,
}

impl<H: Host> Item<H> {
    fn code(&self) -> Option<Origin> {
        if let Some(Payload::Closure(closure)) = &self.payload {
            return Some(closure.origin());
        }
        let recurrence = self.booking.recurrence.as_ref()?;
        recurrence.plan.is_code().then_some(recurrence.origin)
    }
}

impl StoredSchedule {
    pub fn new<H: SavedHost>(agenda: &Agenda<H>) -> Result<Self, Unsaved> {
        let events = agenda
            .items
            .iter()
            .map(|item| item.as_ref().map(StoredEvent::new).transpose());
        events.collect::<Result<_, _>>().map(Self)
    }

    pub fn load<H: SavedHost>(
        self,
        world: &mut World<H::Model>,
        set_up: &World<H::Model>,
        caller: &'static Location<'static>,
    ) -> Loaded {
        let items = set_up.population::<H>().agenda.items.iter().flatten();
        let twins: BTreeMap<_, _> = items
            .filter_map(|item| Some((item.code()?.number?, item)))
            .collect();
        let (hosts, mut vacant) = (H::population_mut(&mut world.populations), Vec::new());
        for event in self.0 {
            let Some(event) = event else {
                vacant.push(hosts.agenda.vacancy());
                hosts.agenda.items.push(None);
                continue;
            };
            let has_stream = event
                .recurrence
                .iter()
                .all(|every| world.streams.has(every.stream, 1));
            ensure(hosts.has(event.owner) && has_stream, "an event is nobody's")?;
            let twin = event.code.as_ref().map(|(number, line)| {
                let twin = twins
                    .get(number)
                    .copied()
                    .filter(|twin| event.is_like(twin));
                let twin = twin.filter(|_| set_up.set_up_code == world.set_up_code);
                twin.ok_or_else(|| missing(line, world.set_up_code, set_up.set_up_code))
            });
            let twin = twin.transpose()?;
            let (booking, payload) = event.load(twin, caller)?;
            hosts.agenda.insert(booking, payload);
        }
        hosts.agenda.free = vacant;
        Ok(())
    }
}

fn missing(line: &str, saved: u64, present: u64) -> String {
    let difference = if saved == present {
        "this simulation has no such one pending at the same times".to_owned()
    } else {
        format!("the saved simulation had scheduled {saved} outside hooks and this one {present}")
    };
    format!(
        "needs the closure or interval that was scheduled at {line}, but {difference}; \
         before loading, schedule the same ones in the same order"
    )
}

impl StoredEvent {
    fn new<H: SavedHost>(item: &Item<H>) -> Result<Self, Unsaved> {
        let code = item.code().map(|Origin { location, number }| {
            let why = "a hook scheduled a closure, or an interval of the model's own type, that is \
                       still pending; schedule a listed event with a built-in distribution instead";
            let number = number.ok_or_else(|| Unsaved(why.to_owned(), Some(location)));
            number.map(|number| (number, location.to_string()))
        });
        let Booking {
            serial,
            owner,
            priority,
            time,
            ref recurrence,
            ..
        } = item.booking;
        Ok(Self {
            serial,
            owner,
            priority,
            time,
            event: match &item.payload {
                Some(Payload::Event(event)) => Some((event.kind(), event.save()?)),
                _ => None,
            },
            recurrence: recurrence.as_ref().map(|every| Box::new(every.store())),
            code: code.transpose()?,
        })
    }

    fn is_like<H: Host>(&self, twin: &Item<H>) -> bool {
        let has_same_times = match (&self.recurrence, &twin.booking.recurrence) {
            (Some(stored), Some(every)) => stored.plan == every.store().plan,
            (None, None) => self.time == twin.booking.time,
            _ => false,
        };
        let kind = self.event.as_ref().map(|&(kind, _)| kind);
        has_same_times && kind == twin.payload.as_ref().and_then(Payload::kind)
    }

    fn load<H: SavedHost>(
        self,
        twin: Option<&Item<H>>,
        location: &'static Location<'static>,
    ) -> Loaded<(Booking, Payload<H>)> {
        let payload = match (self.event, twin.and_then(|twin| twin.payload.as_ref())) {
            (Some((kind, data)), _) => H::Events::load(kind.into(), &data)
                .transpose()
                .map_err(unfit)?
                .map(Payload::Event),
            (None, Some(Payload::Closure(closure))) => Some(Payload::Closure(closure.clone())),
            (None, _) => None,
        };
        let twin = twin.and_then(|twin| twin.booking.recurrence.as_deref());
        let origin = Origin {
            location,
            number: None,
        };
        let recurrence = self
            .recurrence
            .map(|stored| Recurrence::load(*stored, twin, origin));
        let booking = Booking {
            serial: self.serial,
            lineage: crate::lineage::Lineage::default(),
            owner: self.owner,
            priority: self.priority,
            time: self.time,
            ticket: None,
            recurrence: recurrence.transpose()?.map(Box::new),
        };
        Ok((
            booking,
            payload.ok_or_else(|| damaged("an event is unknown"))?,
        ))
    }
}
