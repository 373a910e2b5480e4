//! Which agents of one type are in each cell of a grid.

use std::cmp::Reverse;
use std::mem;
use std::ops::Range;
use std::sync::OnceLock;

use super::disturbance::Disturbance;
use super::draws::{Crowds, Vacancies};
use super::lattice::CellRuns;
use super::{Cell, Lattice, Marks, Neighbourhood};
use crate::random::{Rng, below};
use crate::support::prefetch;

/// The cell of each agent and, once anyone has asked who is in a cell, a linked list for each cell.
#[derive(Clone)]
pub(crate) struct Occupancy {
    pub(super) lattice: Lattice,
    /// Whether a cell holds one at most.
    pub(super) exclusive: bool,
    /// Where each agent is, indexed by slot.
    spots: Vec<Spot>,
    /// How many moves were made before the lists were built.
    arrivals: u32,
    lists: OnceLock<Links>,
    pub marks: Marks,
    pub disturbance: Disturbance,
    /// This is built only once random guesses fail to find an empty cell, so sparse grids need not
    /// maintain it. In a grid of several types, the first has it for all.
    pub vacancies: Option<Vacancies>,
    pub(super) crowds: Crowds,
}

#[derive(Clone, Copy)]
struct Spot {
    cell: Cell,
    /// The value of `arrivals` when it came. With this, the lists are in the same order whenever they
    /// are built, so that to ask changes no result.
    arrival: u32,
}

const NOWHERE: Spot = Spot {
    cell: [-1, -1],
    arrival: 0,
};

/// A *link* is a slot plus one. Link zero ends a list and has dummy entries, so that joining or leaving
/// a list needs no branch for its end.
#[derive(Clone)]
struct Links {
    /// The head of each cell's list, followed by the successor of each link.
    next: Vec<u32>,
    /// For each link, the index of the element of `next` that points to it.
    before: Vec<u32>,
}

impl Links {
    #[inline(always)]
    fn relink(&mut self, link: u32, cells: u32, was_listed: bool, to: Option<u32>) {
        // With slices, the compiler need not reload the vectors' pointers and lengths after each
        // store.
        let (next, before, own) = (&mut self.next[..], &mut self.before[..], cells + link);
        if was_listed {
            let (previous, after) = (before[link as usize], next[own as usize]);
            next[previous as usize] = after;
            before[after as usize] = previous;
        }
        if let Some(cell) = to {
            let after = mem::replace(&mut next[cell as usize], link);
            next[own as usize] = after;
            before[after as usize] = own;
            before[link as usize] = cell;
        }
    }

    fn make_room(&mut self, cells: u32, slots: usize) {
        self.next.resize(cells as usize + slots + 1, 0);
        self.before.resize(slots + 1, 0);
    }
}

/// The lists of a grid, to read.
#[derive(Clone, Copy)]
pub(crate) struct CellLists<'a> {
    lattice: Lattice,
    exclusive: bool,
    next: &'a [u32],
}

impl<'a> CellLists<'a> {
    /// The slots in a cell, the latest to arrive first.
    #[inline(always)]
    pub fn at(self, cell: u32) -> impl Iterator<Item = u32> + Clone {
        let mut link = self.next[cell as usize];
        std::iter::from_fn(move || {
            let slot = link.checked_sub(1)?;
            link = self.after(link);
            Some(slot)
        })
    }

    #[inline(always)]
    pub fn first(self, cell: u32) -> Option<u32> {
        self.next[cell as usize].checked_sub(1)
    }

    /// The slots in a neighbourhood other than `but`, which must be in the centre cell.
    #[inline(always)]
    pub fn within(self, runs: CellRuns, but: Option<u32>) -> Occupants<'a> {
        Occupants {
            lists: self,
            runs,
            run: 0..0,
            link: 0,
            but,
            is_fresh: true,
        }
    }

    /// The link in each of the cells next to this one, if that is all of `reach`, they hold one agent at most, and
    /// none is over an edge. A cell that is out of reach counts as empty.
    #[inline(always)]
    pub fn adjacent(self, [x, y]: Cell, reach: Neighbourhood) -> Option<[u32; 8]> {
        let (corner, lattice) = ([x - 1, y - 1], self.lattice);
        let is_inner = lattice.contains(corner) && lattice.contains([x + 1, y + 1]);
        if !(self.exclusive && is_inner && reach.radius() == 1 && lattice.allows(reach).is_ok()) {
            return None;
        }
        let is_within = |column: usize, row: usize| {
            let (left, count) = reach.row(1, y, row as i32 - 1);
            (1 - left..1 - left + count).contains(&(column as i32))
        };
        let corner = lattice.index(corner) as usize;
        let width = self.lattice.width as usize;
        let block = self.next.get(corner..corner + 2 * width + 3)?;
        let link = |[x, y]: [usize; 2]| {
            if is_within(x, y) {
                block[y * width + x]
            } else {
                0
            }
        };
        Some([
            link([0, 0]),
            link([1, 0]),
            link([2, 0]),
            link([0, 1]),
            link([2, 1]),
            link([0, 2]),
            link([1, 2]),
            link([2, 2]),
        ])
    }

    #[inline(always)]
    fn after(self, link: u32) -> u32 {
        if self.exclusive {
            return 0;
        }
        self.next[(self.lattice.cells() + link) as usize]
    }
}

impl Occupancy {
    pub fn new(lattice: Lattice, exclusive: bool) -> Self {
        Self {
            lattice,
            exclusive,
            spots: Vec::new(),
            arrivals: 0,
            lists: OnceLock::new(),
            marks: Marks::default(),
            disturbance: Disturbance::default(),
            vacancies: None,
            crowds: Crowds::default(),
        }
    }

    #[inline]
    pub fn lattice(&self) -> Lattice {
        self.lattice
    }

    #[inline]
    pub fn is_exclusive(&self) -> bool {
        self.exclusive
    }

    #[inline(always)]
    pub fn cell_of(&self, slot: u32) -> Option<Cell> {
        let cell = self.spots.get(slot as usize)?.cell;
        (cell[0] >= 0).then_some(cell)
    }

    /// The slots on the grid, each with its cell.
    pub fn placed(&self) -> impl Iterator<Item = (u32, Cell)> {
        (0..self.spots.len() as u32).filter_map(|slot| Some((slot, self.cell_of(slot)?)))
    }

    /// The same by cell, and within a cell the latest to arrive first. It builds no lists.
    pub fn occupants(&self) -> Vec<(u32, Cell)> {
        if self.lists.get().is_some() {
            let (lists, lattice) = (self.lists(), self.lattice);
            let within = |cell| lists.at(cell).map(move |slot| (slot, lattice.cell(cell)));
            return (0..lattice.cells()).flat_map(within).collect();
        }
        let mut all: Vec<_> = self.placed().collect();
        all.sort_unstable_by_key(|&(slot, [x, y])| {
            (y, x, Reverse(self.spots[slot as usize].arrival))
        });
        all
    }

    #[inline(always)]
    pub fn lists(&self) -> CellLists<'_> {
        CellLists {
            lattice: self.lattice,
            exclusive: self.exclusive,
            next: &self.lists.get_or_init(|| self.link_all()).next,
        }
    }

    #[cold]
    fn link_all(&self) -> Links {
        let cells = self.lattice.cells();
        let mut links = Links {
            next: vec![0; cells as usize + self.spots.len() + 1],
            before: vec![0; self.spots.len() + 1],
        };
        for (slot, cell) in self.occupants().into_iter().rev() {
            links.relink(slot + 1, cells, false, Some(self.lattice.index(cell)));
        }
        links
    }

    /// Moves a slot to a cell that has room, or off the grid, and returns the cell that it left.
    #[inline(always)]
    pub fn put(&mut self, slot: u32, to: Option<Cell>) -> Option<Cell> {
        if slot as usize >= self.spots.len() {
            self.grow(slot);
        }
        let from = self.cell_of(slot);
        self.shift(slot, from, to);
        from
    }

    /// The same for a slot whose cell is known.
    #[inline(always)]
    pub fn shift(&mut self, slot: u32, from: Option<Cell>, to: Option<Cell>) {
        let (spot, lattice) = (&mut self.spots[slot as usize], self.lattice);
        spot.cell = to.unwrap_or(NOWHERE.cell);
        let Some(links) = self.lists.get_mut() else {
            spot.arrival = self.arrivals;
            self.arrivals += 1;
            if self.arrivals == u32::MAX {
                self.renumber_arrivals();
            }
            return;
        };
        let to = to.map(|cell| lattice.index(cell));
        if !self.exclusive {
            return links.relink(slot + 1, lattice.cells(), from.is_some(), to);
        }
        if let Some(from) = from {
            links.next[lattice.index(from) as usize] = 0;
        }
        if let Some(to) = to {
            links.next[to as usize] = slot + 1;
        }
    }

    #[cold]
    fn renumber_arrivals(&mut self) {
        self.arrivals = 0;
        for (slot, _) in self.occupants().into_iter().rev() {
            self.spots[slot as usize].arrival = self.arrivals;
            self.arrivals += 1;
        }
    }

    #[cold]
    fn grow(&mut self, slot: u32) {
        let slots = (slot as usize + 1).next_multiple_of(256);
        assert!(
            self.lattice.cells() as usize + slots < u32::MAX as usize,
            "cells and agents are fewer than 2^32"
        );
        self.spots.resize(slots, NOWHERE);
        if let Some(links) = self.lists.get_mut() {
            links.make_room(self.lattice.cells(), slots);
        }
    }

    /// A random one of the slots in a cell other than `but`, which must be in it. The time does not grow
    /// with their number.
    #[inline(always)]
    pub fn random_at(&mut self, cell: u32, but: Option<u32>, rng: &mut Rng) -> Option<u32> {
        /// A cell with more than this is given a roster.
        const FEW: usize = 8;

        let mut others = self.lists().at(cell).filter(move |&slot| Some(slot) != but);
        let first = others.next()?;
        match others.clone().take(FEW).count() {
            0 => return Some(first),
            FEW => drop(others),
            more => {
                return others
                    .nth(below(rng, more as u32 + 1) as usize)
                    .or(Some(first));
            }
        }
        Some(self.random_in_crowd(cell, but, rng))
    }

    #[inline(never)]
    fn random_in_crowd(&mut self, cell: u32, but: Option<u32>, rng: &mut Rng) -> u32 {
        if self.crowds.roster(cell).is_none() {
            let slots = self.lists().at(cell).collect();
            self.crowds.open(self.lattice, cell, slots);
            self.marks.raise(Marks::INDEXED);
        }
        let roster = self.crowds.roster(cell).expect("it was just opened");
        let count = roster.len() - usize::from(but.is_some());
        let drawn = roster[below(rng, count as u32) as usize];
        if Some(drawn) == but {
            roster[count]
        } else {
            drawn
        }
    }

    /// Brings the rosters up to date after a move.
    pub fn note_in_crowds(&mut self, slot: u32, from: Option<Cell>, to: Option<Cell>) {
        let [from, to] = [from, to].map(|cell| Some(self.lattice.index(cell?)));
        self.crowds.note_move(slot, from, to);
    }

    /// Prefetches for three coming turns, as a pipeline: the spot of `later`, the cells around `soon`,
    /// and the neighbours of `next`, through `warm_slot`.
    #[inline]
    pub fn warm(&self, [next, soon, later]: [u32; 3], warm_slot: impl Fn(u32)) {
        self.warm_spot(later);
        let Some(links) = self.lists.get() else {
            return;
        };
        prefetch(
            links
                .before
                .get(later as usize + 1)
                .filter(|_| !self.exclusive),
        );
        for row in self.rows_around(links, soon) {
            prefetch(row.first());
        }
        for &link in self.rows_around(links, next).flatten() {
            warm_slot(link.saturating_sub(1));
        }
    }

    #[inline(always)]
    pub fn warm_spot(&self, slot: u32) {
        prefetch(self.spots.get(slot as usize));
    }

    /// The list heads of the nine cells around a slot. Near an edge some are wrong, which only wastes
    /// a prefetch.
    #[inline]
    fn rows_around<'a>(&self, links: &'a Links, slot: u32) -> impl Iterator<Item = &'a [u32; 3]> {
        let width = self.lattice.width as usize;
        let middle = self
            .cell_of(slot)
            .map_or(0, |cell| self.lattice.index(cell) as usize);
        let rows = [middle.wrapping_sub(width), middle, middle + width];
        rows.into_iter()
            .filter_map(|row| links.next.get(row.wrapping_sub(1)..)?.first_chunk())
    }
}

/// The slots in a neighbourhood, row by row.
#[derive(Clone)]
pub(crate) struct Occupants<'a> {
    lists: CellLists<'a>,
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
                self.link = self.lists.after(link);
                if Some(link - 1) != self.but {
                    return Some(link - 1);
                }
            } else if let Some(cell) = self.run.next() {
                self.link = self.lists.next[cell as usize];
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

        let CellLists {
            lattice,
            exclusive,
            next,
        } = self.lists;
        if self.is_fresh
            && !exclusive
            && let Some(rows) = self.runs.inner_rows()
        {
            for cell in rows.flatten() {
                folded = self
                    .lists
                    .at(cell)
                    .filter(|&slot| Some(slot) != self.but)
                    .fold(folded, &mut visit);
            }
            return folded;
        }
        if !(self.is_fresh && exclusive && self.runs.most_cells() < BATCH as u64) {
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
        } else if let Some(rows) = self.runs.inner_rows() {
            for run in rows {
                for &link in &next[run.start as usize..run.end as usize] {
                    gather(link, Some(link.wrapping_sub(1)) != self.but);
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
