//! Conditions that read their own host's close neighbours on a grid. They subscribe to nothing: a change is
//! passed to whoever is near it, and the grid says who that is.
//!
//! The world knows only which types of event have ever read their surroundings, and each grid which shapes of
//! neighbourhood were read. So a host may be reviewed needlessly, which changes no result.

use std::ops::Range;

use super::state::{Cell, Home, Marks};
use crate::condition::state::Reader;
use crate::declare::Model;
use crate::support::{AgentKey, PartKey};
use crate::world::World;

impl<M: Model> World<M> {
    /// Tells the conditions that read an agent as one of their grid neighbours that it has changed.
    #[inline(never)]
    pub(crate) fn announce_to_neighbours(&mut self, agent: AgentKey) {
        for index in 0..self.parts.spaces.homes.len() {
            if let (kind, Home::Grid(key)) = self.parts.spaces.homes[index]
                && kind == agent.kind
                && let Some(cell) = self.parts.spaces.grids.get(key).cell_of(agent.slot)
            {
                self.disturb(key, cell, true);
            }
        }
    }

    /// Tells the conditions near both ends of a move, and those of the agent that moved.
    pub(super) fn announce_move(&mut self, key: PartKey, slot: u32, cells: [Option<Cell>; 2]) {
        for cell in cells.into_iter().flatten() {
            self.disturb(key, cell, false);
        }
        // An agent that has left the grid is near nothing.
        if let [Some(_), None] = cells {
            let kind = self.parts.spaces.kind_in(Home::Grid(key));
            let readers = self.surroundings_readers.iter();
            self.pending_reviews
                .extend(readers.filter_map(|&reader| on_host(reader, kind, slot)));
            self.unreviewed = true;
        }
    }

    /// Lists the cells whose surroundings include this one. An agent that `is_under_review` there needs no
    /// second review, so its cell is left out if it can hold no other.
    #[inline(always)]
    fn disturb(&mut self, key: PartKey, cell: Cell, is_under_review: bool) {
        let grid = self.parts.spaces.grids.get_mut(key);
        let lattice = grid.lattice();
        let skipped = (is_under_review && grid.is_exclusive()).then(|| lattice.index(cell));
        for reach in Marks::each_surroundings(grid.marks.raised()) {
            let runs = lattice.runs(Some(cell), reach);
            let mut list = |run: Range<u32>| {
                for centre in run {
                    if Some(centre) != skipped {
                        grid.disturbance.insert(centre);
                    }
                }
            };
            match runs.inner_rows() {
                Some(rows) => rows.for_each(&mut list),
                None => runs.for_each(&mut list),
            }
            (self.parts.spaces.is_disturbed, self.unreviewed) = (true, true);
        }
    }

    /// Asks for a review of the conditions of everyone whose surroundings have changed.
    #[inline(never)]
    pub(crate) fn collect_disturbed(&mut self) {
        let spaces = &mut self.parts.spaces;
        spaces.is_disturbed = false;
        for &(kind, home) in &spaces.homes {
            let Home::Grid(key) = home else { continue };
            let grid = spaces.grids.get_mut(key);
            while let Some(cell) = grid.disturbance.pop() {
                for slot in grid.lists().at(cell) {
                    for &reader in &self.surroundings_readers {
                        if let Some(reader) = on_host(reader, kind, slot) {
                            self.pending_reviews.push(reader);
                        }
                    }
                }
            }
        }
    }
}

/// A host's instance of a type of event, if the host has that type.
#[inline(always)]
fn on_host((owner, event): (u16, u8), kind: u16, slot: u32) -> Option<Reader> {
    let host = AgentKey { kind, slot };
    (owner == kind).then_some(Reader { host, event })
}
