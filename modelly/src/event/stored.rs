//! Scheduled events. Code cannot be stored, so the loading program must have scheduled it too.

use std::collections::BTreeMap;
use std::panic::Location;

use super::state::{Agenda, AgendaItem, Booking, Payload};
use crate::checkpoint::data::SavedSet;
use crate::checkpoint::format::{Loaded, Stored, StoredEvent, Unsaved, damaged, ensure, unfit};
use crate::declare::{EventSet, Model, SavedHost};
use crate::random::{BadParameter, Stream, Streams};
use crate::support::Lineage;
use crate::time::{Origin, Recurrence};
use crate::world::{StreamRole, World};

impl<H: SavedHost> Agenda<H> {
    pub(crate) fn store(&self, streams: &Streams) -> Result<Vec<Option<StoredEvent>>, Unsaved> {
        let events = self
            .items
            .iter()
            .map(|item| item.as_ref().map(|item| item.store(streams)).transpose());
        events.collect()
    }
}

impl<H: SavedHost> AgendaItem<H> {
    fn code(&self) -> Option<Origin> {
        if let Some(Payload::Closure(closure)) = &self.payload {
            return Some(closure.origin());
        }
        let recurrence = self.booking.recurrence.as_ref()?;
        recurrence.plan.is_code().then_some(recurrence.origin)
    }

    fn store(&self, streams: &Streams) -> Result<StoredEvent, Unsaved> {
        let code = self.code().map(|Origin { location, number }| {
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
        } = self.booking;
        let recurrence = recurrence.as_ref().map(|every| {
            let blame = |bad: BadParameter| Unsaved(bad.to_string(), Some(every.origin.location));
            every.store(streams).map(Box::new).map_err(blame)
        });
        Ok(StoredEvent {
            serial,
            owner,
            priority: priority.store(),
            time,
            event: match &self.payload {
                Some(Payload::Event(event)) => Some((event.kind(), event.save()?)),
                _ => None,
            },
            recurrence: recurrence.transpose()?,
            code: code.transpose()?,
        })
    }

    /// Whether this event, which the loading program scheduled, matches the one that was saved.
    fn is_twin_of(&self, stored: &StoredEvent) -> bool {
        let has_same_times = match (&stored.recurrence, &self.booking.recurrence) {
            (Some(stored), Some(every)) => every.plan.store().is_ok_and(|plan| plan == stored.plan),
            (None, None) => stored.time == self.booking.time,
            _ => false,
        };
        let kind = stored.event.as_ref().map(|&(kind, _)| kind);
        has_same_times && kind == self.payload.as_ref().and_then(Payload::kind)
    }
}

impl<M: Model> World<M> {
    /// `set_up` is the world whose place this one is to take, and lends its closures.
    pub(crate) fn load_schedule<H: SavedHost<Model = M>>(
        &mut self,
        events: Vec<Option<StoredEvent>>,
        set_up: &Self,
        caller: &'static Location<'static>,
    ) -> Loaded {
        let items = set_up.population::<H>().agenda.items.iter().flatten();
        let twins: BTreeMap<_, _> = items
            .filter_map(|item| Some((item.code()?.number?, item)))
            .collect();

        for event in events {
            let Some(event) = event else {
                self.population_mut::<H>().agenda.items.put(None);
                continue;
            };
            ensure(
                self.population::<H>().has(event.owner),
                "an event is nobody's",
            )?;
            let twin = event.code.as_ref().map(|(number, line)| {
                let twin = twins
                    .get(number)
                    .copied()
                    .filter(|twin| twin.is_twin_of(&event));
                let twin = twin.filter(|_| set_up.set_up_code == self.set_up_code);
                twin.ok_or_else(|| missing(line, self.set_up_code, set_up.set_up_code))
            });
            self.load_event(event, twin.transpose()?, caller)?;
        }
        let agenda = &mut self.population_mut::<H>().agenda;
        agenda.items.vacate_dead(Option::is_none, Vec::new());
        Ok(())
    }

    fn load_event<H: SavedHost<Model = M>>(
        &mut self,
        stored: StoredEvent,
        twin: Option<&AgendaItem<H>>,
        location: &'static Location<'static>,
    ) -> Loaded {
        let payload = match (stored.event, twin.and_then(|twin| twin.payload.as_ref())) {
            (Some((kind, data)), _) => H::Events::load(kind.into(), &data)
                .transpose()
                .map_err(unfit)?
                .map(Payload::Event),
            (None, Some(Payload::Closure(closure))) => Some(Payload::Closure(closure.clone())),
            (None, _) => None,
        };
        let payload = payload.ok_or_else(|| damaged("an event is unknown"))?;
        let recurrence = stored.recurrence.map(|every| {
            let role = payload
                .kind()
                .map_or(StreamRole::Behaviour, StreamRole::Delay);
            let usual = self.population::<H>().stream(stored.owner, role);
            let names = [
                Stream::load(every.streams[0])?,
                Stream::load(every.streams[1])?,
            ];
            // Only a source of arrivals has streams that are not its owner's.
            let streams = if names[0] == self.streams.name(usual) {
                [usual; 2]
            } else {
                names.map(|name| self.streams.named(name))
            };
            let twin = twin.and_then(|twin| twin.booking.recurrence.as_deref());
            Recurrence::load(
                *every,
                streams,
                twin,
                Origin {
                    location,
                    number: None,
                },
            )
            .map(Box::new)
        });
        let booking = Booking {
            serial: stored.serial,
            lineage: Lineage::ANY,
            owner: stored.owner,
            priority: Stored::load(stored.priority)?,
            time: stored.time,
            ticket: None,
            recurrence: recurrence.transpose()?,
        };
        if booking.is_monitor() {
            let is_sound = booking.time.is_some_and(|time| time >= self.now());
            ensure(is_sound, "a monitor is out of time")?;
            self.monitors.push(self.population::<H>().agenda.vacancy());
        }
        self.population_mut::<H>().agenda.insert(booking, payload);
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
