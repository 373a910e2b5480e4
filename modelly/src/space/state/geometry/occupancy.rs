//! Which agents are in each cell of a grid.

use std::cell::OnceCell;
use std::mem;
use std::ops::Range;

use super::lattice::CellRuns;
use super::{Cell, Lattice, Tags, length};
use crate::random::{Rng, below};
use crate::support::prefetch;

/// The occupants of a grid, as a linked list for each cell.
///
/// A *link* is a slot plus one. Link zero ends a list and has a dummy spot, so that joining or leaving
/// a list needs no branch for its end.
#[derive(Clone)]
pub(crate) struct Occupancy {
    pub(super) lattice: Lattice,
    /// Whether a cell holds one at most.
    pub(super) exclusive: bool,
    /// The head of each cell's list, followed by the successor of each link.
    next: Vec<u32>,
    /// Where each agent is, indexed by link.
    spots: Vec<Spot>,
    /// This is built only once random guesses fail to find an empty cell, so sparse grids need not
    /// maintain it.
    pub(super) vacancies: Option<Vacancies>,
    /// Built when neighbours are first counted by a field.
    tags: OnceCell<Tags>,
}

#[derive(Clone, Copy)]
struct Spot {
    cell: Cell,
    /// The index of the element of `next` that points to this link.
    before: u32,
}

const NOWHERE: Spot = Spot {
    cell: [-1, -1],
    before: 0,
};

/// The empty cells, in no order.
#[derive(Clone)]
pub(super) struct Vacancies {
    pub cells: Vec<u32>,
    /// For each cell, its index in `cells`, or `TAKEN` if it is occupied.
    ranks: Vec<u32>,
}

impl Vacancies {
    const TAKEN: u32 = u32::MAX;

    pub fn of(lattice: Lattice, empty: impl IntoIterator<Item = u32>) -> Self {
        let mut vacancies = Self {
            cells: Vec::new(),
            ranks: vec![Self::TAKEN; lattice.cells() as usize],
        };
        for cell in empty {
            vacancies.set(cell, true);
        }
        vacancies
    }

    #[inline]
    fn set(&mut self, cell: u32, is_empty: bool) {
        match (self.ranks[cell as usize], is_empty) {
            (Self::TAKEN, true) => {
                self.ranks[cell as usize] = self.cells.len() as u32;
                self.cells.push(cell);
            }
            (Self::TAKEN, false) | (_, true) => {}
            (rank, false) => {
                self.ranks[self.cells[self.cells.len() - 1] as usize] = rank;
                self.ranks[cell as usize] = Self::TAKEN;
                self.cells.swap_remove(rank as usize);
            }
        }
    }
}

impl Occupancy {
    pub fn new(lattice: Lattice, exclusive: bool) -> Self {
        Self {
            lattice,
            exclusive,
            next: vec![0; lattice.cells() as usize + 1],
            spots: vec![NOWHERE],
            vacancies: None,
            tags: OnceCell::new(),
        }
    }

    #[inline]
    pub fn lattice(&self) -> Lattice {
        self.lattice
    }

    #[inline]
    pub fn cell_of(&self, slot: u32) -> Option<Cell> {
        let cell = self.spots.get(slot as usize + 1)?.cell;
        (cell[0] >= 0).then_some(cell)
    }

    /// The slots in a cell, the latest to arrive first.
    #[inline]
    pub fn at(&self, cell: u32) -> impl Iterator<Item = u32> + Clone {
        let mut link = self.next[cell as usize];
        std::iter::from_fn(move || {
            let slot = link.checked_sub(1)?;
            link = self.after(link);
            Some(slot)
        })
    }

    /// The occupant that keeps `slot` out of a cell, on a grid with one agent to a cell.
    #[inline]
    pub fn blocker(&self, cell: u32, slot: u32) -> Option<u32> {
        let holder = self.exclusive.then(|| self.at(cell).next())??;
        (holder != slot).then_some(holder)
    }

    /// How far a slot is from a cell in a straight line, if the grid has both.
    pub fn distance(&self, slot: u32, to: Cell) -> Option<f64> {
        let (from, to) = (self.cell_of(slot)?, self.lattice.resolve(to).ok()?);
        Some(length(self.lattice.offset(from, to).map(f64::from)))
    }

    /// The cell nearest to a `share` of the way from a slot to `to`, or the last one before it with
    /// room.
    pub fn halt(&self, slot: u32, to: Cell, share: f64) -> Option<Cell> {
        let step = self.distance(slot, to)?.recip();
        let (from, to) = (self.cell_of(slot)?, self.lattice.resolve(to).ok()?);
        let back = |&share: &f64| (share > 0.0).then(|| (share - step).max(0.0));
        std::iter::successors(Some(share), back)
            .map(|share| self.lattice.between(from, to, share))
            .find(|&cell| self.blocker(self.lattice.index(cell), slot).is_none())
    }

    /// The slots in a neighbourhood other than `but`, which must be in the centre cell.
    #[inline(always)]
    pub fn within(&self, runs: CellRuns, but: Option<u32>) -> Occupants<'_> {
        Occupants {
            occupancy: self,
            runs,
            run: 0..0,
            link: 0,
            but,
            is_fresh: true,
        }
    }

    #[inline(always)]
    pub fn tags(&self) -> Option<&Tags> {
        self.tags.get()
    }

    /// The tags for a counted field. Only the first field to be asked for gets any.
    #[inline]
    pub fn tags_for(&self, field: u8, tag_of: impl Fn(u32) -> Option<u8>) -> Option<&Tags> {
        let build = || {
            let mut tags = Tags::new(self.lattice, field);
            for slot in 0..self.spots.len() as u32 {
                tags.put(slot, self.cell_of(slot));
                tags.fill_in(slot, &tag_of);
            }
            tags
        };
        let tags = self.exclusive.then(|| self.tags.get_or_init(build))?;
        (tags.field == field).then_some(tags)
    }

    #[inline]
    fn after(&self, link: u32) -> u32 {
        if self.exclusive {
            return 0;
        }
        self.next[(self.lattice.cells() + link) as usize]
    }

    /// Moves a slot to a cell that has room, or off the grid, and returns the cell that it left.
    #[inline(always)]
    pub fn put(&mut self, slot: u32, to: Option<Cell>) -> Option<Cell> {
        let link = slot + 1;
        if link as usize >= self.spots.len() {
            self.grow(link);
        }
        // With slices, the compiler need not reload the vectors' pointers and lengths after each
        // store.
        let (next, spots) = (&mut self.next[..], &mut self.spots[..]);
        let (lattice, shares) = (self.lattice, !self.exclusive);
        let own = lattice.cells() + link;

        let Spot { cell, before } = spots[link as usize];
        let from = (cell[0] >= 0).then_some(cell);
        if from.is_some() {
            let after = if shares { next[own as usize] } else { 0 };
            next[before as usize] = after;
            spots[after as usize].before = before;
        }
        spots[link as usize] = to.map_or(NOWHERE, |cell| {
            let before = lattice.index(cell);
            let after = mem::replace(&mut next[before as usize], link);
            if shares {
                next[own as usize] = after;
                spots[after as usize].before = own;
            }
            Spot { cell, before }
        });

        if let Some(tags) = self.tags.get_mut() {
            tags.put(slot, to);
        }
        if let Some(vacancies) = &mut self.vacancies {
            for cell in [from, to].into_iter().flatten() {
                let cell = lattice.index(cell);
                vacancies.set(cell, next[cell as usize] == 0);
            }
        }
        from
    }

    #[cold]
    fn grow(&mut self, link: u32) {
        let links = (link as usize + 1).next_multiple_of(256);
        let places = self.lattice.cells() as usize + links;
        assert!(
            u32::try_from(places).is_ok(),
            "cells and agents are fewer than 2^32"
        );
        self.spots.resize(links, NOWHERE);
        self.next.resize(places, 0);
    }

    #[inline]
    pub fn random_empty(&mut self, rng: &mut Rng) -> Option<Cell> {
        /// With this many guesses, a grid that is four fifths full hardly ever needs the list of
        /// vacancies.
        const GUESSES: usize = 64;

        if self.vacancies.is_none() {
            let mut guesses = (0..GUESSES).map(|_| below(rng, self.lattice.cells()));
            if let Some(cell) = guesses.find(|&cell| self.next[cell as usize] == 0) {
                return Some(self.lattice.cell(cell));
            }
        }
        let Vacancies { cells, .. } = self.vacancies.get_or_insert_with(|| {
            let empty = (0..self.lattice.cells()).filter(|&cell| self.next[cell as usize] == 0);
            Vacancies::of(self.lattice, empty)
        });
        let drawn = below(rng, cells.len() as u32);
        Some(self.lattice.cell(*cells.get(drawn as usize)?))
    }

    /// Prefetches for three coming turns, as a pipeline: the spot of `later`, the cells around `soon`,
    /// and the neighbours of `next`, through `warm_slot`.
    #[inline]
    pub fn warm(&self, [next, soon, later]: [u32; 3], warm_slot: impl Fn(u32)) {
        prefetch(self.spots.get(later as usize + 1));
        if let Some(tags) = self.tags() {
            return tags.warm(next, later);
        }
        for row in self.rows_around(soon) {
            prefetch(row.first());
        }
        for &link in self.rows_around(next).flatten() {
            warm_slot(link.saturating_sub(1));
        }
    }

    /// The list heads of the nine cells around a slot. Near an edge some are wrong, which only wastes
    /// a prefetch.
    #[inline]
    fn rows_around(&self, slot: u32) -> impl Iterator<Item = &[u32; 3]> {
        let width = self.lattice.width as usize;
        let middle = self
            .cell_of(slot)
            .map_or(0, |cell| self.lattice.index(cell) as usize);
        let rows = [middle.wrapping_sub(width), middle, middle + width];
        rows.into_iter()
            .filter_map(|row| self.next.get(row.wrapping_sub(1)..)?.first_chunk())
    }
}

/// The slots in a neighbourhood, row by row.
#[derive(Clone)]
pub(crate) struct Occupants<'a> {
    occupancy: &'a Occupancy,
    runs: CellRuns,
    run: Range<u32>,
    link: u32,
    but: Option<u32>,
    is_fresh: bool,
}

impl Iterator for Occupants<'_> {
    type Item = u32;

    #[inline(always)]
    fn next(&mut self) -> Option<u32> {
        self.is_fresh = false;
        loop {
            let link = self.link;
            if link != 0 {
                self.link = self.occupancy.after(link);
                if Some(link - 1) != self.but {
                    return Some(link - 1);
                }
            } else if let Some(cell) = self.run.next() {
                self.link = self.occupancy.next[cell as usize];
            } else {
                self.run = self.runs.next()?;
            }
        }
    }

    /// Gathers the occupants first, without a branch, since the processor cannot predict which cells
    /// are empty.
    #[inline(always)]
    fn fold<B, F: FnMut(B, u32) -> B>(self, mut folded: B, mut visit: F) -> B {
        const BATCH: usize = 64;

        let Occupancy {
            lattice,
            exclusive,
            next,
            ..
        } = self.occupancy;
        if !(self.is_fresh && *exclusive && self.runs.most_cells() < BATCH as u64) {
            for slot in self {
                folded = visit(folded, slot);
            }
            return folded;
        }
        let (mut batch, mut count) = ([0; BATCH], 0);
        let mut gather = |link: u32, is_wanted: bool| {
            batch[count % BATCH] = link;
            count += usize::from(link != 0 && is_wanted);
        };
        if let Some((corner, side)) = self.runs.square() {
            // With a constant radius these loops are unrolled.
            for y in 0..side {
                let row = &next[corner + y * lattice.width as usize..][..side];
                for (x, &link) in row.iter().enumerate() {
                    gather(link, self.but.is_none() || (x, y) != (side / 2, side / 2));
                }
            }
        } else {
            let skipped = self.but.map_or(0, |slot| slot + 1);
            for run in self.runs {
                for &link in &next[run.start as usize..run.end as usize] {
                    gather(link, link != skipped);
                }
            }
        }
        batch[..count]
            .iter()
            .fold(folded, |folded, link| visit(folded, link - 1))
    }
}
