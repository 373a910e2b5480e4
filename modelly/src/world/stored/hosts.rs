use std::num::NonZeroU64;
use std::panic::Location;

use serde::{Deserialize, Serialize};

use super::SavedHost;
use super::action::{Doing, Queued, StoredAction};
use super::schedule::StoredSchedule;
use crate::data::Blob;
use crate::hazard::{Pool, StoredBin};
use crate::stored::{Loaded, Unsaved, damaged, ensure, unfit};
use crate::tracking::Subscriptions;
use crate::waiting::Order;
use crate::world::{
    Activity, EventSet, Instance, Live, Population, Presence, Rule, Slot, Status, Suspended,
    Timing, Wake, World,
};

/// The hosts of one type. Everything else in a file knows them by their position in `slots`.
#[derive(Serialize, Deserialize)]
pub(crate) struct StoredHosts {
    slots: Vec<Option<StoredHost>>,
    /// The slots to fill next, the last first.
    vacant: Vec<u32>,
    spawned: u64,
    sources: u32,
    is_read: bool,
    own_streams: Vec<u32>,
    /// By slot, and then by conditional event.
    conditions: Vec<Condition>,
    /// By event.
    rates: Vec<Vec<StoredBin>>,
    interrupted: Vec<(u32, StoredAction)>,
    queued: Vec<(u32, Order, Queued)>,
    schedule: StoredSchedule,
}

#[derive(Serialize, Deserialize)]
struct StoredHost {
    number: crate::lineage::AgentNumber,
    data: Blob,
    doing: Doing,
    /// When `on_idle` last ran, and whether a second wake was then dropped.
    woke: Option<(f64, bool)>,
    tied: bool,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
enum Condition {
    Detached,
    Disarmed,
    Armed,
    Spent,
}

impl StoredHosts {
    pub fn new<H: SavedHost>(hosts: &Population<H>) -> Result<Self, Unsaved> {
        let slots = (0..).zip(&hosts.slots).map(|(index, slot)| {
            let host = slot
                .exists()
                .then(|| StoredHost::new(slot, hosts.activity(index)));
            host.transpose()
        });
        let conditions = hosts
            .instances
            .iter()
            .map(|instance| match instance.status() {
                Status::Detached | Status::Firing => Condition::Detached,
                Status::Disarmed => Condition::Disarmed,
                Status::Armed(_) => Condition::Armed,
                Status::Spent => Condition::Spent,
            });
        let (mut interrupted, mut queued) = (Vec::new(), Vec::new());
        for slot in hosts.occupied() {
            let stack: Vec<_> = hosts.suspended.stack(slot).collect();
            for action in stack.into_iter().rev() {
                if let Some(data) = &action.data {
                    interrupted.push((slot, StoredAction::new(action.record, data)?));
                }
            }
            for (&order, (incoming, _)) in hosts.backlogs.get(&slot).into_iter().flatten() {
                queued.push((slot, order, Queued::new(incoming)?));
            }
        }
        Ok(Self {
            slots: slots.collect::<Result<_, _>>()?,
            vacant: hosts.free.clone(),
            spawned: hosts.spawned,
            sources: hosts.sources,
            is_read: hosts.is_read.get(),
            own_streams: hosts.own_streams.clone(),
            conditions: conditions.collect(),
            rates: (hosts
                .events
                .as_ref()
                .iter()
                .map(|event| event.hazard.pool.store()))
            .collect(),
            interrupted,
            queued,
            schedule: StoredSchedule::new(&hosts.agenda)?,
        })
    }

    /// Fills an empty population. `set_up` is the world whose place this one is to take.
    pub fn load<H: SavedHost>(
        self,
        world: &mut World<H::Model>,
        set_up: &World<H::Model>,
        caller: &'static Location<'static>,
    ) -> Loaded {
        let hosts = H::population_mut(&mut world.populations);
        for host in self.slots {
            let Some(host) = host else {
                hosts.add_vacancy();
                continue;
            };
            ensure(
                host.number.get() <= self.spawned,
                "an agent was never spawned",
            )?;
            host.load(hosts, &mut world.subscriptions)?;
        }
        let is_one = hosts.slots.len() == 1 && hosts.count == 1;
        ensure(is_one || !Live::<H>::IS_MODEL, "the model is missing")?;
        (hosts.free, hosts.spawned, hosts.sources) = (self.vacant, self.spawned, self.sources);
        hosts.is_read.set(self.is_read);

        let each = Population::<H>::streams().count();
        let owners = if H::OWN_STREAMS { hosts.slots.len() } else { 0 };
        let are_open = self
            .own_streams
            .iter()
            .all(|&first| world.streams.has(first, each));
        ensure(
            are_open && self.own_streams.len() == owners,
            "a random stream is missing",
        )?;
        hosts.own_streams = self.own_streams;

        for (slot, action) in self.interrupted {
            ensure(hosts.has(slot), "an action is nobody's")?;
            let (record, data) = action.load::<H>()?;
            hosts.suspended.push(
                slot,
                Suspended {
                    record,
                    data: Some(data),
                    place: None,
                },
            );
        }
        for (slot, order, action) in self.queued {
            ensure(hosts.has(slot), "an action is nobody's")?;
            hosts
                .backlogs
                .entry(slot)
                .or_default()
                .insert(order, action.load()?);
        }
        hosts.load_conditions(&self.conditions)?;
        load_rates::<H>(self.rates, world)?;
        self.schedule.load::<H>(world, set_up, caller)
    }
}

fn load_rates<H: SavedHost>(rates: Vec<Vec<StoredBin>>, world: &mut World<H::Model>) -> Loaded {
    ensure(rates.len() == H::Events::RULES.len(), "an event is unknown")?;
    let hosts = H::population_mut(&mut world.populations);
    for (event, bins) in (0..u8::MAX).zip(rates) {
        if !Rule::<H>::of(event).is_some_and(|rule| matches!(rule.timing, Timing::Rate { .. })) {
            continue;
        }
        let pool = Pool::load(bins)?;
        for (slot, place) in pool.members() {
            let is_armed =
                hosts.has(slot) && hosts.instance(event, slot).status() == Status::Armed(None);
            ensure(is_armed && !Live::<H>::IS_MODEL, "a rate is nobody's")?;
            *hosts.instance_mut(event, slot) = Instance::Unqueued(Status::Armed(Some(place)));
        }
        let hazard = &mut hosts.event_mut(event).hazard;
        // An empty sum is -0.
        world.clock.set(hazard.position, pool.total() + 0.0);
        hazard.pool = pool;
    }
    Ok(())
}

impl StoredHost {
    fn new<H: SavedHost>(slot: &Slot<H>, activity: &Activity<H>) -> Result<Self, String> {
        Ok(Self {
            number: slot.number,
            data: slot.data().save()?,
            doing: Doing::new(activity)?,
            woke: match activity.wake {
                Wake::Ran(time) => Some((time, false)),
                Wake::Dropped(time) => Some((time, true)),
                Wake::None | Wake::Queued(_) | Wake::Imminent => None,
            },
            tied: activity.tied,
        })
    }

    fn load<H: SavedHost>(
        self,
        hosts: &mut Population<H>,
        subscriptions: &mut Subscriptions,
    ) -> Loaded {
        let slot = hosts.insert(H::load(&self.data).map_err(unfit)?, subscriptions);
        hosts.slot_mut(slot).number = self.number;
        if Population::<H>::ACTS || self.tied {
            let (record, task) = self.doing.load::<H>()?;
            let wake = match self.woke {
                Some((time, false)) => Wake::Ran(time),
                Some((time, true)) => Wake::Dropped(time),
                None => Wake::None,
            };
            let (completion, tied) = (None, self.tied);
            *hosts.activity_mut(slot) = Activity {
                record,
                task,
                completion,
                wake,
                tied,
                undecided: None,
            };
        }
        Ok(())
    }
}

impl<H: SavedHost> Population<H> {
    /// Adds a slot whose agent has been removed.
    fn add_vacancy(&mut self) {
        self.slots.push(Slot {
            number: NonZeroU64::MAX.into(),
            data: None,
            presence: Presence::Gone,
            changed: false,
        });
        if Self::ACTS {
            self.activities.push(Activity::idle());
        }
        let detached = Instance::Unqueued(Status::Detached);
        self.instances
            .resize(self.slots.len() * Self::RULES, detached);
    }

    fn load_conditions(&mut self, conditions: &[Condition]) -> Loaded {
        if conditions.len() != self.instances.len() {
            return Err(damaged("a conditional event is missing"));
        }
        let present = self.instances.iter_mut().zip(conditions);
        for (instance, condition) in
            present.filter(|(instance, _)| instance.status() != Status::Detached)
        {
            *instance = Instance::Unqueued(match condition {
                Condition::Detached => Status::Detached,
                Condition::Disarmed => Status::Disarmed,
                Condition::Armed => Status::Armed(None),
                Condition::Spent => Status::Spent,
            });
        }
        Ok(())
    }
}
