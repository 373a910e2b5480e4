use crate::action::state::{Activity, Incoming, Suspended, Wake};
use crate::checkpoint::format::{
    BinHints, HostHints, Loaded, Packed, Stored, StoredCondition, StoredHost, StoredHosts, Unsaved,
    ensure, unfit,
};
use crate::condition::state::{Clocks, Instance, Status, Subscriptions};
use crate::declare::{EventSet, HostFeatures, Model, Rule, SavedHost};
use crate::random::Streams;
use crate::resource::state::Order;
use crate::support::{AgentNumber, Lineage};
use crate::world::live::Live;
use crate::world::population::{Population, Presence, Slot};
use crate::world::storage::World;

impl<H: SavedHost> Population<H> {
    pub(crate) fn store(&self, streams: &Streams) -> Result<(StoredHosts, HostHints), Unsaved> {
        let mut stored = StoredHosts {
            slots: Packed::from_iter([]),
            spawned: self.spawned,
            sources: self.sources,
            conditions: Vec::with_capacity(self.count * HostFeatures::of::<H>().rules),
            clocks: self
                .events
                .as_ref()
                .iter()
                .map(|event| event.clocks.store())
                .collect(),
            suspended: Vec::new(),
            overflowed: Vec::new(),
            labels: self.labels.clone(),
            is_resumed_by_hand: self.suspended.is_resumed_by_hand,
            queued: Vec::new(),
            events: self.agenda.store(streams)?,
        };
        let hosts = (0..).zip(self.slots.iter()).map(|(slot, host)| {
            host.exists()
                .then(|| self.store_host(slot, &mut stored))
                .transpose()
        });
        stored.slots = hosts.collect::<Result<_, _>>()?;
        let hints = HostHints {
            vacant: self.slots.vacant().to_vec(),
            is_read: self.is_read.get(),
            seats: self.groups().hints(),
            rates: self
                .events
                .as_ref()
                .iter()
                .map(|event| event.hazard.bins.hints())
                .collect(),
        };
        Ok((stored, hints))
    }

    /// What only some hosts have goes into the lists of `all`.
    #[inline]
    fn store_host(&self, slot: u32, all: &mut StoredHosts) -> Result<StoredHost, String> {
        let instances = Rule::<H>::kinds().map(|event| self.instances.get(event, slot));
        all.conditions
            .extend(instances.map(|instance| match instance.status() {
                Status::Detached | Status::Firing => StoredCondition::Detached,
                Status::Disarmed => StoredCondition::Disarmed,
                Status::Armed(_) => StoredCondition::Armed,
                Status::Spent => StoredCondition::Spent,
            }));
        if !self.suspended.is_empty(slot) {
            let mut stack = self
                .suspended
                .stack(slot)
                .map(Suspended::store)
                .collect::<Result<Vec<_>, _>>()?;
            stack.reverse();
            all.suspended.push((slot, stack));
            all.overflowed
                .extend(self.suspended.ends_in_overflow(slot).then_some(slot));
        }
        for (incoming, _) in self
            .backlogs
            .get(&slot)
            .into_iter()
            .flat_map(|backlog| backlog.values())
        {
            all.queued.push((slot, incoming.store()?));
        }
        let (host, activity) = (self.slot(slot), self.activity(slot));
        Ok(StoredHost {
            number: host.number.store(),
            data: host.data().save()?,
            doing: activity.store_task()?,
            undecided: activity.undecided.store(),
            woke: match activity.wake {
                Wake::Ran(time) => Some((time, false)),
                Wake::Dropped(time) => Some((time, true)),
                Wake::None | Wake::Queued(_) | Wake::Imminent => None,
            },
        })
    }

    /// The positions of the random streams that belonged to agents who have been removed.
    pub(crate) fn unused_streams(&self) -> impl Iterator<Item = u32> {
        let firsts = self
            .slots
            .vacant()
            .iter()
            .filter_map(|&slot| self.own_streams.get(slot as usize));
        let each = Self::streams().count();
        firsts.flat_map(move |&first| (first..).take(each))
    }

    /// Fills an empty population, but for its scheduled events.
    pub(crate) fn load(
        &mut self,
        stored: &mut StoredHosts,
        hints: &mut HostHints,
        subscriptions: &mut Subscriptions,
        streams: &mut Streams,
    ) -> Loaded {
        let mut conditions = stored.conditions.iter();
        for (slot, host) in (0..).zip(stored.slots.iter()) {
            match host? {
                Some(host) => {
                    ensure(
                        host.number.get() <= stored.spawned,
                        "an agent was never spawned",
                    )?;
                    self.load_host(host, &mut conditions, subscriptions)?;
                }
                None => self.add_vacancy(),
            }
            if H::OWN_STREAMS {
                self.open_own_streams(slot, streams);
            }
        }
        let is_one = self.slots.len() == 1 && self.count == 1;
        ensure(is_one || !Live::<H>::IS_MODEL, "the model is missing")?;
        ensure(
            conditions.next().is_none(),
            "a conditional event is nobody's",
        )?;
        (self.spawned, self.sources) = (stored.spawned, stored.sources);
        for ((event, rule), clocks) in (0..u8::MAX)
            .zip(H::Events::RULES)
            .zip(stored.clocks.drain(..))
        {
            let has_clock = rule.as_ref().is_some_and(Rule::has_clock);
            let clocks = Clocks::load(clocks, Rule::<H>::has_thresholds(event), |slot| {
                has_clock && self.has(slot)
            })?;
            self.event_mut(event).clocks = clocks;
        }
        self.is_read.set(hints.is_read);
        self.groups.get_mut().follow(&hints.seats);
        self.labels = std::mem::take(&mut stored.labels);

        self.slots
            .vacate_dead(|host| !host.exists(), std::mem::take(&mut hints.vacant));
        self.load_put_off_actions(stored)
    }

    fn load_host<'a>(
        &mut self,
        stored: StoredHost,
        conditions: &mut impl Iterator<Item = &'a StoredCondition>,
        subscriptions: &mut Subscriptions,
    ) -> Loaded {
        let slot = self.insert(H::load(&stored.data).map_err(unfit)?, subscriptions);
        self.slot_mut(slot).number = Stored::load(stored.number)?;
        let activity = Activity {
            undecided: Stored::load(stored.undecided)?,
            wake: match stored.woke {
                Some((time, false)) => Wake::Ran(time),
                Some((time, true)) => Wake::Dropped(time),
                None => Wake::None,
            },
            ..Activity::load_task(stored.doing)?
        };
        if Self::ACTS || activity.recorded_name().is_some() {
            *self.activity_mut(slot) = activity;
        }
        for event in Rule::<H>::kinds() {
            let status = match conditions.next() {
                Some(StoredCondition::Detached) => Status::Detached,
                Some(StoredCondition::Disarmed) => Status::Disarmed,
                Some(StoredCondition::Armed) => Status::Armed(None),
                Some(StoredCondition::Spent) => Status::Spent,
                None => return ensure(false, "a conditional event is missing"),
            };
            self.instances.set(event, slot, Instance::Unqueued(status));
        }
        Ok(())
    }

    /// Adds a slot whose agent has been removed.
    fn add_vacancy(&mut self) {
        let slot = self.slots.put(Slot {
            number: AgentNumber::after(0, Lineage::ANY),
            data: None,
            presence: Presence::Gone,
            changed: false,
        });
        if Self::ACTS {
            self.activities.push(Activity::idle());
        }
        self.instances.reset(slot, Status::Detached);
    }

    /// Loads the interrupted actions, and those in the agents' own queues.
    fn load_put_off_actions(&mut self, stored: &mut StoredHosts) -> Loaded {
        self.suspended.is_resumed_by_hand = stored.is_resumed_by_hand;
        for &slot in &stored.overflowed {
            ensure(self.has(slot), "an action is nobody's")?;
            self.suspended.overflow(slot);
        }
        for (slot, stack) in stored.suspended.drain(..) {
            ensure(self.has(slot), "an action is nobody's")?;
            for action in stack {
                self.suspended.push(slot, Suspended::load::<H>(action)?);
            }
        }
        // Each number in the order of arrival has been issued already, so later actions go behind these.
        for (arrival, (slot, queued)) in (0..).zip(stored.queued.drain(..)) {
            ensure(self.has(slot), "an action is nobody's")?;
            let (incoming, location) = Incoming::load(queued)?;
            let order = Order::by_priority(incoming.rank_in_own_queue(), arrival);
            self.backlogs
                .entry(slot)
                .or_default()
                .insert(order, (incoming, location));
        }
        Ok(())
    }
}

impl<M: Model> World<M> {
    /// Puts the hosts of each `rate:` event in the order in which they were drawn from, if they are
    /// the same hosts with the same rates.
    pub(crate) fn rearrange_rates<H: SavedHost<Model = M>>(&mut self, hints: Vec<Vec<BinHints>>) {
        let hosts = H::population_mut(&mut self.populations);
        for (event, bins) in (0..u8::MAX).take(H::Events::RULES.len()).zip(hints) {
            let bins = hosts
                .event(event)
                .hazard
                .bins
                .rearranged(bins, hosts.slots.len());
            let Some(bins) = bins.filter(|_| Rule::<H>::is_drawn(event) && !Live::<H>::IS_MODEL)
            else {
                continue;
            };
            for (slot, place) in bins.members() {
                hosts
                    .instances
                    .set(event, slot, Instance::Unqueued(Status::Armed(Some(place))));
            }
            let hazard = &mut hosts.event_mut(event).hazard;
            // An empty sum is -0.
            self.sampler.set(
                hazard.position,
                bins.total() * hazard.shared.unwrap_or(1.0) + 0.0,
            );
            hazard.bins = bins;
        }
    }
}
