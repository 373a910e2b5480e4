//! What must hold between events. A loaded file is refused unless it does.

use super::Saveable;
use super::format::{Loaded, ensure};
use super::hosts::{exists_in, savers};
use crate::action::state::{ActionState, Task, Wake};
use crate::condition::state::{Instance, Reader, Status};
use crate::declare::{ActionSet, Host, Rule, WAIT};
use crate::resource::state::Stage;
use crate::world::{Live, World};

/// Makes every check, and also evaluates each condition to see that none has gone stale.
pub(super) fn audit<M: Saveable>(world: &mut World<M>) -> Loaded {
    world.parts.ledger.audit(exists_in(world))?;
    structure(world)?;
    savers::<M>().try_for_each(|host| host.audit_conditions(world))
}

/// Checks that agents, claims, spaces and the event list agree.
pub(super) fn structure<M: Saveable>(world: &mut World<M>) -> Loaded {
    world.parts.spaces.audit(exists_in(world))?;
    let mut tickets = world.parts.ledger.tickets();
    for host in savers::<M>() {
        tickets += host.audit(world)?;
    }
    let are_awaited = world.list.pending() == tickets && world.live_entries().count() == tickets;
    ensure(are_awaited, "an event is nobody's")?;
    let claims = &world.parts.ledger.claims();
    let mut agents: Vec<_> = claims.iter().map(|(_, claim)| claim.agent).collect();
    agents.sort_unstable();
    agents.dedup();
    ensure(agents.len() == claims.open(), "an agent has two claims")
}

/// Returns how many tickets the hosts hold.
pub(super) fn hosts<H: Host>(world: &mut World<H::Model>) -> Loaded<usize> {
    let (hosts, now) = (world.population::<H>(), world.now());
    let is_counted = hosts.count == hosts.slots.occupied();
    ensure(
        is_counted && hosts.slots.is_sound(|slot| !slot.exists()),
        "a slot is lost",
    )?;

    let mut tickets = 0;
    for booking in hosts.agenda.bookings() {
        let is_due = !booking.is_monitor()
            && booking
                .time
                .is_some_and(|time| (now..f64::INFINITY).contains(&time));
        ensure(
            hosts.has(booking.owner) && is_due == booking.ticket.is_some(),
            "an event is lost",
        )?;
        tickets += usize::from(is_due);
    }
    for event in Rule::<H>::kinds().chain([WAIT]) {
        let state = hosts.event(event);
        for (slot, place) in state.hazard.bins.members() {
            let is_known = hosts.instances.get(event, slot).status() == Status::Armed(Some(place));
            ensure(is_known, "a rate is nobody's")?;
        }
        for (slot, clock) in state.clocks.drawn() {
            let is_armed = matches!(hosts.instances.get(event, slot).status(), Status::Armed(_));
            ensure(is_armed || clock.pace == 0.0, "a clock is nobody's")?;
        }
        ensure(
            state.clocks.next.is_none() || !state.clocks.thresholds.is_empty(),
            "an event is nobody's",
        )?;
        tickets += usize::from(state.clocks.next.is_some());
        let readers = hosts.occupied().chain([Reader::SHARED]);
        tickets += readers
            .filter(|&slot| state.watch(slot).timer.is_some())
            .count();
    }
    for slot in hosts.occupied().collect::<Vec<_>>() {
        tickets += host(&Live::<H>::new(world, slot))?;
    }
    Ok(tickets)
}

fn host<H: Host>(host: &Live<'_, H>) -> Loaded<usize> {
    let (activity, ledger) = (host.activity(), &host.world.parts.ledger);
    let record = activity.record;
    let claim = host.claim().map(|id| &ledger.claims()[id]);
    let is_joined = ledger.joined_action(host.agent_key()).is_some();
    let is_sound = match &activity.task {
        Task::Running(data) => {
            let ends = (record.since + record.remaining()).is_finite();
            record.state == ActionState::Active
                && activity.completion.is_some() == ends
                && (claim.is_some() || !data.outline().claims)
                && claim.is_none_or(|claim| matches!(claim.stage, Stage::Granted(_)))
        }
        Task::Waiting(data) => claim.is_some_and(|claim| {
            claim.is_waiting()
                && claim.terms.has_condition == data.outline().has_condition
                && activity.completion.is_some() == claim.deadline.is_finite()
        }),
        Task::Starting(_) | Task::Ending => false,
        _ => claim.is_none() && activity.completion.is_none(),
    };
    let is_lent = host
        .population()
        .suspended
        .stack(host.slot)
        .any(|action| action.data.is_none());
    ensure(
        is_sound && !is_lent && activity.wake != Wake::Imminent,
        "an action is half done",
    )?;
    ensure(
        is_joined == matches!(activity.task, Task::Joined),
        "a joint action is half done",
    )?;

    let instances =
        Rule::<H>::kinds().map(|event| host.population().instances.get(event, host.slot));
    let queued = instances.filter_map(Instance::ticket).count();
    let is_woken = matches!(activity.wake, Wake::Queued(_));
    Ok(queued + usize::from(activity.completion.is_some()) + usize::from(is_woken))
}
