use std::marker::PhantomData;

use crate::cache::prefetch;
use crate::error::AgentName;
use crate::time::Entry;
use crate::world::{
    Booking, Command, Dispatch, Due, EventSet, Host, Live, Model, Needs, Payload, Slot, Target,
    Wake, World,
};

/// The hosts of type `H`, as [`Model::with_host`] hands them out.
pub struct Hosts<H>(PhantomData<H>);

impl<H> Hosts<H> {
    pub const ALL: Self = Self(PhantomData);
}

impl<M: Model, H: Host<Model = M>> Dispatch<M> for Hosts<H> {
    fn open(&self, world: &mut World<M>) {
        H::population_mut(&mut world.populations).open(&mut world.streams, &mut world.clock);
    }

    fn count(&self, world: &World<M>) -> usize {
        world.population::<H>().count
    }

    #[inline(always)]
    fn awaits(&self, populations: &M::Populations, entry: &Entry<Target>) -> bool {
        let population = H::population(populations);
        let (index, ticket) = (entry.target.index, entry.ticket);
        match entry.target.due {
            Due::Completion => population.activity(index).completion == Some(ticket),
            Due::Wake => population.activity(index).wake == Wake::Queued(ticket),
            Due::Condition(event) => population.instance(event, index).ticket() == Some(ticket),
            Due::Review(event) => {
                let timer = population.event(event).watch(index).timer;
                timer.is_some_and(|(_, held)| held == ticket)
            }
            Due::Scheduled => {
                let item = population.agenda.get(index);
                item.is_some_and(|item| item.booking.ticket == Some(ticket))
            }
        }
    }

    #[inline(always)]
    fn fire(&self, world: &mut World<M>, entry: Entry<Target>, and_wake: bool) -> u64 {
        if !self.awaits(&world.populations, &entry) {
            return 0;
        }
        world.list.advance(entry.key.time());
        let Target { index, due, .. } = entry.target;
        let mut host = Live::<H>::new(world, index);
        match due {
            Due::Completion => {
                if and_wake && host.world.list.is_alone(entry.key) {
                    host.expect_wake();
                }
                host.fire_completion();
                host.world.review_conditions();
                if host.wake_is_next() {
                    host.fire_wake();
                    return 2;
                }
            }
            Due::Wake => host.fire_wake(),
            Due::Condition(event) => host.fire_condition(event),
            Due::Review(event) => host.fire_timer(event),
            Due::Scheduled => Self::owner(world, index).fire_scheduled(index),
        }
        1
    }

    #[inline(always)]
    fn warm(&self, populations: &M::Populations, target: Target) {
        let population = H::population(populations);
        if let Due::Scheduled = target.due {
            return prefetch(population.agenda.get(target.index));
        }
        population.warm(target.index);
    }

    fn describe(&self, world: &World<M>, target: Target) -> (Option<AgentName>, &'static str) {
        let population = world.population::<H>();
        let event = |kind: u8| H::Events::NAMES[usize::from(kind)];
        let (slot, name) = match target.due {
            Due::Completion => {
                let action = population.activity(target.index).recorded_name();
                (target.index, action.unwrap_or_default())
            }
            Due::Wake => (target.index, "on_idle"),
            Due::Condition(kind) | Due::Review(kind) => (target.index, event(kind)),
            Due::Scheduled => {
                let item = population
                    .agenda
                    .get(target.index)
                    .expect("the entry is live");
                let kind = item.payload.as_ref().and_then(Payload::kind);
                (item.booking.owner, kind.map_or("closure", event))
            }
        };
        // A `shared_rate` has no slot.
        (
            population.slots.get(slot as usize).and_then(Slot::name),
            name,
        )
    }

    #[inline(always)]
    fn fire_rate(&self, world: &mut World<M>, event: u8, time: f64) -> bool {
        let mut host = Live::<H>::new(world, 0);
        let picked = const { Needs::of::<H>().clock } && host.pick_host(event);
        if picked {
            host.world.list.advance(time);
            host.fire_condition(event);
        }
        picked
    }

    #[inline]
    fn review_host(&self, world: &mut World<M>, slot: u32) {
        Live::<H>::new(world, slot).review_host();
    }

    #[inline]
    fn review_event(&self, world: &mut World<M>, slot: u32, event: u8) {
        Live::<H>::new(world, slot).review_event(event);
    }

    #[inline(always)]
    fn review_fields(&self, world: &mut World<M>, fields: u64) {
        Live::<H>::new(world, 0).review_fields(fields);
    }

    #[inline]
    fn abandon(&self, world: &mut World<M>, slot: u32) {
        let mut host = Live::<H>::new(world, slot);
        host.abandon_actions();
        host.abandon_events();
        host.abandon_conditions();
    }

    #[inline]
    fn release(&self, world: &mut World<M>, slot: u32) {
        world.population_mut::<H>().release(slot);
    }

    fn name_if_stalled(&self, world: &World<M>, slot: u32) -> Option<AgentName> {
        let population = world.population::<H>();

        let pending = population.activity(slot).is_busy()
            || population.agenda.first_of(slot).is_some()
            || population.is_armed(slot);
        population.slot(slot).name().filter(|_| !pending)
    }

    #[inline]
    fn booking<'w>(&self, world: &'w World<M>, index: u32) -> Option<&'w Booking> {
        Some(&world.population::<H>().agenda.get(index)?.booking)
    }

    #[inline]
    fn command(&self, world: &mut World<M>, index: u32, command: Command) {
        Self::owner(world, index).command(index, command);
    }
}

impl<H: Host> Hosts<H> {
    #[inline]
    fn owner(world: &mut World<H::Model>, index: u32) -> Live<'_, H> {
        let item = world.population::<H>().agenda.get(index);
        let owner = item.expect("the booking was just found").booking.owner;
        Live::new(world, owner)
    }
}
