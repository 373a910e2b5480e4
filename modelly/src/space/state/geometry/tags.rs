//! A cache that lets a grid count neighbours by a field's value without reading the agents.

use std::array;
use std::cell::Cell as Shared;

use super::{Cell, Lattice, Neighbourhood};
use crate::support::prefetch;

/// A byte, or *tag*, for each cell of a grid with one agent to a cell. It stands for the value of one
/// of the occupant's counted fields, so a row of neighbours can be compared as one word.
///
/// A change to an agent only marks its tag unknown, and the next query that meets it fills it in.
#[derive(Clone)]
pub(crate) struct Tags {
    pub field: u8,
    /// The tags, row by row, with a margin all round so that there is no edge to test for. The margin
    /// is `EMPTY` or, on a torus, `UNKNOWN`, which sends a query that wraps to the slow path.
    bytes: Box<[Shared<u8>]>,
    stride: u32,
    /// For each slot, the index of its byte.
    places: Vec<u32>,
    /// The slot whose tag was last marked unknown, until `catch_up` fills it in.
    forgotten: Shared<Option<u32>>,
}

const EMPTY: u8 = 0;
/// Marks a tag that must be looked up. Real tags lie between `EMPTY` and this.
const UNKNOWN: u8 = 0x80;
const NOWHERE: u32 = u32::MAX;
/// The largest radius whose rows fit a word.
const MARGIN: u32 = 3;
const WORD: usize = size_of::<u64>();
const ONES: u64 = u64::from_le_bytes([1; WORD]);

impl Tags {
    pub fn new(lattice: Lattice, field: u8) -> Self {
        let [stride, rows] = [lattice.width, lattice.height].map(|side| side + 2 * MARGIN);
        let margin = if lattice.wraps { UNKNOWN } else { EMPTY };
        let mut bytes = vec![Shared::new(margin); (stride * rows) as usize + WORD];
        let rows = bytes.chunks_mut(stride as usize).skip(MARGIN as usize);
        for row in rows.take(lattice.height as usize) {
            row[MARGIN as usize..][..lattice.width as usize].fill(Shared::new(EMPTY));
        }
        Self {
            field,
            bytes: bytes.into(),
            stride,
            places: Vec::new(),
            forgotten: Shared::new(None),
        }
    }

    /// Whether neighbourhoods of this size can be counted here.
    #[inline(always)]
    pub fn cover(reach: Neighbourhood) -> bool {
        reach.radius() <= MARGIN
    }

    #[inline(always)]
    fn of(&self, slot: u32) -> Option<&Shared<u8>> {
        self.bytes.get(*self.places.get(slot as usize)? as usize)
    }

    /// Moves a slot's tag with it.
    #[inline]
    pub fn put(&mut self, slot: u32, to: Option<Cell>) {
        let tag = self.of(slot).map_or(UNKNOWN, |tag| tag.replace(EMPTY));
        if slot as usize >= self.places.len() {
            self.places.resize(slot as usize + 1, NOWHERE);
        }
        self.places[slot as usize] = to.map_or(NOWHERE, |[x, y]| {
            (y as u32 + MARGIN) * self.stride + x as u32 + MARGIN
        });
        if let Some(byte) = self.of(slot) {
            byte.set(tag);
        }
    }

    #[inline]
    pub fn forget(&self, slot: u32) {
        if let Some(byte) = self.of(slot) {
            byte.set(UNKNOWN);
            self.forgotten.set(Some(slot));
        }
    }

    /// Fills in the tag that was last marked unknown. If each agent changes only itself in its turn,
    /// that leaves no tag unknown.
    #[inline(always)]
    pub fn catch_up(&self, tag_of: impl FnOnce(u32) -> Option<u8>) {
        if let Some(slot) = self.forgotten.get() {
            self.forgotten.set(None);
            self.fill_in(slot, tag_of);
        }
    }

    /// Looks up a slot's tag if it is unknown.
    #[inline]
    pub fn fill_in(&self, slot: u32, tag_of: impl FnOnce(u32) -> Option<u8>) {
        if let Some(byte) = self.of(slot).filter(|byte| byte.get() == UNKNOWN) {
            byte.set(tag_of(slot).unwrap_or(UNKNOWN));
        }
    }

    /// Counts the other agents within `reach` of a slot that have this tag. Returns `None` if any tag
    /// there is unknown.
    #[inline(always)]
    pub fn count(&self, slot: u32, reach: Neighbourhood, tag: u8) -> Option<usize> {
        let place = *self
            .places
            .get(slot as usize)
            .filter(|_| Self::cover(reach))?;
        let (radius, stride) = (reach.radius() as usize, self.stride as usize);
        let corner = place as usize - radius * (stride + 1);
        let square = self
            .bytes
            .get(corner..)?
            .get(..2 * radius * stride + WORD)?;

        let (mut matches, mut seen) = (0, 0);
        let side = 2 * radius + 1;
        for row in 0..side {
            let bytes = &square[row * stride..][..WORD];
            let bytes = u64::from_le_bytes(array::from_fn(|column| bytes[column].get()));
            // `tops` has the top bit of each byte that is in the neighbourhood, other than the centre.
            let (y, dy) = (place / self.stride - MARGIN, row as i32 - radius as i32);
            let (left, length) = reach.row(radius as i32, y as i32, dy);
            let tops = (0x80 * ONES) >> (64 - 8 * length) << (8 * (radius as i32 - left));
            let tops = tops & !(u64::from(dy == 0) << (8 * radius + 7));
            // A byte that equals the tag becomes zero, so only it keeps its top bit in the
            // subtraction. No byte borrows from the next.
            let others = (bytes ^ (u64::from(tag) * ONES)) & (0x7f * ONES);
            matches += ((0x80 * ONES - others) & tops) >> 7;
            seen |= bytes & tops;
        }
        // Multiplying by `ONES` sums all the bytes into the highest one.
        (seen == 0).then_some((matches.wrapping_mul(ONES) >> 56) as usize)
    }

    /// Prefetches the rows around the slot whose turn is next, and the place of a later one.
    #[inline]
    pub fn warm(&self, next: u32, later: u32) {
        prefetch(self.places.get(later as usize));
        if let Some(&place) = self.places.get(next as usize) {
            for row in [place - self.stride, place, place.wrapping_add(self.stride)] {
                prefetch(self.bytes.get(row as usize));
            }
        }
    }
}
