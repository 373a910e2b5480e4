//! A whole simulation between two events.

use std::panic::{self, AssertUnwindSafe, Location};

use serde::{Deserialize, Serialize};

use super::hosts::{exists_in, savers};
use super::log::StoredLog;
use super::pending::{self, Pending};
use super::{Saveable, audit, outline};
use crate::hazard::StoredClock;
use crate::random::Streams;
use crate::stored::{Loaded, Unsaved, ensure, unfit};
use crate::waiting::{ClaimId, Party};
use crate::world::{Catalogue, Fates, Parts, StoredHosts, StoredParts, Watched, World};

#[derive(Serialize, Deserialize)]
pub(super) struct State {
    now: f64,
    stop_requested: bool,
    /// How many closures were scheduled outside hooks.
    set_up_code: u64,
    stalls: u64,
    /// The kind and number of the agent.
    first_stall: Option<(u16, u64)>,
    streams: Streams,
    clock: StoredClock,
    fates: Fates,
    /// The model, and then each type of agent.
    hosts: Vec<StoredHosts>,
    parts: StoredParts,
    pending: Vec<Pending>,
    trace: Option<StoredLog>,
}

impl State {
    pub fn new<M: Saveable>(world: &mut World<M>) -> Result<Self, Unsaved> {
        if world.depth > 0 {
            return Err("a hook panicked, and left its event half done"
                .to_owned()
                .into());
        }
        let (hosts, names) = (savers::<M>().collect::<Vec<_>>(), outline::names::<M>());
        for (Party { kind, slot }, _) in claims(world) {
            hosts[usize::from(kind)].check_picks(world, slot)?;
        }
        Ok(Self {
            now: world.now(),
            stop_requested: world.stop_requested,
            set_up_code: world.set_up_code,
            stalls: world.stalls,
            first_stall: world.first_stall,
            streams: world.streams.clone(),
            clock: world.clock.store(),
            fates: world.fates.clone(),
            hosts: hosts
                .iter()
                .map(|host| host.store(world))
                .collect::<Result<_, _>>()?,
            parts: StoredParts::new(&world.parts, &Catalogue::of::<M>(), &names)?,
            pending: pending::store(world),
            trace: world.trace.as_ref().map(|log| StoredLog::new(log, &names)),
        })
    }

    /// `set_up` is the world whose place this one is to take, and lends its closures.
    pub fn load<M: Saveable>(
        self,
        set_up: &World<M>,
        caller: &'static Location<'static>,
    ) -> Loaded<World<M>> {
        ensure(self.now.is_finite(), "it has no time")?;
        ensure(
            self.hosts.len() == usize::from(M::HOSTS),
            "a type of agent is missing",
        )?;
        ensure(self.fates.is_sound(), "events are miscounted")?;
        ensure(
            self.first_stall.is_none_or(|(kind, _)| kind < M::HOSTS),
            "an agent of no known type has stalled",
        )?;
        let (now, names) = (self.now, outline::names::<M>());
        let parts = Parts {
            now,
            ..Parts::default()
        };
        let mut world = World::<M>::without_hosts(parts, set_up.watched.duplicate(), 0);
        world.streams.restore(self.streams)?;
        (world.fates, world.set_up_code) = (self.fates, self.set_up_code);
        (world.stalls, world.first_stall) = (self.stalls, self.first_stall);
        for (host, stored) in savers::<M>().zip(self.hosts) {
            host.load(stored, &mut world, set_up, caller)?;
        }
        world.watched = M::Watched::copy(world.population::<M>().slot(0).data());
        let parts = self
            .parts
            .load(&Catalogue::of::<M>(), &names, &exists_in(&world))?;
        world.parts = parts;
        world.parts.desk.audit(exists_in(&world))?;
        pending::load(&self.pending, &mut world)?;

        // The model's own code runs from here on, on data that it may not have made.
        let consulted =
            panic::catch_unwind(AssertUnwindSafe(|| consult(&self.pending, &mut world)));
        consulted.map_err(|_| unfit("a condition or an option panicked on its data"))??;
        world.clock.restore(self.clock, now)?;
        world.trace = self
            .trace
            .map(|log| log.load(&names))
            .transpose()?
            .map(Box::new);
        world.stop_requested = self.stop_requested;
        world.alert.set(true);
        Ok(world)
    }
}

/// Asks the model again for what its waiting actions pick, and what its conditions read.
fn consult<M: Saveable>(pending: &[Pending], world: &mut World<M>) -> Loaded {
    let hosts: Vec<_> = savers::<M>().collect();
    for (Party { kind, slot }, claim) in claims(world) {
        hosts[usize::from(kind)].take_claim(world, slot, claim)?;
    }
    let mut desk = std::mem::take(&mut world.parts.desk);
    desk.line_up(|Party { kind, slot }| hosts[usize::from(kind)].is_tied(world, slot));
    world.parts.desk = desk;
    audit::structure(world)?;
    pending::follow_all(pending, world);
    Ok(())
}

fn claims<M: Saveable>(world: &World<M>) -> Vec<(Party, ClaimId)> {
    let claims = world.parts.desk.claims.iter();
    claims.map(|(id, claim)| (claim.party, id)).collect()
}
