//! The tables that hold every space, and the aspects of a space that a condition can subscribe to.

use std::any::Any;
use std::cell::OnceCell;
use std::collections::BTreeMap;

use super::geometry::Vacancies;
use super::{Adjacency, Cell, Marks, Occupancy, Points, Rider, Tags, Values, Whereabouts};
use crate::condition::state::Source;
use crate::random::{Rng, below};
use crate::support::{AgentKey, PartKey, PartTable};

/// Every space of a simulation. Threads can share it, as they do in a synchronous step.
#[derive(Clone, Default)]
pub struct Spaces {
    pub(crate) grids: PartTable<Occupancy>,
    pub(crate) layers: PartTable<Values>,
    pub(crate) networks: PartTable<Adjacency>,
    pub(crate) planes: PartTable<Points<2>>,
    pub(crate) volumes: PartTable<Points<3>>,
    /// Each space that holds agents, with their kind. A space of several types comes once for each.
    pub(crate) homes: Vec<(u16, Home)>,
    /// How many entries each space of several types has, by the first of them.
    pub(crate) mixtures: BTreeMap<Home, u32>,
    /// For a network that is laid over a map, the entry of its nodes there.
    pub(crate) maps: BTreeMap<PartKey, PartKey>,
    pub(crate) whereabouts: BTreeMap<(AgentKey, Home), Whereabouts>,
    /// Whether any grid's `disturbance` may have cells in it.
    pub(crate) is_disturbed: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Home {
    Grid(PartKey),
    Network(PartKey),
    Plane(PartKey),
    Volume(PartKey),
}

impl Home {
    pub fn of_points<const D: usize>(key: PartKey) -> Self {
        if D == 2 {
            Self::Plane(key)
        } else {
            Self::Volume(key)
        }
    }

    pub fn key(self) -> PartKey {
        let (Self::Grid(key) | Self::Network(key) | Self::Plane(key) | Self::Volume(key)) = self;
        key
    }
}

/// The entries that make up one space: one for each of its types, side by side in their table.
#[derive(Clone, Copy)]
pub(crate) struct SpaceEntries {
    pub first: PartKey,
    pub count: u32,
}

impl SpaceEntries {
    #[inline(always)]
    pub fn keys(self) -> impl Iterator<Item = PartKey> + Clone {
        (0..self.count).map(move |place| self.first.nth(place))
    }
}

/// What a condition can read of a space.
#[derive(Clone, Copy)]
pub(crate) enum Aspect {
    /// The cell of one agent.
    Cell,
    /// Who is in one cell.
    Occupants,
    /// One cell of a layer.
    Value,
    AnyValue,
    /// The edges of one agent.
    Edges,
    AnyEdge,
    /// The position of one agent.
    Position,
    /// The points in one tile.
    Tile,
    /// How far travellers may be from where the index has them (0), and how far searches allow for (1).
    Slack,
    /// The node that one traveller is at.
    Node,
}

impl Aspect {
    #[inline]
    pub fn of(self, space: PartKey, index: u32) -> Source {
        Source::space(self as u8, space.index, index)
    }
}

impl Spaces {
    /// The table of continuous spaces with `D` dimensions. The choice and the downcast compile away.
    #[inline(always)]
    pub(crate) fn points<const D: usize>(&self) -> &PartTable<Points<D>> {
        let table: &dyn Any = if D == 2 { &self.planes } else { &self.volumes };
        table
            .downcast_ref()
            .expect("there are two or three dimensions")
    }

    #[inline(always)]
    pub(crate) fn points_mut<const D: usize>(&mut self) -> &mut PartTable<Points<D>> {
        let table: &mut dyn Any = if D == 2 {
            &mut self.planes
        } else {
            &mut self.volumes
        };
        table
            .downcast_mut()
            .expect("there are two or three dimensions")
    }

    /// Adds a space, with the entry that `add` makes for each of these kinds. Returns the first.
    pub(crate) fn add(&mut self, kinds: &[u16], add: impl Fn(&mut Self) -> Home) -> PartKey {
        let start = self.homes.len();
        for &kind in kinds {
            let home = add(self);
            self.homes.push((kind, home));
        }
        let (_, first) = self.homes[start];
        if let Ok(count @ 2..) = u32::try_from(kinds.len()) {
            self.mixtures.insert(first, count);
        }
        first.key()
    }

    /// The whole space that an entry belongs to.
    #[inline]
    pub(crate) fn entries(&self, home: Home) -> SpaceEntries {
        let (key, sort) = (home.key(), std::mem::discriminant(&home));
        match self.mixtures.range(..=home).next_back() {
            Some((first, &count))
                if std::mem::discriminant(first) == sort
                    && key.index - first.key().index < count =>
            {
                let first = first.key();
                SpaceEntries { first, count }
            }
            _ => SpaceEntries {
                first: key,
                count: 1,
            },
        }
    }

    pub(crate) fn kind_in(&self, home: Home) -> u16 {
        let found = self.homes.iter().find(|(_, other)| *other == home);
        found.expect("every entry has a kind").0
    }

    #[inline(never)]
    pub(crate) fn has_left(&self, agent: AgentKey, home: Home) -> bool {
        self.whereabouts.contains_key(&(agent, home))
    }

    pub(crate) fn rider(&self, agent: AgentKey, network: PartKey) -> Option<&Rider> {
        match self.whereabouts.get(&(agent, Home::Network(network)))? {
            Whereabouts::Riding(rider) => Some(rider),
            _ => None,
        }
    }

    /// Whether anyone's position is changing with time alone.
    #[cfg(feature = "experiments")]
    pub(crate) fn has_travellers(&self) -> bool {
        self.planes.states().any(|points| points.slack() > 0.0)
            || self.volumes.states().any(|points| points.slack() > 0.0)
    }

    /// Someone in a cell, as an entry and a slot.
    #[inline(always)]
    #[track_caller]
    pub(crate) fn occupant(&self, entries: SpaceEntries, cell: u32) -> Option<(PartKey, u32)> {
        for key in entries.keys() {
            if let Some(slot) = self.grids.get(key).lists().first(cell) {
                return Some((key, slot));
            }
        }
        None
    }

    /// The occupant that keeps an agent out of a cell, on a grid with one agent to a cell.
    #[inline(always)]
    #[track_caller]
    pub(crate) fn blocker(
        &self,
        entries: SpaceEntries,
        cell: u32,
        agent: (PartKey, u32),
    ) -> Option<(PartKey, u32)> {
        if !self.grids.get(agent.0).is_exclusive() {
            return None;
        }
        self.occupant(entries, cell)
            .filter(|&holder| holder != agent)
    }

    #[inline(always)]
    #[track_caller]
    pub(crate) fn random_empty(&mut self, entries: SpaceEntries, rng: &mut Rng) -> Option<Cell> {
        /// With this many guesses, a grid that is four fifths full hardly ever needs the list of
        /// vacancies.
        const GUESSES: usize = 64;

        let grid = self.grids.get(entries.first);
        let lattice = grid.lattice();
        if grid.vacancies.is_none() {
            let (lists, others) = (
                grid.lists(),
                SpaceEntries {
                    first: entries.first.next(),
                    count: entries.count - 1,
                },
            );
            for _ in 0..GUESSES {
                let cell = below(rng, lattice.cells());
                if lists.first(cell).is_none() && self.occupant(others, cell).is_none() {
                    return Some(lattice.cell(cell));
                }
            }
        }
        self.random_vacancy(entries, rng)
    }

    #[inline(never)]
    fn random_vacancy(&mut self, entries: SpaceEntries, rng: &mut Rng) -> Option<Cell> {
        let grid = self.grids.get(entries.first);
        let lattice = grid.lattice();
        if grid.vacancies.is_none() {
            let empty = self.empty_cells(entries).collect();
            self.list_vacancies(entries, empty);
        }
        let cells = &self.grids.get(entries.first).vacancies.as_ref()?.cells;
        let drawn = below(rng, u32::try_from(cells.len()).ok()?);
        Some(lattice.cell(*cells.get(drawn as usize)?))
    }

    pub(crate) fn empty_cells(&self, entries: SpaceEntries) -> impl Iterator<Item = u32> {
        let cells = 0..self.grids.get(entries.first).lattice().cells();
        cells.filter(move |&cell| self.occupant(entries, cell).is_none())
    }

    #[cold]
    pub(crate) fn list_vacancies(&mut self, entries: SpaceEntries, empty: Vec<u32>) {
        for key in entries.keys() {
            self.grids.get(key).marks.raise(Marks::INDEXED);
        }
        let grid = self.grids.get_mut(entries.first);
        grid.vacancies = Some(Vacancies::of(grid.lattice(), empty));
    }

    /// Brings the lists that draws are made from up to date, after a move on a grid.
    #[inline]
    pub(crate) fn note_move(&mut self, key: PartKey, slot: u32, [from, to]: [Option<Cell>; 2]) {
        self.grids.get_mut(key).note_in_crowds(slot, from, to);
        let entries = self.entries(Home::Grid(key));
        if self.grids.get(entries.first).vacancies.is_none() {
            return;
        }
        for cell in [from, to].into_iter().flatten() {
            let cell = self.grids.get(key).lattice().index(cell);
            let is_empty = self.occupant(entries, cell).is_none();
            if let Some(vacancies) = &mut self.grids.get_mut(entries.first).vacancies {
                vacancies.set(cell, is_empty);
            }
        }
    }

    /// The spaces that hold a kind of agent.
    #[inline]
    pub(crate) fn homes_of(&self, kind: u16) -> impl Iterator<Item = Home> {
        let homes = self.homes.iter().filter(move |&&(of, _)| of == kind);
        homes.map(|&(_, home)| home)
    }

    /// Prefetches the surroundings of the agents in `turns`, whose turns are coming in that order.
    #[inline]
    pub(crate) fn warm(&self, home: Home, turns: [u32; 4], warm_slot: impl Fn(u32)) {
        let [_, later_turns @ ..] = turns;
        match home {
            Home::Grid(key) => self.grids.get(key).warm(later_turns, warm_slot),
            Home::Network(key) => self.networks.get(key).warm(later_turns[0]),
            Home::Plane(key) => self.planes.get(key).warm(turns, warm_slot),
            Home::Volume(key) => self.volumes.get(key).warm(turns, warm_slot),
        }
    }

    /// The same for agents that are only to be moved in a continuous space.
    #[inline]
    pub(crate) fn warm_moves(&self, home: Home, turns: [u32; 2]) {
        match home {
            Home::Plane(key) => self.planes.get(key).warm_moves(turns),
            Home::Volume(key) => self.volumes.get(key).warm_moves(turns),
            Home::Grid(_) | Home::Network(_) => {}
        }
    }
}

/// The tags of each grid, under the grid's own key. They are kept apart from the spaces because a query
/// writes to them, so threads cannot share them.
#[derive(Clone, Default)]
pub(crate) struct TagTable {
    pub grids: PartTable<OnceCell<Tags>>,
    /// The grids that can have tags, with the kind of their agents.
    exclusive: Vec<(u16, PartKey)>,
}

impl TagTable {
    /// Makes an entry for each grid that has none yet.
    pub fn cover(&mut self, spaces: &Spaces) {
        let covered = self.grids.states().len();
        for (key, name, grid) in spaces.grids.iter().skip(covered) {
            self.grids.add(name, OnceCell::new());
            if grid.is_exclusive() {
                self.exclusive.push((spaces.kind_in(Home::Grid(key)), key));
            }
        }
    }

    /// Marks an agent's tag stale in every grid, before its counted fields change.
    #[inline]
    pub fn expect_change(&mut self, kind: u16, slot: u32) {
        for &(of, key) in &self.exclusive {
            if of == kind
                && let Some(tags) = self.grids.get_mut(key).get_mut()
            {
                tags.forget(slot);
            }
        }
    }
}
