//! `Dispatch` for each type of host: the step from a host's kind, which is a number, to typed code.

use std::any::Any;
use std::marker::PhantomData;

use crate::action::state::{ActionRef, Record, Wake};
use crate::declare::{
    ActionSet, Catalogue, EventSet, Host, HostFeatures, Model, Rule, Transition, WAIT,
};
use crate::error::ErrorKind;
use crate::event::state::{Booking, Payload};
use crate::support::{AgentName, AnyId, PartKey, prefetch};
use crate::time::Entry;
use crate::world::{
    Access, Availability, Command, Directive, Dispatch, Due, Id, Live, Parts, Pathways, Slot,
    Target, World,
};

/// The hosts of type `H`, as [`Model::with_host`] hands them out.
pub struct Hosts<H>(PhantomData<H>);

#[doc(hidden)]
impl<H> Hosts<H> {
    pub const ALL: Self = Self(PhantomData);
}

impl<M: Model, H: Host<Model = M>> Dispatch<M> for Hosts<H> {
    fn open(&self, world: &mut World<M>) {
        H::population_mut(&mut world.populations).open(&mut world.streams, &mut world.sampler);
    }

    fn list_fields(&self, catalogue: &mut Catalogue) {
        H::list_host_fields(catalogue);
    }

    fn forget_early_draws(&self, world: &mut World<M>) {
        for event in world.population_mut::<H>().events.as_mut() {
            event.hazard.bins.forget_early_draws();
        }
        Live::<H>::new(world, 0).wind_all_clocks();
    }

    fn count(&self, world: &World<M>) -> usize {
        world.population::<H>().count
    }

    fn name(&self, world: &World<M>, slot: u32) -> AgentName {
        world.population::<H>().id(slot).into()
    }

    #[inline(always)]
    fn is_live(&self, populations: &M::Populations, parts: &Parts, entry: &Entry<Target>) -> bool {
        let population = H::population(populations);
        let (index, ticket) = (entry.target.index, entry.ticket);
        match entry.target.due {
            Due::Completion => population.activity(index).completion == Some(ticket),
            Due::Wake => population.activity(index).wake == Wake::Queued(ticket),
            Due::Condition(event) if Rule::<H>::has_thresholds(event) => population
                .event(event)
                .clocks
                .next
                .is_some_and(|(_, held)| held == ticket),
            Due::Condition(event) => {
                population.instances.get(event, index).ticket() == Some(ticket)
            }
            Due::Shift => {
                let stock = parts.ledger.stocks().get(PartKey::at(index));
                matches!(stock.shifts, Some((_, held)) if held == Some(ticket))
            }
            Due::Timer | Due::Upkeep => parts.ledger.timer_ticket(index) == Some(ticket),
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
        if !self.is_live(&world.populations, &world.parts, &entry) {
            return 0;
        }
        world.list.advance(entry.key.time());
        let Target { index, due, .. } = entry.target;
        let mut host = Live::<H>::new(world, index);
        match due {
            Due::Completion if host.pass_waypoint() => {}
            Due::Completion => {
                if and_wake && host.world.list.is_alone(entry.key) {
                    host.expect_wake();
                }
                host.fire_completion();
                if !host.world.alert.get() {
                    host.world.review_conditions();
                }
                if host.wake_is_next() {
                    host.fire_wake();
                    return 2;
                }
            }
            Due::Wake => host.fire_wake(),
            Due::Condition(event) => {
                if !(H::OWN_STREAMS && Rule::<H>::is_rate(event)) || host.run_out_clock(event) {
                    host.fire_condition(event);
                }
            }
            Due::Review(event) => host.fire_timer(event),
            Due::Shift => {
                world.background -= 1;
                world.start_shift(PartKey::at(index), true);
            }
            Due::Timer => world.fire_timer(index),
            Due::Upkeep => {
                world.background -= 1;
                world.fire_timer(index);
            }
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
        population.warm(target.index, matches!(target.due, Due::Condition(_)));
    }

    fn describe(&self, world: &World<M>, target: Target) -> (Option<AgentName>, &'static str) {
        let population = world.population::<H>();
        let event = |kind: u8| H::Events::NAMES[usize::from(kind)];
        let (slot, name) = match target.due {
            Due::Shift => (0, "shift"),
            Due::Timer | Due::Upkeep => (0, world.parts.ledger.timer_name(target.index)),
            Due::Completion | Due::Review(WAIT) => {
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
        // The timer of a `shared_rate` has no slot, and so names no agent.
        (
            population.slots.get(slot as usize).and_then(Slot::name),
            name,
        )
    }

    #[inline(always)]
    fn fire_rate(&self, world: &mut World<M>, event: u8, time: f64) -> bool {
        let mut host = Live::<H>::new(world, 0);
        if const { HostFeatures::of::<H>().rates == 0 } || !host.pick_host(event) {
            return false;
        }
        let survives = host.survives_thinning(event, time);
        if survives {
            host.world.list.advance(time);
            host.fire_condition(event);
        }
        // A bad rate must end the run, where it would otherwise be rejected for ever.
        survives || host.world.error.is_some()
    }

    fn check_conditions(&self, world: &mut World<M>) {
        if let Some((slot, event)) = world.stale_condition::<H>() {
            Live::<H>::new(world, slot).blame_event(event, ErrorKind::StaleCondition);
        }
    }

    #[inline]
    fn review_host(&self, world: &mut World<M>, slot: u32) {
        let mut host = Live::<H>::new(world, slot);
        host.review_host();
        if Live::<H>::FEATURES.waits_for {
            host.review_wait();
        }
        // A change to a team member's fields may make it match a waiting claim's filter.
        if host.population().is_read.get() && host.activity().is_committed {
            host.live().report_availability();
        }
    }

    #[inline]
    fn review_event(&self, world: &mut World<M>, slot: u32, event: u8) {
        let mut host = Live::<H>::new(world, slot);
        if Live::<H>::FEATURES.waits_for && event == WAIT {
            return host.review_wait();
        }
        host.review_event(event);
    }

    #[inline(always)]
    fn review_fields(&self, world: &mut World<M>, fields: u64) {
        Live::<H>::new(world, 0).review_fields(fields);
    }

    #[inline(always)]
    fn review_counts(&self, world: &mut World<M>, counts: u64) {
        Live::<H>::new(world, 0).review_counts(counts);
    }

    #[inline]
    fn abandon(&self, world: &mut World<M>, slot: u32) {
        let mut host = Live::<H>::new(world, slot);
        host.abandon_events();
        host.abandon_conditions();
        host.world.leave_spaces(H::KIND, slot);
        // These come last, since they may run other agents' hooks.
        host.abandon_actions();
        if H::HAS_PARTS {
            let agent = host.agent_key();
            world.close_stocks(agent);
            world.parts.drop_statistics(agent);
        }
    }

    #[inline]
    fn release(&self, world: &mut World<M>, slot: u32) {
        world.population_mut::<H>().release(slot);
    }

    fn check_idle(&self, world: &mut World<M>, slot: u32) {
        Live::<H>::new(world, slot).check_idle();
    }

    #[cfg(feature = "experiments")]
    fn adopt_attempts(&self, world: &mut World<M>) {
        for slot in world.population::<H>().occupied().collect::<Vec<_>>() {
            Live::<H>::new(world, slot).adopt_attempt();
        }
    }

    #[cfg(feature = "experiments")]
    fn inspect<'w>(&self, world: &'w World<M>) -> crate::world::AnyPopulation<'w, M> {
        crate::world::AnyPopulation(world.population::<H>())
    }

    fn pathways(&self) -> Pathways {
        Pathways {
            agent: H::NAME,

            first: H::FIRST_STEPS,
            outlines: H::Actions::OUTLINES,
        }
    }

    fn transitions(&self) -> Vec<(&'static str, &'static Transition<M>)> {
        Rule::<H>::transitions().collect()
    }

    fn exists(&self, world: &World<M>, person: AnyId) -> bool {
        world
            .population::<H>()
            .contains(Id::new(person.number, person.agent.slot))
    }

    fn data<'w>(&self, world: &'w World<M>, slot: u32) -> &'w dyn Any {
        world.population::<H>().slot(slot).data()
    }

    fn availability(&self, world: &World<M>, slot: u32) -> Availability {
        world
            .population::<H>()
            .availability(slot, &world.parts.ledger)
    }

    fn shared_record(&self, world: &World<M>, slot: u32) -> Record {
        world.population::<H>().shared_record(slot)
    }

    fn would_yield(&self, world: &mut World<M>, slot: u32, incoming: Record) -> bool {
        Live::<H>::new(world, slot).would_yield_to(ActionRef::new(incoming, None))
    }

    fn wait_is_over(&self, world: &mut World<M>, slot: u32) -> bool {
        Live::<H>::new(world, slot).wait_is_over()
    }

    fn still_meets_requirement(&self, world: &mut World<M>, slot: u32) -> bool {
        Live::<H>::new(world, slot).still_meets_requirement()
    }

    fn blame_action(&self, world: &mut World<M>, slot: u32, kind: Option<u16>, cause: ErrorKind) {
        let mut agent = Live::<H>::new(world, slot);
        agent.blame_action(kind.unwrap_or(agent.activity().record.kind), cause);
    }

    #[inline(always)]
    fn begin_granted(&self, world: &mut World<M>, slot: u32) {
        if Live::<H>::FEATURES.claims {
            Live::<H>::new(world, slot).begin_granted();
        }
    }

    #[inline]
    fn direct(&self, world: &mut World<M>, slot: u32, directive: Directive) {
        Live::<H>::new(world, slot).apply(directive);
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
