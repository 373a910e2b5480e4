use std::num::NonZeroU64;

use super::agenda::Agenda;
use super::{ActionSet, Activity, EventSet, Host, Id, Instance, Kept, Status};
use crate::error::AgentName;
use crate::random::{Stream, Streams};

/// All hosts of one type, with everything that they have under way. The model is a population of one.
pub struct Population<H: Host> {
    pub(crate) slots: Vec<Slot<H>>,
    free: Vec<u32>,
    pub(crate) spawned: u64,
    pub(crate) count: usize,
    /// By slot. It grows on demand, so a type that is never interrupted pays nothing.
    pub(crate) kept: Vec<Kept<H>>,
    pub(crate) agenda: Agenda<H>,
    /// By kind of event, then by slot; empty for an event that is not conditional.
    pub(crate) instances: Box<[Vec<Instance>]>,
    first_stream: u32,
}

pub(crate) struct Slot<H: Host> {
    pub number: NonZeroU64,
    /// Outlasts the removal until the event is over, since a handle may still deref to it.
    data: Option<H>,
    pub activity: Activity<H>,
    pub presence: Presence,
    /// Whether the slot is in the world's list of hosts to review.
    pub changed: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Presence {
    Here,
    /// Its `on_remove` is running.
    Leaving,
    Gone,
}

/// What a host draws random numbers for. Each purpose has a stream of its own.
#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    Behaviour,
    Duration(u16),
    ActionHooks(u16),
    Delay(u8),
    Effect(u8),
}

impl<H: Host> Slot<H> {
    #[inline]
    pub fn exists(&self) -> bool {
        self.presence != Presence::Gone
    }

    #[inline]
    pub fn data(&self) -> &H {
        self.data.as_ref().expect("a handle's slot is not freed")
    }

    #[inline]
    pub fn data_mut(&mut self) -> &mut H {
        self.data.as_mut().expect("a handle's slot is not freed")
    }

    /// None for the model.
    pub fn name(&self) -> Option<AgentName> {
        (H::KIND != 0).then_some(AgentName {
            kind: H::NAME,
            number: self.number.get(),
        })
    }
}

impl<H: Host> Default for Population<H> {
    fn default() -> Self {
        Self {
            slots: Vec::new(),
            free: Vec::new(),
            spawned: 0,
            count: 0,
            kept: Vec::new(),
            agenda: Agenda::new(),
            instances: H::Events::RULES.iter().map(|_| Vec::new()).collect(),
            first_stream: 0,
        }
    }
}

impl<H: Host> Population<H> {
    /// Whether the type has conditional events.
    pub(crate) const HAS_RULES: bool = Self::any_rule(false);
    /// Whether a change to a host can change when its own events fire.
    pub(crate) const READS_ITSELF: bool = Self::any_rule(true);

    const fn any_rule(that_reads: bool) -> bool {
        let mut rules = H::Events::RULES;
        while let [rule, rest @ ..] = rules {
            if matches!(rule, Some(rule) if !that_reads || rule.when.is_some()) {
                return true;
            }
            rules = rest;
        }
        false
    }

    #[inline]
    pub(crate) fn slot(&self, slot: u32) -> &Slot<H> {
        &self.slots[slot as usize]
    }

    #[inline]
    pub(crate) fn slot_mut(&mut self, slot: u32) -> &mut Slot<H> {
        &mut self.slots[slot as usize]
    }

    #[inline]
    pub(crate) fn instance(&self, event: u8, slot: u32) -> Instance {
        self.instances[usize::from(event)][slot as usize]
    }

    #[inline]
    pub(crate) fn instance_mut(&mut self, event: u8, slot: u32) -> &mut Instance {
        &mut self.instances[usize::from(event)][slot as usize]
    }

    #[inline]
    pub(crate) fn id(&self, slot: u32) -> Id<H> {
        Id::new(self.slot(slot).number, slot)
    }

    #[inline]
    pub(crate) fn contains(&self, id: Id<H>) -> bool {
        let slot = self.slots.get(id.slot as usize);
        slot.is_some_and(|slot| slot.number == { id.number } && slot.exists())
    }

    /// The slots of the hosts that exist.
    pub(crate) fn occupied(&self) -> impl Iterator<Item = u32> + Clone {
        (0..)
            .zip(&self.slots)
            .filter_map(|(index, slot)| slot.exists().then_some(index))
    }

    #[inline]
    pub(crate) fn insert(&mut self, data: H) -> u32 {
        let index = self.free.pop().unwrap_or_else(|| {
            u32::try_from(self.slots.len()).expect("fewer than 2^32 agents of one type exist")
        });
        let slot = Slot {
            number: NonZeroU64::MIN.saturating_add(self.spawned),
            data: Some(data),
            activity: Activity::idle(),
            presence: Presence::Here,
            changed: self
                .slots
                .get(index as usize)
                .is_some_and(|former| former.changed),
        };
        self.spawned += 1;
        self.count += 1;
        put(&mut self.slots, index, slot);
        H::Events::each_kind(|event| {
            if H::Events::RULES[usize::from(event)].is_some() {
                put(
                    &mut self.instances[usize::from(event)],
                    index,
                    Instance::Unqueued(Status::Disarmed),
                );
            }
        });
        index
    }

    #[inline]
    pub(crate) fn release(&mut self, slot: u32) {
        self.slot_mut(slot).data = None;
        self.free.push(slot);
    }

    /// Opens a stream for each purpose, in the order that `stream` counts on.
    pub(crate) fn open_streams(&mut self, streams: &mut Streams) {
        let host = Stream::named("modelly").child(H::NAME);
        self.first_stream = streams.open(host);
        for name in H::Actions::LISTED.iter().chain(H::Events::NAMES) {
            streams.open(host.child(name).child("time"));
            streams.open(host.child(name).child("hooks"));
        }
    }

    #[inline]
    #[expect(clippy::cast_possible_truncation, reason = "kinds fit a u16")]
    pub(crate) fn stream(&self, purpose: Purpose) -> u32 {
        let actions = H::Actions::LISTED.len() as u32;
        self.first_stream
            + match purpose {
                Purpose::Behaviour => 0,
                Purpose::Duration(kind) => 2 * u32::from(kind) + 1,
                Purpose::ActionHooks(kind) => 2 * u32::from(kind) + 2,
                Purpose::Delay(kind) => 2 * (actions + u32::from(kind)) + 1,
                Purpose::Effect(kind) => 2 * (actions + u32::from(kind)) + 2,
            }
    }
}

/// Sets an element, or adds it at the end.
#[inline]
fn put<T>(table: &mut Vec<T>, index: u32, value: T) {
    match table.get_mut(index as usize) {
        Some(place) => *place = value,
        None => table.push(value),
    }
}
