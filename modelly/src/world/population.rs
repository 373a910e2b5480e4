//! The storage of all hosts of one type, in tables indexed by slot.

use std::cell::{Cell, OnceCell, Ref, RefCell};
use std::collections::BTreeMap;
use std::panic::Location;

use rustc_hash::FxHashMap;

use super::instances::Instances;
use super::survivors::Survivors;
use super::{Availability, Id};
use crate::action::state::{Activity, Flowchart, Incoming, Reach, Record, Suspensions, Task};
use crate::condition::state::{EventState, Status, Subscriptions};
use crate::declare::{ActionSet, Censuses, Counted, EventSet, GroupsOf, Host, HostFeatures};
use crate::event::state::Agenda;
use crate::group::state::{GroupColumns, GroupTable};
use crate::resource::state::{ClaimId, Ledger, Order};
use crate::support::{AgentKey, AgentName, AgentNumber, Lineage, Slab, prefetch};

/// All hosts of one type, with everything that they have under way. The model is a population of one.
pub struct Population<H: Host> {
    pub(crate) slots: Slab<Slot<H>>,
    /// Indexed by slot. For a type that never acts, it grows only when an agent joins another's
    /// action.
    pub(super) activities: Vec<Activity<H>>,
    pub(crate) suspended: Suspensions<H::Actions>,
    /// Indexed by kind of action, and computed on first use.
    reaches: OnceCell<Vec<Reach>>,
    /// The activity of every agent whose slot is beyond the end of `activities`.
    idle: Activity<H>,
    /// Each agent's claim, indexed by slot. It grows on demand.
    pub(crate) claims: Vec<Option<ClaimId>>,
    /// The number of the name that each agent's action was given at run time. It grows on demand.
    pub(crate) labels: Vec<Option<u32>>,
    /// Each agent's own queue of actions, by slot. It is never iterated, so its order affects no
    /// result.
    pub(crate) backlogs: FxHashMap<u32, Backlog<H>>,
    /// Tracks what `waits_for` conditions have read. It serves as the state of the pseudo-event
    /// `WAIT`.
    waits: EventState,
    pub(crate) instances: Instances<H>,
    pub(crate) events: <H::Events as EventSet<H>>::Each<EventState>,
    pub(crate) agenda: Agenda<H>,
    censuses: H::Censuses,
    /// The one agent whose counted fields may differ from what it is counted as.
    uncounted: Option<u32>,
    /// These are in cells because a read first enters the one agent whose fields may have changed.
    pub(super) groups: RefCell<GroupTable<GroupsOf<H>>>,
    unsettled: Cell<Option<u32>>,
    /// Whether a condition has ever read one of these agents other than as its own host, or a team has
    /// had one as a member. Until then, a change need not be announced.
    pub(crate) is_read: Cell<bool>,

    survivors: Survivors,
    pub(crate) spawned: u64,
    pub(crate) lineage: Lineage,
    pub(crate) count: usize,
    /// How many sources of arrivals the type has had. Each source's streams are named after its
    /// number.
    pub(crate) sources: u32,
    pub(super) first_stream: u32,
    /// With `own_streams = true`, each agent's first stream, indexed by slot. It replaces
    /// `first_stream`.
    pub(super) own_streams: Vec<u32>,
}

/// Actions to start when free, each with the line that queued it.
type Backlog<H> = BTreeMap<Order, (Incoming<H>, &'static Location<'static>)>;

#[derive(Clone)]
pub(crate) struct Slot<H: Host> {
    pub number: AgentNumber,
    /// A removed agent keeps its data until the event is over, since a handle may still deref to it.
    pub(super) data: Option<H>,
    pub presence: Presence,
    /// Whether the slot is in the world's list of hosts that changed.
    pub changed: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Presence {
    Here,
    /// Its `on_remove` is running.
    Leaving,
    Gone,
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
            slots: Slab::default(),
            activities: Vec::new(),
            idle: Activity::idle(),
            claims: Vec::new(),
            labels: Vec::new(),
            backlogs: FxHashMap::default(),
            waits: EventState::default(),
            suspended: Suspensions::default(),
            reaches: OnceCell::new(),
            instances: Instances::default(),
            events: H::Events::defaults(),
            agenda: Agenda::new(),
            censuses: H::Censuses::default(),
            uncounted: None,
            groups: RefCell::new(GroupTable::new(GroupColumns::new())),
            unsettled: Cell::new(None),
            is_read: Cell::new(false),

            survivors: Survivors::default(),
            spawned: 0,
            lineage: Lineage::new(),
            count: 0,
            sources: 0,
            first_stream: 0,
            own_streams: Vec::new(),
        }
    }
}

impl<H: Host<Actions: Clone, Events: Clone> + Clone> Population<H> {
    pub(crate) fn fork(&self) -> Self {
        let mut events = H::Events::defaults();
        events.as_mut().clone_from_slice(self.events.as_ref());
        Self {
            slots: self.slots.clone(),
            activities: self.activities.clone(),
            suspended: self.suspended.clone(),
            reaches: self.reaches.clone(),
            idle: Activity::idle(),
            claims: self.claims.clone(),
            labels: self.labels.clone(),
            backlogs: self.backlogs.clone(),
            waits: self.waits.clone(),
            instances: self.instances.clone(),
            events,
            agenda: self.agenda.clone(),
            censuses: self.censuses.clone(),
            groups: self.groups.clone(),
            unsettled: self.unsettled.clone(),
            is_read: self.is_read.clone(),

            survivors: self.survivors.clone(),
            own_streams: self.own_streams.clone(),
            lineage: Lineage::new(),
            ..*self
        }
    }
}

impl<H: Host> Population<H> {
    /// Whether the type can have an action or a wake.
    pub(crate) const ACTS: bool = !H::Actions::OUTLINES.is_empty() || H::BEHAVIOUR.is_some();

    #[inline]
    pub(crate) fn slot(&self, slot: u32) -> &Slot<H> {
        &self.slots[slot as usize]
    }

    #[inline]
    pub(crate) fn slot_mut(&mut self, slot: u32) -> &mut Slot<H> {
        &mut self.slots[slot as usize]
    }

    #[inline]
    pub(crate) fn activity(&self, slot: u32) -> &Activity<H> {
        if Self::ACTS {
            &self.activities[slot as usize]
        } else {
            self.activities.get(slot as usize).unwrap_or(&self.idle)
        }
    }

    #[inline]
    pub(crate) fn activity_mut(&mut self, slot: u32) -> &mut Activity<H> {
        if !Self::ACTS && self.activities.len() <= slot as usize {
            self.activities
                .resize_with(slot as usize + 1, Activity::idle);
        }
        &mut self.activities[slot as usize]
    }

    pub(crate) fn label(&self, slot: u32) -> Option<u32> {
        *self.labels.get(slot as usize)?
    }

    pub(crate) fn set_label(&mut self, slot: u32, label: Option<u32>) {
        self.labels
            .resize(self.labels.len().max(slot as usize + 1), None);
        self.labels[slot as usize] = label;
    }

    pub(crate) fn reach(&self, kind: u16) -> Reach {
        self.reaches
            .get_or_init(|| Flowchart(H::Actions::OUTLINES).reaches())[usize::from(kind)]
    }

    /// The record of an agent's action, in a form that agents of other types can hold.
    pub(crate) fn shared_record(&self, slot: u32) -> Record {
        self.activity(slot).record.shared::<H>()
    }

    pub(crate) fn availability(&self, slot: u32, ledger: &Ledger) -> Availability {
        let activity = self.activity(slot);
        if !activity.is_busy() {
            let agent = AgentKey {
                kind: H::KIND,
                slot,
            };
            let has_own_work = self.backlogs.contains_key(&slot) || ledger.is_called_away(agent);
            return if has_own_work {
                Availability::Backlogged
            } else {
                Availability::Available
            };
        }
        let claim = self.claims.get(slot as usize).copied().flatten();
        if matches!(activity.task, Task::Waiting(_))
            && claim.is_some_and(|claim| ledger.seeks_agents(claim))
        {
            return Availability::Available;
        }
        Availability::Busy {
            priority: activity.record.priority,
            since: activity.record.since,
        }
    }

    #[inline]
    pub(crate) fn event(&self, event: u8) -> &EventState {
        self.events
            .as_ref()
            .get(usize::from(event))
            .unwrap_or(&self.waits)
    }

    #[inline]
    pub(crate) fn event_mut(&mut self, event: u8) -> &mut EventState {
        self.events
            .as_mut()
            .get_mut(usize::from(event))
            .unwrap_or(&mut self.waits)
    }

    #[inline]
    pub(crate) fn id(&self, slot: u32) -> Id<H> {
        Id::new(self.slot(slot).number, slot)
    }

    #[inline]
    pub(crate) fn contains(&self, id: Id<H>) -> bool {
        let slot = self.slots.get(id.slot as usize);
        slot.is_some_and(|slot| slot.number.is(id.number) && slot.exists())
    }

    /// The slots of the hosts that exist.
    pub(crate) fn occupied(&self) -> impl Iterator<Item = u32> + Clone {
        let (listed, scanned) = match self.survivors() {
            Some(listed) => (listed, &[][..]),
            None => (&[][..], &self.slots[..]),
        };
        listed.iter().copied().chain(scan(scanned))
    }

    /// The slots of the hosts that exist, as a list. It is kept only while nearly all slots are
    /// vacant.
    #[inline]
    pub(crate) fn survivors(&self) -> Option<&[u32]> {
        let slots = &self.slots;
        (self.survivors).list(self.count, slots.len(), || scan(slots).collect())
    }

    /// Prefetches a host's state.
    #[inline(always)]
    pub(crate) fn warm(&self, slot: u32, for_condition: bool) {
        if Self::ACTS {
            self.suspended.prefetch(slot);
        }
        prefetch(self.slots.get(slot as usize));
        if Self::ACTS {
            prefetch(self.activities.get(slot as usize));
        }
        if for_condition || const { HostFeatures::of::<H>().reads_host } {
            self.instances.prefetch(slot);
        }
    }

    #[inline]
    pub(crate) fn insert(&mut self, data: H, subscriptions: &mut Subscriptions) -> u32 {
        self.recount(subscriptions);
        self.censuses.close(Some(&data), H::KIND, subscriptions);
        let index = self.slots.next_index();
        let slot = Slot {
            number: AgentNumber::after(self.spawned, self.lineage),
            data: Some(data),
            presence: Presence::Here,
            changed: self
                .slots
                .get(index as usize)
                .is_some_and(|former| former.changed),
        };
        self.spawned += 1;
        self.count += 1;
        let at = index as usize;
        self.slots.put(slot);
        self.survivors.toggle(index, self.slots.len());
        self.regroup(index, subscriptions);
        if Self::ACTS || at < self.activities.len() {
            put(&mut self.activities, at, Activity::idle());
        }
        self.instances.reset(index, Status::Disarmed);
        index
    }

    /// The slot and the number that the next agent will have.
    #[inline]
    pub(super) fn next_place(&self) -> (u32, u64) {
        (self.slots.next_index(), self.spawned + 1)
    }

    /// Marks an agent as removed, and takes it out of the counts. Its slot stays until `release`.
    #[inline]
    pub(crate) fn retire(&mut self, slot: u32, subscriptions: &mut Subscriptions) {
        self.expect_change(slot, subscriptions);
        self.uncounted = None;
        self.censuses.close(None, H::KIND, subscriptions);
        self.slot_mut(slot).presence = Presence::Gone;
        self.regroup(slot, subscriptions);
        self.count -= 1;
        self.survivors.toggle(slot, self.slots.len());
    }

    #[inline]
    pub(crate) fn release(&mut self, slot: u32) {
        self.slot_mut(slot).data = None;
        self.slots.vacate(slot);
    }

    /// Takes an agent's data out of its slot and out of the counts, until `take_back`.
    pub(super) fn lend(&mut self, slot: u32, subscriptions: &mut Subscriptions) -> H {
        self.expect_change(slot, subscriptions);
        self.uncounted = None;
        self.censuses.close(None, H::KIND, subscriptions);
        self.unsettled.set(None);
        self.slot_mut(slot).data.take().expect("the agent exists")
    }

    pub(super) fn take_back(&mut self, slot: u32, data: H, subscriptions: &mut Subscriptions) {
        self.recount(subscriptions);
        self.censuses.close(Some(&data), H::KIND, subscriptions);
        self.slot_mut(slot).data = Some(data);
        self.regroup(slot, subscriptions);
    }

    /// Opens an agent in the censuses before its fields change, and recounts the one that was open.
    #[inline(always)]
    pub(crate) fn expect_change(&mut self, slot: u32, subscriptions: &mut Subscriptions) {
        if H::Censuses::ANY && self.uncounted != Some(slot) && self.slot(slot).exists() {
            self.recount(subscriptions);
            self.censuses.open(self.slots[slot as usize].data());
            self.uncounted = Some(slot);
        }
        if GroupsOf::<H>::ANY && self.slot(slot).exists() {
            self.unsettled.set(Some(slot));
        }
    }

    #[inline(always)]
    pub(crate) fn recount(&mut self, subscriptions: &mut Subscriptions) {
        if H::Censuses::ANY
            && let Some(slot) = self.uncounted.take()
        {
            let agent = self.slots[slot as usize].data();
            self.censuses.close(Some(agent), H::KIND, subscriptions);
            self.regroup(slot, subscriptions);
        }
    }

    /// Enters an agent in the groups that its fields now name, and tells the conditions what has changed.
    #[inline(always)]
    fn regroup(&mut self, slot: u32, subscriptions: &mut Subscriptions) {
        if GroupsOf::<H>::ANY {
            self.unsettled.set(None);
            let (groups, host) = (self.groups.get_mut(), &self.slots[slot as usize]);
            groups.update(slot, host.exists().then(|| host.data()));
            groups
                .changes
                .drain(..)
                .for_each(|source| subscriptions.notify(source));
        }
    }

    #[inline]
    pub(crate) fn groups(&self) -> Ref<'_, GroupTable<GroupsOf<H>>> {
        if let Some(slot) = self.unsettled.take() {
            self.groups
                .borrow_mut()
                .update(slot, Some(self.slot(slot).data()));
        }
        self.groups.borrow()
    }

    #[inline]
    pub(crate) fn count_where<V: Counted<H>>(&self, value: &V) -> usize {
        let open_has_it = self
            .uncounted
            .is_some_and(|slot| value.is_of(self.slot(slot).data()));
        V::census(&self.censuses).count(value, open_has_it)
    }

    #[inline(always)]
    pub(crate) fn tag_of<V: Counted<H>>(&self, value: &V) -> Option<u8> {
        V::census(&self.censuses).tag_of(value)
    }
}

fn scan<H: Host>(slots: &[Slot<H>]) -> impl Iterator<Item = u32> + Clone {
    (0..)
        .zip(slots)
        .filter_map(|(index, slot)| slot.exists().then_some(index))
}

/// Sets an element, or adds it at the end.
#[inline]
fn put<T>(table: &mut Vec<T>, index: usize, value: T) {
    match table.get_mut(index) {
        Some(place) => *place = value,
        None => table.push(value),
    }
}
