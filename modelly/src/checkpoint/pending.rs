//! Pending events, in the order in which they will run, and what conditions wait on.

use super::format::{Stored, StoredPending, stored_struct};
use crate::action::state::Wake;
use crate::condition::state::{Instance, Reader, Watch};
use crate::declare::{EventSet, Host, Model, Rule, Timing, WAIT};
use crate::time::{Rank, Ticket};
use crate::world::{Due, Live, Population, Target, World};

#[derive(Clone, Copy)]
pub(super) struct Pending {
    pub time: f64,
    pub rank: Rank,
    pub target: Target,
}

stored_struct! { Pending as StoredPending { time, rank, target } }

pub(super) fn store<M: Model>(world: &World<M>) -> Vec<StoredPending> {
    // Each test reads another agent. In a loop of their own, those reads overlap.
    let mut entries: Vec<_> = world.list.iter().collect();
    entries.retain(|entry| world.is_live(entry));
    let pending = entries.into_iter().map(|entry| Pending {
        time: entry.key.time(),
        rank: entry.ticket.place(),
        target: entry.target,
    });
    pending.map(Stored::store).collect()
}

impl Pending {
    pub fn hand_over<H: Host>(&self, world: &mut World<H::Model>, ticket: Ticket) -> Option<()> {
        let (Self { time, target, .. }, hosts) = (*self, H::population_mut(&mut world.populations));
        let rule = |event: u8| H::Events::RULES.get(usize::from(event))?.as_ref();
        let (index, acts) = (
            target.index,
            Population::<H>::ACTS && hosts.has(target.index),
        );
        match target.due {
            Due::Completion if acts => hosts.activity_mut(index).completion = Some(ticket),
            Due::Wake if acts => hosts.activity_mut(index).wake = Wake::Queued(ticket),
            Due::Scheduled => hosts.agenda.get_mut(index)?.booking.ticket = Some(ticket),
            Due::Shift => world.parts.ledger.restore_shift(index, ticket)?,
            Due::Timer | Due::Upkeep => world.parts.ledger.restore_timer(index, time, ticket)?,
            Due::Condition(event) if rule(event).is_some() && Rule::<H>::has_thresholds(event) => {
                (index == Reader::SHARED)
                    .then(|| hosts.event_mut(event).clocks.next = Some((time, ticket)))?;
            }
            Due::Condition(event)
                if hosts.has(index)
                    && (H::OWN_STREAMS || matches!(rule(event)?.timing, Timing::After { .. }))
                    && rule(event).is_some() =>
            {
                hosts
                    .instances
                    .set(event, index, Instance::Queued { time, ticket });
            }
            Due::Review(event) => {
                let is_shared = index == Reader::SHARED && rule(event)?.shared_rate().is_some();
                let is_own = hosts.has(index) && (event == WAIT || rule(event).is_some());
                let watch = Watch {
                    reads: None,
                    timer: Some((time, ticket)),
                };
                (is_shared || is_own).then(|| hosts.event_mut(event).set_watch(index, watch))?;
            }
            _ => return None,
        }
        Some(())
    }
}

/// Looks at each host's own conditions, or else at the shared rates.
pub(super) fn follow_conditions<H: Host>(world: &mut World<H::Model>, is_shared: bool) {
    let slots: Vec<_> = if is_shared {
        vec![Reader::SHARED]
    } else {
        world.population::<H>().occupied().collect()
    };
    let has_shared_rate =
        |event| !Live::<H>::IS_MODEL && Rule::<H>::of(event).and_then(Rule::shared_rate).is_some();
    let events = Rule::<H>::kinds().filter(|&event| !is_shared || has_shared_rate(event));
    for event in events.chain((Live::<H>::FEATURES.waits_for && !is_shared).then_some(WAIT)) {
        for &slot in &slots {
            if Live::<H>::new(world, slot).is_up_to_date(event) {
                H::Model::with_host(H::KIND, |host| host.review_event(world, slot, event));
            }
        }
    }
}
