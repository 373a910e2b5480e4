//! The dispatch from a host's kind to the code that needs its type to be saveable.

use std::panic::Location;

use super::pending::Pending;
use super::{Saveable, audit, outline, picks};
use crate::simulation::Hosts;
use crate::stored::{Loaded, Unsaved, ensure};
use crate::time::Ticket;
use crate::waiting::{ClaimId, Party};
use crate::world::{
    ActionSet, EventSet, ForHost, HostTable, Live, Model, SavedHost, StoredHosts, World,
};

pub struct Saver<M: Model>(&'static dyn Saves<M>);

impl<H: SavedHost> ForHost<H> for Saver<H::Model> {
    const ENTRY: Self = Self(&Hosts::<H>::ALL);
}

/// In order of kind.
pub(super) fn savers<M: Saveable>() -> impl Iterator<Item = &'static dyn Saves<M>> {
    M::Populations::entries().map(|Saver(host)| host)
}

/// Says whether an agent exists, whatever the numbers.
pub(super) fn exists_in<M: Saveable>(world: &World<M>) -> impl Fn(Party) -> bool {
    let hosts: Vec<_> = savers::<M>().collect();
    move |Party { kind, slot }| {
        hosts
            .get(usize::from(kind))
            .is_some_and(|host| host.has(world, slot))
    }
}

pub(super) trait Saves<M: Model> {
    fn outline(&self) -> Vec<String>;
    fn names(&self) -> Vec<&'static str>;
    fn store(&self, world: &World<M>) -> Result<StoredHosts, Unsaved>;
    fn load(
        &self,
        stored: StoredHosts,
        world: &mut World<M>,
        set_up: &World<M>,
        caller: &'static Location<'static>,
    ) -> Loaded;
    fn has(&self, world: &World<M>, slot: u32) -> bool;
    fn is_tied(&self, world: &World<M>, slot: u32) -> bool;
    /// Gives a pending event's ticket to its owner. None if nobody awaits it.
    fn hand_over(&self, world: &mut World<M>, pending: &Pending, ticket: Ticket) -> Option<()>;
    fn check_picks(&self, world: &mut World<M>, slot: u32) -> Result<(), Unsaved>;
    fn take_claim(&self, world: &mut World<M>, slot: u32, claim: ClaimId) -> Loaded;
    fn follow_conditions(&self, world: &mut World<M>);
    /// Returns how many tickets the hosts hold.
    fn audit(&self, world: &mut World<M>) -> Loaded<usize>;
    fn audit_conditions(&self, world: &mut World<M>) -> Loaded;
}

impl<M: Model, H: SavedHost<Model = M>> Saves<M> for Hosts<H> {
    fn outline(&self) -> Vec<String> {
        outline::of_host::<H>()
    }

    fn names(&self) -> Vec<&'static str> {
        [&[H::NAME], H::Actions::NAMES, H::Events::NAMES].concat()
    }

    fn store(&self, world: &World<M>) -> Result<StoredHosts, Unsaved> {
        StoredHosts::new(world.population::<H>())
    }

    fn load(
        &self,
        stored: StoredHosts,
        world: &mut World<M>,
        set_up: &World<M>,
        caller: &'static Location<'static>,
    ) -> Loaded {
        stored.load::<H>(world, set_up, caller)
    }

    fn has(&self, world: &World<M>, slot: u32) -> bool {
        world.population::<H>().has(slot)
    }

    fn is_tied(&self, world: &World<M>, slot: u32) -> bool {
        world.population::<H>().activity(slot).tied
    }

    fn hand_over(&self, world: &mut World<M>, pending: &Pending, ticket: Ticket) -> Option<()> {
        pending.hand_over::<H>(world, ticket)
    }

    fn check_picks(&self, world: &mut World<M>, slot: u32) -> Result<(), Unsaved> {
        picks::check(&Live::<H>::new(world, slot))
    }

    fn take_claim(&self, world: &mut World<M>, slot: u32, claim: ClaimId) -> Loaded {
        let mut agent = Live::<H>::new(world, slot);
        agent.set_claim(claim);
        picks::restore(&mut agent, claim)
    }

    fn follow_conditions(&self, world: &mut World<M>) {
        super::pending::follow_conditions::<H>(world);
    }

    fn audit(&self, world: &mut World<M>) -> Loaded<usize> {
        audit::hosts::<H>(world)
    }

    fn audit_conditions(&self, world: &mut World<M>) -> Loaded {
        ensure(
            world.stale_condition::<H>().is_none(),
            "a condition is stale",
        )
    }
}
