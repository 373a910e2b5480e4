//! Asking a grid who is where.

use super::nearby::{Nearby, NearbySlots};
use super::{Grid, draw};
use crate::declare::{Agent, Counted};
use crate::space::members::check_was_placed;
use crate::space::state::{Aspect, Cell, CellRuns, Home, Marks, Neighbourhood, Occupancy, Tags};
use crate::space::{AgentTypes, Holds, Neighbour, Sees, Subject, Survey};
use crate::support::PartKey;
use crate::world::{Access, AgentRef, Context, Id, Live, Look, World};

impl<A, K: AgentTypes> Grid<A, K> {
    /// The agent's own cell, if it is on the grid.
    #[inline(always)]
    #[track_caller]
    pub fn cell<B: Agent>(self, agent: &impl Subject<B>) -> Option<Cell>
    where
        K: Holds<B>,
    {
        locate(agent, self.entry::<B>(), agent.own_slot())
    }

    /// The cell of any agent, if it is on the grid.
    #[inline]
    #[track_caller]
    pub fn cell_of<B: Agent>(self, look: &impl Survey<Model = B::Model>, id: Id<B>) -> Option<Cell>
    where
        K: Holds<B>,
    {
        look.roster()
            .contains(id)
            .then(|| locate(look, self.entry::<B>(), id.slot))?
    }

    /// The same as [`cell_of`](Self::cell_of).
    #[deprecated(note = "`cell_of` now gives a traveller's present cell")]
    #[track_caller]
    pub fn cell_now<B: Agent>(
        self,
        context: &impl Context<Model = B::Model>,
        id: Id<B>,
    ) -> Option<Cell>
    where
        K: Holds<B>,
    {
        self.cell_of(context, id)
    }

    /// Whether a cell has nobody in it, of any type.
    #[inline]
    #[track_caller]
    pub fn is_empty<L: Survey<Model = K::Model>>(self, look: &L, cell: Cell) -> bool {
        let Some(cell) = look.or_misread(self.lattice.resolve(cell)) else {
            return false;
        };
        let index = self.lattice.index(cell);
        if L::FOLLOWS {
            for key in self.entries().keys() {
                read(look, key);
                look.follow(Aspect::Occupants.of(key, index));
            }
        }
        look.spaces().occupant(self.entries(), index).is_none()
    }

    /// The other cells within `reach` of a cell, each once. The iterator borrows nothing.
    #[track_caller]
    pub fn around<L: Survey>(
        self,
        look: &L,
        cell: Cell,
        reach: Neighbourhood,
    ) -> impl Iterator<Item = Cell> + Clone + use<A, K, L> {
        let centre = look.or_misread(self.lattice.centre(cell, reach));
        self.lattice.around(centre, reach)
    }
}

impl<A: Agent, K: Holds<A>> Grid<A, K> {
    /// The agents in a cell, the latest to arrive first.
    #[inline]
    #[track_caller]
    pub fn at<L: Sees<A>>(
        self,
        look: &L,
        cell: Cell,
    ) -> impl Iterator<Item = Neighbour<'_, A>> + Clone {
        self.within(look, cell, Neighbourhood::Moore(0))
    }

    /// The agents within `reach` of a cell, those in it included.
    #[inline(always)]
    #[track_caller]
    pub fn within<L: Sees<A>>(
        self,
        look: &L,
        cell: Cell,
        reach: Neighbourhood,
    ) -> impl Iterator<Item = Neighbour<'_, A>> + Clone {
        self.search(look, Some(cell), reach, None)
    }

    /// The other agents within `reach` of an agent, those in its own cell included. One that has left
    /// the grid has none. For one that was never placed, the run ends with an error.
    #[inline(always)]
    #[track_caller]
    pub fn neighbours<B: Agent<Model = A::Model>, L: Subject<B> + Sees<A>>(
        self,
        agent: &L,
        reach: Neighbourhood,
    ) -> impl Iterator<Item = Neighbour<'_, A>> + Clone
    where
        K: Holds<B>,
    {
        let (but, key) = (
            (A::KIND == B::KIND).then(|| agent.own_slot()),
            self.entry::<A>(),
        );
        // A condition on those close by needs no subscription for each cell and agent.
        let shape = Marks::surroundings(reach).filter(|_| L::FOLLOWS);
        if let Some((shape, slot)) = shape.zip(but)
            && let grid = agent.spaces().grids.get(key)
            && let Some(cell) = grid.cell_of(slot)
            && agent.follow_surroundings()
        {
            grid.marks.raise(Marks::FOLLOWED | shape);
            let slots = match grid.lists().adjacent(cell, reach) {
                Some(links) => NearbySlots::Adjacent(links),
                None => NearbySlots::Followed(
                    grid.lists()
                        .within(self.runs(agent, Some(cell), reach), but),
                ),
            };
            return Nearby {
                look: agent,
                roster: agent.roster(),
                slots,
            };
        }
        self.search(agent, self.centre(agent), reach, but)
    }

    #[inline(always)]
    #[track_caller]
    fn centre<B: Agent>(self, agent: &impl Subject<B>) -> Option<Cell>
    where
        K: Holds<B>,
    {
        let cell = self.cell(agent);
        if cell.is_none() {
            check_was_placed(agent, Home::Grid(self.entry::<B>()));
        }
        cell
    }

    /// How many of an agent's [`neighbours`](Self::neighbours) have this value in their `#[count]`
    /// field of its type.
    ///
    /// With one agent a cell and a radius of up to 3, this is several times as quick as to filter
    /// them, since the grid then remembers the values of the first field that it is asked about.
    #[inline(always)]
    #[track_caller]
    pub fn count_where<B: Agent<Model = A::Model>, L: Subject<B> + Sees<A>, V: Counted<A>>(
        self,
        agent: &L,
        reach: Neighbourhood,
        value: V,
    ) -> usize
    where
        K: Holds<B>,
    {
        let (key, slot) = (self.entry::<A>(), agent.own_slot());
        if let Some(world) = agent.whole()
            && !L::FOLLOWS
            && A::KIND == B::KIND
            && Tags::cover(reach)
            && self.lattice.allows(reach).is_ok()
        {
            let count = count_tags(world, key, slot, reach, &value);
            return count
                .unwrap_or_else(|| count_afresh(AgentRef::new(world, slot), key, reach, value));
        }
        let near = self.neighbours::<B, L>(agent, reach);
        near.filter(|other| value.is_of(other)).count()
    }

    #[inline(always)]
    #[track_caller]
    fn search<L: Sees<A>>(
        self,
        look: &L,
        centre: Option<Cell>,
        reach: Neighbourhood,
        but: Option<u32>,
    ) -> Nearby<'_, A, L> {
        let (runs, key) = (self.runs(look, centre, reach), self.entry::<A>());
        if L::FOLLOWS {
            for cell in runs.clone().flatten() {
                look.follow(Aspect::Occupants.of(key, cell));
            }
        }
        Nearby {
            look,
            roster: look.roster(),
            slots: NearbySlots::Unfollowed(read(look, key).lists().within(runs, but)),
        }
    }

    /// The cells of a neighbourhood. One that the grid does not allow is an error, and has none.
    #[inline(always)]
    #[track_caller]
    fn runs(self, look: &impl Survey, centre: Option<Cell>, reach: Neighbourhood) -> CellRuns {
        let centre = centre.map(|cell| self.lattice.centre(cell, reach));
        let centre = look.or_misread(centre.transpose()).flatten();
        self.lattice.runs(centre, reach)
    }

    /// A random one of the agents in a cell, if there is one. This takes constant time however many
    /// there are, but for the one call that finds the cell crowded and lists them.
    #[inline(always)]
    #[track_caller]
    pub fn random_at(
        self,
        context: &mut impl Context<Model = A::Model>,
        cell: Cell,
    ) -> Option<Live<'_, A>> {
        let mut live = context.live();
        let cell = self
            .lattice
            .index(live.or_blame(self.lattice.resolve(cell))?);
        let Live { world, stream, .. } = live;
        let grid = world.parts.spaces.grids.get_mut(self.entry::<A>());
        let slot = grid.random_at(cell, None, world.streams.get(stream))?;
        Some(Live {
            world,
            slot,
            stream,
        })
    }

    /// A random one of an agent's [`neighbours`](Self::neighbours), if it has any. With `Moore(0)`, that
    /// is another agent in its own cell.
    #[inline(always)]
    #[track_caller]
    pub fn random_neighbour<'a, B: Agent<Model = A::Model>>(
        self,
        agent: &'a mut Live<'_, B>,
        reach: Neighbourhood,
    ) -> Option<Live<'a, A>>
    where
        K: Holds<B>,
    {
        let centre = self.lattice.centre(self.centre(agent)?, reach);
        let centre = agent.or_blame(centre)?;
        let Live {
            world,
            slot,
            stream,
        } = agent.live();
        let (but, rng) = (
            (A::KIND == B::KIND).then_some(slot),
            world.streams.get(stream),
        );
        let grid = world.parts.spaces.grids.get_mut(self.entry::<A>());
        let slot = match reach.radius() {
            0 => grid.random_at(self.lattice.index(centre), but, rng),
            _ => draw(
                rng,
                grid.lists()
                    .within(self.lattice.runs(Some(centre), reach), but),
            ),
        }?;
        Some(Live {
            world,
            slot,
            stream,
        })
    }
}

/// A grid's entry. If a condition is asking, moves there are announced from now on.
#[inline(always)]
#[track_caller]
fn read<L: Survey>(look: &L, key: PartKey) -> &Occupancy {
    let grid = look.spaces().grids.get(key);
    if L::FOLLOWS {
        grid.marks.raise(Marks::FOLLOWED);
    }
    grid
}

#[inline(always)]
#[track_caller]
fn locate(look: &impl Survey, key: PartKey, slot: u32) -> Option<Cell> {
    look.follow(Aspect::Cell.of(key, slot));
    read(look, key).cell_of(slot)
}

/// The quick way of `count_where`, if the grid's tags can tell.
#[inline(always)]
#[track_caller]
fn count_tags<A: Agent, V: Counted<A>>(
    world: &World<A::Model>,
    key: PartKey,
    slot: u32,
    reach: Neighbourhood,
    value: &V,
) -> Option<usize> {
    let tags = world.parts.tags.grids.get(key).get()?;
    if tags.ready.get() != u16::from(V::FIELD) {
        return None;
    }
    // An agent mostly asks about its own value. The compiler then sees that, and drops the look-up.
    let population = world.population::<A>();
    let is_own = value.is_of(population.slot(slot).data());
    let tag = if is_own {
        None
    } else {
        Some(population.tag_of(value)?)
    };
    tags.count(slot, reach, tag)
}

/// Makes the grid's tags or brings them up to date, and counts by them or else by reading each neighbour.
/// Only the first field to be asked about gets tags.
#[inline(never)]
#[track_caller]
#[expect(
    clippy::needless_pass_by_value,
    reason = "a reference would keep the caller's in memory"
)]
fn count_afresh<A: Agent, V: Counted<A>>(
    agent: AgentRef<'_, A>,
    key: PartKey,
    reach: Neighbourhood,
    value: V,
) -> usize {
    let (world, slot) = (agent.look(), agent.slot);
    let (grid, population) = (world.parts.spaces.grids.get(key), world.population::<A>());
    if grid.is_exclusive() {
        let tags = world.parts.tags.grids.get(key).get_or_init(|| {
            grid.marks.raise(Marks::TAGGED);
            Tags::new(grid.lattice(), V::FIELD, grid.placed())
        });
        if tags.field == V::FIELD
            && tags.catch_up(|slot| population.tag_of(&V::of(population.slot(slot).data())))
            && let Some(count) = count_tags(world, key, slot, reach, &value)
        {
            return count;
        }
    }
    let centre = grid.cell_of(slot);
    if centre.is_none() {
        check_was_placed(&agent, Home::Grid(key));
    }
    let near = grid
        .lists()
        .within(grid.lattice().runs(centre, reach), Some(slot));
    near.filter(|&other| value.is_of(population.slot(other).data()))
        .count()
}
