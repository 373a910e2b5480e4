//! The handle of a continuous space.

use std::array;
use std::marker::PhantomData;

use rand::RngExt;

use super::state::{Aspect, Bins, Extent, Home, length};
use super::{Neighbour, Sees, Subject};
use crate::checkpoint::format::{serialize_as_stored, stored_struct};
use crate::declare::Agent;
use crate::error::{ErrorKind, Result};
use crate::support::{PartKey, Scratch, typed_handle};
use crate::world::{Context, Id, Live, Look, Part, Parts, World};
use std::fmt::Arguments;

/// A box in `D` dimensions, two or three, in which agents of type `A` have positions. For several
/// types, keep a space of the same shape for each.
///
/// On a torus any finite coordinates name a position, and every distance and offset is the
/// shortest. A position that a space does not have, or a radius that is negative or NaN, changes
/// and finds nothing, and ends the run with an error.
///
/// ```
/// use modelly::prelude::*;
///
/// #[model(agents(Bird))]
/// struct Sky {
///     air: Continuous<Bird>,
/// }
///
/// #[agent]
/// struct Bird;
///
/// let mut sim = Simulation::new(Sky { air: Continuous::torus([100.0, 100.0]) }, 1);
/// let air = sim.model().air;
/// air.place(&mut sim.spawn(Bird), [98.0, 50.0]);
/// let mut bird = sim.spawn(Bird);
/// air.place(&mut bird, [1.0, 54.0]);
/// let other = air.neighbours(&bird, 10.0).next().unwrap();
/// assert_eq!((other.offset(), other.distance()), ([-3.0, -4.0], 5.0));
/// ```
#[must_use]
pub struct Continuous<A, const D: usize = 2> {
    pub(super) key: PartKey,
    extent: Extent<D>,
    agent: PhantomData<fn() -> A>,
}

typed_handle!(Continuous [A, const D: usize] [A, D]);

impl<A: Agent, const D: usize> Continuous<A, D> {
    /// A space with walls, from the origin up to and including `size`.
    pub fn bounded(size: [f64; D]) -> Self {
        Self::new(Extent { size, wraps: false })
    }

    /// A space whose opposite faces are joined.
    pub fn torus(size: [f64; D]) -> Self {
        Self::new(Extent { size, wraps: true })
    }

    fn new(extent: Extent<D>) -> Self {
        const { assert!(D == 2 || D == 3, "a space has two or three dimensions") };
        Self {
            key: PartKey::LOOSE,
            extent,
            agent: PhantomData,
        }
    }

    /// The length of each side.
    #[must_use]
    pub fn size(self) -> [f64; D] {
        self.extent.size
    }

    /// Whether these coordinates name a position.
    #[must_use]
    pub fn contains(self, position: [f64; D]) -> bool {
        self.extent.resolve(position).is_ok()
    }

    /// The shortest way from one position to another.
    #[inline]
    #[must_use]
    pub fn offset(self, from: [f64; D], to: [f64; D]) -> [f64; D] {
        let [from, to] = [from, to].map(|point| self.extent.resolve(point).unwrap_or(point));
        self.extent.offset(from, to)
    }

    /// The length of that way.
    #[inline]
    #[must_use]
    pub fn distance(self, from: [f64; D], to: [f64; D]) -> f64 {
        length(self.offset(from, to))
    }

    /// Any position, at random.
    pub fn random_position(self, context: &mut impl Context) -> [f64; D] {
        self.extent
            .size
            .map(|side| side * context.rng().random::<f64>())
    }

    /// Puts an agent at a position, or moves it there. If the space has no such position, or the
    /// agent has been removed, nothing changes and the run ends with an error.
    #[inline]
    #[track_caller]
    pub fn place(self, agent: &mut Live<'_, A>, position: [f64; D]) {
        let placed = self.try_place(agent, position);
        agent.or_report(placed);
    }

    /// As [`place`](Self::place), but the error is the caller's to handle.
    ///
    /// # Errors
    /// If the position is outside the space or not finite, or the agent has been removed.
    #[inline]
    #[track_caller]
    pub fn try_place(self, agent: &mut Live<'_, A>, position: [f64; D]) -> Result<()> {
        match agent
            .check_exists()
            .and_then(|()| self.extent.resolve(position))
        {
            Ok(position) => agent
                .world
                .set_position(self.key, agent.slot, Some(position)),
            Err(cause) => return Err(agent.error(cause)),
        }
        Ok(())
    }

    /// Puts an agent at a random position.
    #[track_caller]
    pub fn scatter(self, agent: &mut Live<'_, A>) {
        let position = self.random_position(agent);
        self.place(agent, position);
    }

    /// As [`place`](Self::place), counting from where the agent is. It must be in the space.
    #[inline]
    #[track_caller]
    pub fn move_by(self, agent: &mut Live<'_, A>, offset: [f64; D]) {
        let from = self.position(agent).ok_or(ErrorKind::NotPlaced);
        if let Some(from) = agent.or_blame(from) {
            self.place(agent, array::from_fn(|axis| from[axis] + offset[axis]));
        }
    }

    /// Takes an agent out of the space, if it is in it. Removing an agent does this too.
    pub fn leave(self, agent: &mut Live<'_, A>) {
        agent.world.set_position::<D>(self.key, agent.slot, None);
    }

    /// The agent's own position, if it is in the space.
    #[inline]
    #[track_caller]
    pub fn position(self, agent: &impl Subject<A>) -> Option<[f64; D]> {
        self.locate(agent, agent.own_slot())
    }

    /// The position of any agent, if it is in the space.
    #[inline]
    #[track_caller]
    pub fn position_of(self, look: &impl Look<Model = A::Model>, id: Id<A>) -> Option<[f64; D]> {
        let exists = look.look().population().contains(id);
        exists.then(|| self.locate(look, id.slot))?
    }

    #[inline]
    #[track_caller]
    fn locate(self, look: &impl Look<Model = A::Model>, slot: u32) -> Option<[f64; D]> {
        look.depend_on(Aspect::Position.of(self.key, slot));
        self.state(look.look()).position_of(slot)
    }

    /// The agents no further than `radius` from a position.
    #[inline(always)]
    #[track_caller]
    pub fn within<L: Sees<A>>(
        self,
        look: &L,
        position: [f64; D],
        radius: f64,
    ) -> impl Iterator<Item = Neighbour<'_, A, [f64; D]>> + Clone {
        let centre = look.look().or_misread(self.extent.resolve(position));
        self.search(look, centre, radius, None)
    }

    /// The other agents no further than `radius` from an agent. One that is not in the space has
    /// none.
    #[inline(always)]
    #[track_caller]
    pub fn neighbours<L: Subject<A>>(
        self,
        agent: &L,
        radius: f64,
    ) -> impl Iterator<Item = Neighbour<'_, A, [f64; D]>> + Clone {
        self.search(agent, self.position(agent), radius, Some(agent.own_slot()))
    }

    #[inline(always)]
    #[track_caller]
    fn search<L: Sees<A>>(
        self,
        look: &L,
        centre: Option<[f64; D]>,
        radius: f64,
        but: Option<u32>,
    ) -> impl Iterator<Item = Neighbour<'_, A, [f64; D]>> + Clone {
        let radius = ErrorKind::check("radius", radius, radius >= 0.0, "zero or more");
        let ball = centre.zip(look.look().or_misread(radius));
        if let Some((centre, radius)) = ball {
            self.follow(look, centre, radius);
        }
        // With no centre or a bad radius, a negative radius makes the search find nothing.
        let (centre, radius) = ball.unwrap_or(([0.0; D], -f64::MIN_POSITIVE));
        let points = self.state(look.look()).within(centre, radius, but);
        points.map(move |(slot, offset)| Neighbour::new(look, slot, offset))
    }

    /// The `count` agents nearest to a position, or all if there are fewer, nearest first.
    #[track_caller]
    pub fn nearest_to<L: Sees<A>>(
        self,
        look: &L,
        position: [f64; D],
        count: usize,
    ) -> impl Iterator<Item = Neighbour<'_, A, [f64; D]>> {
        let centre = look.look().or_misread(self.extent.resolve(position));
        self.rank(look, centre, count, None)
    }

    /// The `count` other agents nearest to an agent, or all if there are fewer, nearest first.
    #[track_caller]
    pub fn nearest<L: Subject<A>>(
        self,
        agent: &L,
        count: usize,
    ) -> impl Iterator<Item = Neighbour<'_, A, [f64; D]>> {
        self.rank(agent, self.position(agent), count, Some(agent.own_slot()))
    }

    #[track_caller]
    fn rank<L: Sees<A>>(
        self,
        look: &L,
        centre: Option<[f64; D]>,
        count: usize,
        but: Option<u32>,
    ) -> impl Iterator<Item = Neighbour<'_, A, [f64; D]>> {
        let (bins, mut found) = (self.state(look.look()), Scratch::new());
        if let Some(centre) = centre {
            self.follow(look, centre, bins.nearest(centre, count, but, &mut found.0));
        }
        (0..found.0.len()).filter_map(move |rank| {
            let (_, slot) = found.0[rank];
            let offset = self.extent.offset(centre?, bins.position_of(slot)?);
            Some(Neighbour::new(look, slot, offset))
        })
    }

    /// Subscribes a condition to every bin that a ball touches, so that it sees any move in, into or
    /// out of the ball.
    #[inline(always)]
    fn follow<L: Sees<A>>(self, look: &L, centre: [f64; D], radius: f64) {
        if L::FOLLOWS {
            look.depend_on(Aspect::Binning.of(self.key, 0));
            for bin in self.state(look.look()).block(centre, radius) {
                look.depend_on(Aspect::Bin.of(self.key, bin));
            }
        }
    }

    #[inline]
    #[track_caller]
    pub(super) fn state(self, world: &World<A::Model>) -> &Bins<D> {
        world.parts.spaces.bins().get(self.key)
    }
}

impl<A: Agent, const D: usize> Part for Continuous<A, D> {
    fn join(&mut self, parts: &mut Parts, name: Arguments<'_>) {
        if parts.is_for_agent() {
            return;
        }
        let name = &name.to_string();
        self.extent = parts.or_fault(self.extent.check()).unwrap_or(Extent::UNIT);
        let spaces = &mut parts.spaces;
        self.key = spaces.bins_mut().add(name, Bins::new(self.extent));
        let home = if D == 2 { Home::Plane } else { Home::Volume };
        spaces.homes.push((A::KIND, home(self.key)));
    }
}

stored_struct! { [A, const D: usize] Continuous<A, D> as StoredContinuous { key, extent; agent } }
serialize_as_stored! { [A, const D: usize] Continuous<A, D> }
