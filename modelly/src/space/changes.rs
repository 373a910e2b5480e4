//! Moving agents and changing edges, and telling the conditions that read them.

use std::panic::Location;

use super::state::{Aspect, Cell, Home};
use crate::condition::state::Source;
use crate::declare::Model;
use crate::error::{Error, ErrorKind};
use crate::support::PartKey;
use crate::world::World;

impl<M: Model> World<M> {
    /// Asks for the conditions that read these sources to be reviewed after this event.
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

    /// Returns a query's value, or records its error for the run to return and gives `None`.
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
