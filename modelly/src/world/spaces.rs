//! The state of every space, and the changes to it that conditions are told of.

use std::any::Any;

use std::panic::Location;

use super::{Model, World};
use crate::error::{Error, ErrorKind};
use crate::geometry::{Bins, Cell, Occupancy};
use crate::graph::Adjacency;
use crate::table::{PartKey, Table};
use crate::tracking::Source;

#[derive(Clone, Default)]
pub(crate) struct Spaces {
    pub grids: Table<Occupancy>,
    /// Each is a `Vec` of the layer's values, row by row.
    pub layers: Table<Box<dyn Values>>,
    pub networks: Table<Adjacency>,
    pub(super) planes: Table<Bins<2>>,
    pub(super) volumes: Table<Bins<3>>,
    /// Each space that holds agents, with their kind.
    pub homes: Vec<(u16, Home)>,
}

#[derive(Clone, Copy)]
pub(crate) enum Home {
    Grid(PartKey),
    Network(PartKey),
    Plane(PartKey),
    Volume(PartKey),
}

/// Where an action that `travels` leads.
#[derive(Clone, Copy)]
#[doc(hidden)]
pub enum Destination {
    Cell(PartKey, Cell),
    Plane(PartKey, [f64; 2]),
    Volume(PartKey, [f64; 3]),
}

pub(crate) trait Values: Any + Send {
    fn duplicate(&self) -> Box<dyn Values>;
}

impl<T: Copy + Send + 'static> Values for Vec<T> {
    fn duplicate(&self) -> Box<dyn Values> {
        Box::new(self.clone())
    }
}

impl Clone for Box<dyn Values> {
    fn clone(&self) -> Self {
        (**self).duplicate()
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
    /// The points in one bin.
    Bin,
    /// How a continuous space is cut into bins.
    Binning,
}

impl Aspect {
    #[inline]
    pub fn of(self, space: PartKey, index: u32) -> Source {
        Source::space(self as u8, space.index, index)
    }
}

impl Spaces {
    /// The choice is made at compile time.
    #[inline(always)]
    pub fn bins<const D: usize>(&self) -> &Table<Bins<D>> {
        let table: &dyn Any = if D == 2 { &self.planes } else { &self.volumes };
        table
            .downcast_ref()
            .expect("there are two or three dimensions")
    }

    #[inline(always)]
    pub fn bins_mut<const D: usize>(&mut self) -> &mut Table<Bins<D>> {
        let table: &mut dyn Any = if D == 2 {
            &mut self.planes
        } else {
            &mut self.volumes
        };
        table
            .downcast_mut()
            .expect("there are two or three dimensions")
    }

    /// Readies the grids for a change to an agent's counted fields.
    #[inline]
    pub fn expect_change(&self, kind: u16, slot: u32) {
        for &(of, home) in &self.homes {
            if let Home::Grid(key) = home
                && of == kind
                && let Some(tags) = self.grids.get(key).tags()
            {
                tags.forget(slot);
            }
        }
    }

    /// Starts to fetch the surroundings of agents whose turns are coming, in this order.
    #[inline]
    pub fn warm(&self, kind: u16, turns: [u32; 4], warm_slot: impl Fn(u32) + Copy) {
        let [_, later_turns @ ..] = turns;
        for &(_, home) in self.homes.iter().filter(|&&(of, _)| of == kind) {
            match home {
                Home::Grid(key) => self.grids.get(key).warm(later_turns, warm_slot),
                Home::Network(key) => self.networks.get(key).warm(later_turns[0]),
                Home::Plane(key) => self.planes.get(key).warm(turns, warm_slot),
                Home::Volume(key) => self.volumes.get(key).warm(turns, warm_slot),
            }
        }
    }
}

impl<M: Model> World<M> {
    /// Has the conditions that read these looked at after this event.
    #[inline(always)]
    pub(crate) fn announce<const N: usize>(&mut self, sources: impl FnOnce() -> [Source; N]) {
        if !self.subscriptions.is_empty() {
            self.announce_each(&sources());
        }
    }

    #[inline(never)]
    fn announce_each(&mut self, sources: &[Source]) {
        for &source in sources {
            self.subscriptions.notify(source);
        }
        self.unreviewed = true;
    }

    /// Moves an agent to a cell that has room, or off the grid.
    #[inline(always)]
    pub(crate) fn set_cell(&mut self, key: PartKey, slot: u32, cell: Option<Cell>) {
        let left = self.parts.spaces.grids.get_mut(key).put(slot, cell);
        if let (Some(left), Some(entered)) = (left.or(cell), cell.or(left)) {
            self.announce_move(key, slot, [left, entered]);
        }
    }

    #[inline(always)]
    pub(crate) fn announce_move(&mut self, key: PartKey, slot: u32, cells: [Cell; 2]) {
        if !self.subscriptions.is_empty() {
            let lattice = self.parts.spaces.grids.get(key).lattice();
            let [left, entered] = cells.map(|cell| Aspect::Occupants.of(key, lattice.index(cell)));
            self.announce_each(&[Aspect::Cell.of(key, slot), left, entered]);
        }
    }

    /// Moves an agent to a resolved position, or out of the space.
    #[inline(always)]
    pub(crate) fn set_position<const D: usize>(
        &mut self,
        key: PartKey,
        slot: u32,
        position: Option<[f64; D]>,
    ) {
        let bins = self.parts.spaces.bins_mut::<D>().get_mut(key);
        let (left, entered) = match position.map(|position| bins.put(slot, position)) {
            Some((left, entered)) => (left.unwrap_or(entered), entered),
            None => match bins.remove(slot) {
                Some(left) => (left, left),
                None => return,
            },
        };
        if bins.rebalance() {
            self.announce(|| [Aspect::Binning.of(key, 0)]);
        }
        let bin = |bin| Aspect::Bin.of(key, bin);
        self.announce(|| [Aspect::Position.of(key, slot), bin(left), bin(entered)]);
    }

    pub(crate) fn announce_edge(&mut self, key: PartKey, from: u32, to: u32) {
        let edges = |slot| Aspect::Edges.of(key, slot);
        self.announce(|| [edges(from), edges(to), Aspect::AnyEdge.of(key, 0)]);
    }

    pub(crate) fn isolate(&mut self, key: PartKey, slot: u32) {
        let network = self.parts.spaces.networks.get_mut(key);
        network.isolate(slot, |end| {
            self.subscriptions.notify(Aspect::Edges.of(key, end));
        });
        self.announce_edge(key, slot, slot);
    }

    /// Takes a removed agent out of every space.
    #[inline]
    pub(crate) fn leave_spaces(&mut self, kind: u16, slot: u32) {
        for index in 0..self.parts.spaces.homes.len() {
            match self.parts.spaces.homes[index] {
                (of, _) if of != kind => {}
                (_, home) => self.leave(home, slot),
            }
        }
    }

    #[inline(never)]
    fn leave(&mut self, home: Home, slot: u32) {
        match home {
            Home::Grid(key) => self.set_cell(key, slot, None),
            Home::Network(key) => self.isolate(key, slot),
            Home::Plane(key) => self.set_position::<2>(key, slot, None),
            Home::Volume(key) => self.set_position::<3>(key, slot, None),
        }
    }

    /// The value of a query, or none once its error is recorded for the run to return.
    #[inline(always)]
    #[track_caller]
    pub(crate) fn or_misread<T>(&self, result: Result<T, ErrorKind>) -> Option<T> {
        let location = Location::caller();
        result.map_err(|cause| self.misread(cause, location)).ok()
    }

    #[cold]
    pub(crate) fn misread(&self, cause: ErrorKind, location: &'static Location<'static>) {
        self.report(Error::new(cause, self.now(), None, location));
    }
}
