//! `Context`: the methods that a `Simulation` and a `Live` have in common.

use rand::distr::uniform::SampleRange;

use super::{AgentRef, Deciding, Id, Live, Part, Shareable, Visitors, World};
use crate::declare::{Agent, Counted, Host, Model};
use crate::random::{self, Delay, RandomOne, Rng, Stream};

/// How a [`Context`] reaches its world. Other crates cannot name it.
pub trait Access {
    /// The model being simulated.
    type Model: Model;
    type Host: Host<Model = Self::Model>;

    #[doc(hidden)]
    fn world(&self) -> &World<Self::Model>;

    #[doc(hidden)]
    fn live(&mut self) -> Live<'_, Self::Host>;
}

impl<H: Host> Access for Live<'_, H> {
    type Model = H::Model;
    type Host = H;

    #[inline]
    fn world(&self) -> &World<H::Model> {
        self.world
    }

    /// The engine calls its rare functions on such a copy. To lend them the handle itself would keep that in
    /// memory, and have all that is read through it loaded again after each store.
    #[inline]
    fn live(&mut self) -> Live<'_, H> {
        Live {
            world: self.world,
            slot: self.slot,
            stream: self.stream,
        }
    }
}

impl<H: Host> Context for Live<'_, H> {}

/// What can be done both between runs, on a [`Simulation`](crate::Simulation), and in a hook, on
/// a [`Live`]: read the clock, reach the model and the agents, and draw random numbers.
///
/// Draws come from the stream of the action or event whose hook is running, so a draw added in one
/// place leaves the others as they were.
pub trait Context: Access {
    /// The simulated time.
    #[inline]
    fn now(&self) -> f64 {
        self.world().now()
    }

    /// Ends the run once the current event is over.
    fn stop(&mut self) {
        let world = self.live().world;
        world.stop_requested = true;
        world.alert.set(true);
    }

    /// The model's fields, to read.
    #[inline]
    fn model(&self) -> &Self::Model {
        self.world().population().slot(0).data()
    }

    /// The model's handle, to change its fields or work with its events.
    #[inline]
    fn model_mut(&mut self) -> Live<'_, Self::Model> {
        self.live().switch_to(0)
    }

    /// Adds an agent and calls its `on_spawn`.
    #[inline]
    #[track_caller]
    fn spawn<A: Agent<Model = Self::Model>>(&mut self, agent: A) -> Live<'_, A> {
        let Live { world, stream, .. } = self.live();
        Live::insert(world, agent, None).introduce(stream)
    }

    /// A look at an agent, unless it has been removed.
    #[inline]
    fn get<A: Agent<Model = Self::Model>>(&self, id: Id<A>) -> Option<AgentRef<'_, A>> {
        let world = self.world();
        world
            .population()
            .contains(id)
            .then(|| AgentRef::new(world, id.slot))
    }

    /// An agent's handle, unless it has been removed.
    #[inline]
    fn get_mut<A: Agent<Model = Self::Model>>(&mut self, id: Id<A>) -> Option<Live<'_, A>> {
        let live = self.live();
        live.world
            .population()
            .contains(id)
            .then(|| live.switch_to(id.slot))
    }

    /// Changes the fields of two agents together, as in a trade, and returns what `change` does. They
    /// may be of one type or of two.
    ///
    /// It gives `None`, and changes nothing, if either has been removed or they are the same agent.
    fn with_both<A: Agent<Model = Self::Model>, B: Agent<Model = Self::Model>, T>(
        &mut self,
        one: Id<A>,
        other: Id<B>,
        change: impl FnOnce(&mut A, &mut B) -> T,
    ) -> Option<T> {
        let are_two = (A::KIND, one.slot) != (B::KIND, other.slot);
        (are_two && self.get(one).is_some() && self.get(other).is_some())
            .then(|| self.live().world.change_pair((one, other), change))
    }

    /// How many agents of type `A` there are.
    #[inline]
    fn count<A: Agent<Model = Self::Model>>(&self) -> usize {
        self.world().population::<A>().count
    }

    /// How many agents of type `A` have this value in their `#[count]` field of its type. The count
    /// is kept up to date, so asking costs no search.
    #[inline]
    fn count_where<A: Agent<Model = Self::Model>>(&self, value: impl Counted<A>) -> usize {
        self.world().population::<A>().count_where(&value)
    }

    /// The agents of type `A`. The order is reproducible, and is that of spawning until an agent
    /// is removed.
    fn agents<A: Agent<Model = Self::Model>>(
        &self,
    ) -> impl Iterator<Item = AgentRef<'_, A>> + Clone {
        let world = self.world();
        let slots = world.population::<A>().occupied();
        slots.map(|slot| AgentRef::new(world, slot))
    }

    /// Calls `visit` with each agent of type `A`. Those spawned meanwhile are left out, and so are
    /// those removed before their turn.
    fn for_each<A: Agent<Model = Self::Model>>(&mut self, mut visit: impl FnMut(&mut Live<'_, A>)) {
        let population = self.world().population::<A>();
        let (newest, listed) = (
            population.spawned,
            population.survivors().map(<[u32]>::to_vec),
        );
        let turns = listed.as_ref().map_or(population.slots.len(), Vec::len);
        for turn in (0..).take(turns) {
            let slot = listed.as_ref().map_or(turn, |listed| listed[turn as usize]);
            let mut agent = self.live().switch_to::<A>(slot);
            if !agent.is_removed() && agent.id().number() <= newest {
                visit(&mut agent);
            }
        }
    }

    /// As [`for_each`](Self::for_each), in a fresh random order.
    #[inline]
    fn for_each_shuffled<A: Agent<Model = Self::Model>>(
        &mut self,
        visit: impl FnMut(&mut Live<'_, A>),
    ) {
        self.live().visit_shuffled(visit);
    }

    /// As [`for_each_shuffled`](Self::for_each_shuffled), with one random order for the agents of several
    /// types. It is given a function for each type, as in `city.for_each_mixed((patrol, protest))`.
    #[inline]
    fn for_each_mixed<Types>(&mut self, visitors: impl Visitors<Self::Model, Types>) {
        self.live().visit_mixed(visitors);
    }

    /// A synchronous step. Every agent of type `A` decides from the state as it is now. Then `apply` is
    /// called with each and its decision, in the order of [`agents`](Self::agents), but for those that have
    /// been removed by then.
    ///
    /// With the Cargo feature `parallel`, agents decide on every core. The result is the same for any number
    /// of threads, and without the feature.
    ///
    /// ```
    /// use modelly::prelude::*;
    ///
    /// #[model(agents(Lamp))]
    /// struct Row {
    ///     grid: Grid<Lamp>,
    /// }
    ///
    /// #[agent]
    /// struct Lamp {
    ///     lit: bool,
    /// }
    ///
    /// let mut sim = Simulation::new(Row { grid: Grid::bounded(5, 1) }, 1);
    /// let grid = sim.model().grid;
    /// for cell in grid.cells() {
    ///     grid.place(&mut sim.spawn(Lamp { lit: cell == [0, 0] }), cell);
    /// }
    /// sim.step_together(
    ///     |lamp: &mut Deciding<Lamp>| grid.neighbours(lamp, Moore(1)).any(|other| other.lit),
    ///     |lamp, lit| lamp.lit = lit,
    /// );
    /// assert!(sim.agents::<Lamp>().map(|lamp| lamp.lit).eq([false, true, false, false, false]));
    /// ```
    #[inline]
    fn step_together<A: Agent<Model = Self::Model> + Sync, T: Send>(
        &mut self,
        decide: impl Fn(&mut Deciding<'_, A>) -> T + Sync,
        apply: impl FnMut(&mut Live<'_, A>, T),
    ) where
        Self::Model: Shareable,
    {
        self.live().decide_and_apply(decide, apply);
    }

    /// A random one of the agents of type `A`, if there is one.
    fn random_agent<A: Agent<Model = Self::Model>>(&mut self) -> Option<Live<'_, A>> {
        self.live().draw_agent()
    }

    /// Gives state to a resource, statistic or space that is not in a field of the model from the
    /// start. It lasts as long as the simulation. Use the handle that is returned. `name` is for reports.
    #[track_caller]
    fn add<P: Part>(&mut self, name: &str, mut part: P) -> P {
        let mut live = self.live();
        live.world.parts.now = live.world.now();
        match name {
            "" => part.join(&mut live.world.parts, format_args!("")),
            _ => part.join(&mut live.world.parts, format_args!("{name}")),
        }
        live.check_parts();
        part
    }

    /// Draws from a distribution. A bad parameter gives NaN, and ends the run with an error.
    #[inline]
    #[track_caller]
    fn draw(&mut self, distribution: impl Delay) -> f64 {
        let drawn = distribution.sample(self.rng());
        self.live().or_blame(drawn).unwrap_or(f64::NAN)
    }

    /// True with this probability.
    #[inline]
    #[track_caller]
    fn chance(&mut self, probability: f64) -> bool {
        let drawn = random::chance(self.rng(), probability);
        self.live().or_blame(drawn).unwrap_or(false)
    }

    /// A number in a range such as `1..=6` or `0..items.len()`, each as likely as the next. An empty range
    /// gives zero, and ends the run with an error.
    #[inline]
    #[track_caller]
    #[doc(alias("gen_range", "randint", "random_int"))]
    fn random_range<T: Default>(&mut self, range: impl SampleRange<T>) -> T {
        let drawn = random::within(self.rng(), range);
        self.live().or_blame(drawn).unwrap_or_default()
    }

    /// One of the `(option, weight)` pairs' options, as likely as its share of the weights; none
    /// if no weight is positive.
    #[inline]
    #[track_caller]
    fn choose<T: Clone>(&mut self, options: &[(T, f64)]) -> Option<T> {
        let drawn = random::choose(self.rng(), options.iter().map(|&(_, weight)| weight));
        Some(options[self.live().or_blame(drawn)??].0.clone())
    }

    /// A choice from a list or a query: `person.random_one().of(&person.friends)`. The draw is made
    /// first, so the options may borrow from any agent or the model.
    #[inline]
    fn random_one(&mut self) -> RandomOne {
        RandomOne::new(self.rng())
    }

    /// The current stream's generator, for anything else that [`rand`] offers.
    #[inline]
    fn rng(&mut self) -> &mut Rng {
        let Live { world, stream, .. } = self.live();
        world.streams.get(stream)
    }

    /// A handle that draws from a stream of the model's own.
    fn stream(&mut self, stream: Stream) -> Live<'_, Self::Host> {
        let mut live = self.live();
        live.stream = live.world.streams.named(stream);
        live
    }
}

impl<'w, H: Host> Live<'w, H> {
    #[inline]
    fn switch_to<B: Host<Model = H::Model>>(self, slot: u32) -> Live<'w, B> {
        Live {
            world: self.world,
            slot,
            stream: self.stream,
        }
    }
}
