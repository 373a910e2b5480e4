//! Conditions that read their own host's close neighbours on a grid. They subscribe to nothing: a change is
//! passed to whoever is near it, and the grid says who that is.
//!
//! The world knows only which types of event have ever read their surroundings, and each grid which cells around
//! a host were read. So a host may be reviewed needlessly, which changes no result.

use super::state::{Cell, Home, Marks};
use crate::condition::state::Reader;
use crate::declare::{Host, Model};
use crate::support::{AgentKey, PartKey};
use crate::world::World;

impl<M: Model> World<M> {
    /// Tells the conditions that read an agent as one of their grid neighbours that it has changed.
    #[inline(never)]
    pub(crate) fn announce_to_neighbours<H: Host<Model = M>>(&mut self, slot: u32) {
        for index in 0..self.parts.spaces.homes.len() {
            if let (kind, Home::Grid(key)) = self.parts.spaces.homes[index]
                && kind == H::KIND
                && let Some(cell) = self.parts.spaces.grids.get(key).cell_of(slot)
            {
                let known = self.parts.spaces.grids.get(key).disturbance.cells().len();
                self.disturb(key, cell, true);
                // Each neighbour's review would otherwise wait for its own memory in turn.
                let grid = self.parts.spaces.grids.get(key);
                for &cell in &grid.disturbance.cells()[known..] {
                    if let Some(neighbour) = grid.lists().first(cell) {
                        grid.warm_spot(neighbour);
                        self.population::<H>().warm(neighbour, true);
                    }
                }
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
            let (host, events) = (
                AgentKey { kind, slot },
                events_of(&self.surroundings_readers, kind),
            );
            self.pending_reviews
                .extend(events.map(|event| Reader { host, event }));
            self.unreviewed = true;
        }
    }

    /// Lists the cells whose surroundings include this one. An agent that `is_under_review` there needs no
    /// second review, so its cell is left out if it can hold no other.
    #[inline(always)]
    fn disturb(&mut self, key: PartKey, [x, y]: Cell, is_under_review: bool) {
        let grid = self.parts.spaces.grids.get_mut(key);
        let lattice = grid.lattice();
        let mut marks = grid.marks.raised();
        if is_under_review && grid.is_exclusive() {
            marks &= !Marks::CENTRE;
        }
        for [dx, dy] in Marks::offsets(marks) {
            if let Ok(near) = lattice.resolve([x + dx, y + dy]) {
                grid.disturbance.insert(lattice.index(near));
            }
        }
        if !grid.disturbance.cells().is_empty() {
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
            if grid.disturbance.cells().is_empty() {
                continue;
            }
            let lists = grid.lists();
            for event in events_of(&self.surroundings_readers, kind) {
                for &cell in grid.disturbance.cells() {
                    for slot in lists.at(cell) {
                        let host = AgentKey { kind, slot };
                        self.pending_reviews.push(Reader { host, event });
                    }
                }
            }
            grid.disturbance.clear();
        }
    }
}

#[inline(always)]
fn events_of(readers: &[(u16, u8)], kind: u16) -> impl Iterator<Item = u8> {
    let own = readers.iter().filter(move |(owner, _)| *owner == kind);
    own.map(|&(_, event)| event)
}
