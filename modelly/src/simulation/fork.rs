//! Copying a simulation, and giving the copy other random numbers.

use std::panic::Location;

use crate::declare::{Catalogue, ForHost, Host, HostTable, Model};
use crate::error::{Error, ErrorKind, Result};
use crate::simulation::Simulation;
use crate::world::Population;

/// A model whose struct, agents, actions and events are all `Clone`. A unit struct that is an action
/// need not be.
pub trait Forkable: Model<Populations: HostTable<Copier<Self>>> {}

impl<M: Model<Populations: HostTable<Copier<M>>>> Forkable for M {}

/// Copies the hosts of one type.
pub struct Copier<M: Model>(fn(&M::Populations, &mut M::Populations));

impl<H: Host<Actions: Clone, Events: Clone> + Clone> ForHost<H> for Copier<H::Model> {
    const ENTRY: Self =
        Self(|from, to| *H::population_mut(to) = Population::fork(H::population(from)));
}

impl<M: Model> Simulation<M> {
    /// A copy that goes on exactly as this one would, unless either is changed or
    /// [`reseed`](Self::reseed)ed. Ids and handles work in both.
    ///
    /// ```
    /// use modelly::prelude::*;
    ///
    /// #[model(agents(Patient))]
    /// #[derive(Clone)]
    /// struct Ward {
    ///     beds: Resource,
    /// }
    ///
    /// #[agent(actions(Stay), starts = Stay)]
    /// #[derive(Clone)]
    /// struct Patient;
    ///
    /// #[action(agent = Patient, uses = beds, duration = exponential_mean(4.5), then = leave)]
    /// struct Stay;
    ///
    /// let mut warm = Simulation::new(Ward { beds: Resource::new(5) }, 1);
    /// warm.arrivals(every(exponential_mean(1.0)), |_| Patient);
    /// warm.warm_up(1_000.0)?;
    ///
    /// let beds = warm.model().beds;
    /// let mut larger = warm.fork()?;
    /// beds.set_capacity(&mut larger, 7);
    /// warm.run_for(1_000.0)?;
    /// larger.run_for(1_000.0)?;
    /// assert!(beds.usage(&larger).waits.mean() < beds.usage(&warm).waits.mean());
    /// # Ok::<(), modelly::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the items of a store or pool are not `Clone`, or at a misuse that no run has returned yet.
    #[track_caller]
    pub fn fork(&self) -> Result<Self>
    where
        M: Forkable,
    {
        let (world, caller) = (&self.world, Location::caller());
        world.error.take()?;
        let (stocks, catalogue) = (&world.parts.ledger.stocks(), Catalogue::of::<M>());
        for (_, name, stock) in stocks.iter() {
            if let Some((_, item)) = stock.item.filter(|&(id, _)| catalogue.copier(id).is_none()) {
                let part = name.to_owned();
                let cause = ErrorKind::NotForkable { part, item };
                return Err(Error::new(cause, world.now(), None, caller));
            }
        }
        let mut populations = M::Populations::default();
        for Copier(copy) in M::Populations::entries() {
            copy(&world.populations, &mut populations);
        }
        Ok(Self {
            world: world.fork(populations),
            guard: self.guard.clone(),
            ..*self
        })
    }

    /// Starts every random stream anew, from this seed and the earlier ones together. Forks that are
    /// given one seed share their random numbers, and with different seeds are independent from now on.
    ///
    /// Durations and delays that have been drawn stay as they are, as does a generator that the
    /// model keeps in a field.
    pub fn reseed(&mut self, seed: u64) {
        let world = &mut self.world;
        world.streams.reseed(seed);
        world.sampler.reseed(&world.streams);
        for kind in 0..M::HOSTS {
            M::with_host(kind, |host| host.forget_early_draws(world));
        }
    }
}
