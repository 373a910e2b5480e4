use std::marker::PhantomData;

use crate::error::AgentName;
use crate::time::Entry;
use crate::world::{
    Booking, Command, Dispatch, Due, EventSet, Host, Live, Model, Target, Wake, World,
};

/// The hosts of type `H`, as [`Model::with_host`] hands them out.
pub struct Hosts<H>(PhantomData<H>);

impl<H> Hosts<H> {
    pub const ALL: Self = Self(PhantomData);
}

impl<M: Model, H: Host<Model = M>> Dispatch<M> for Hosts<H> {
    fn open(&self, world: &mut World<M>) {
        H::population_mut(&mut world.populations).open_streams(&mut world.streams);
    }

    fn count(&self, world: &World<M>) -> usize {
        world.population::<H>().count
    }

    #[inline(always)]
    fn awaits(&self, populations: &M::Populations, entry: &Entry<Target>) -> bool {
        let population = H::population(populations);
        let (index, ticket) = (entry.target.index, entry.ticket);
        match entry.target.due {
            Due::Completion => population.slot(index).activity.completion == Some(ticket),
            Due::Wake => population.slot(index).activity.wake == Wake::Queued(ticket),
            Due::Condition(event) => population.instance(event, index).ticket() == Some(ticket),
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
        let slot = target.index as usize;
        prefetch(population.slots.get(slot));
        prefetch(population.kept.get(slot));
        for instances in &population.instances {
            prefetch(instances.get(slot));
        }
    }

    fn describe(&self, world: &World<M>, target: Target) -> (Option<AgentName>, &'static str) {
        let population = world.population::<H>();
        let event = |kind: u8| H::Events::NAMES[usize::from(kind)];
        let (slot, name) = match target.due {
            Due::Completion => {
                let action = population.slot(target.index).activity.recorded_name();
                (target.index, action.unwrap_or_default())
            }
            Due::Wake => (target.index, "on_idle"),
            Due::Condition(kind) => (target.index, event(kind)),
            Due::Scheduled => {
                let item = population
                    .agenda
                    .get(target.index)
                    .expect("the entry is live");
                let kind = item.payload.as_ref().and_then(|payload| payload.kind());
                (item.booking.owner, kind.map_or("closure", event))
            }
        };
        (population.slot(slot).name(), name)
    }

    #[inline]
    fn review(&self, world: &mut World<M>, slot: u32) {
        Live::<H>::new(world, slot).review();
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
        let mut instances = population
            .instances
            .iter()
            .filter_map(|of| of.get(slot as usize));
        let pending = population.slot(slot).activity.is_busy()
            || population.agenda.first_of(slot).is_some()
            || instances.any(|instance| instance.ticket().is_some());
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

#[inline(always)]
#[allow(unsafe_code)]
fn prefetch<T>(value: Option<&T>) {
    use std::arch::x86_64::*;
    if let Some(value) = value {
        let start = std::ptr::from_ref(value).cast::<i8>();
        unsafe {
            _mm_prefetch::<_MM_HINT_T0>(start);
            _mm_prefetch::<_MM_HINT_T0>(start.wrapping_add(size_of::<T>().min(128) - 1));
            if size_of::<T>() > 72 {
                _mm_prefetch::<_MM_HINT_T0>(start.wrapping_add(64));
            }
        }
    }
}
