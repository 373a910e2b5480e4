//! The spatial index of a continuous space.

use std::cell::Cell;
use std::{array, mem};

use super::extent::squared;
use super::{Extent, length};
use crate::support::prefetch;

/// A cell list: the points of a continuous space, sorted into equal boxes that hold a few each on
/// average.
#[derive(Clone)]
pub(crate) struct Bins<const D: usize> {
    pub(super) extent: Extent<D>,
    /// How many bins lie along each axis: a power of two.
    counts: [u32; D],
    /// Bins per unit of length.
    scale: [f64; D],
    pub(super) contents: Vec<Vec<BinPoint<D>>>,
    /// Where each point is, indexed by slot.
    spots: Vec<BinSpot<D>>,
    points: usize,
    /// The radius of the latest query, from which prefetching guesses what the next ones will read.
    latest_radius: Cell<f64>,
}

#[derive(Clone, Copy)]
pub(super) struct BinPoint<const D: usize> {
    pub position: [f64; D],
    pub slot: u32,
}

#[derive(Clone, Copy)]
struct BinSpot<const D: usize> {
    /// A copy of the point's position, so that the bins around it can be found without loading its
    /// own.
    position: [f64; D],
    bin: u32,
    rank: u32,
}

impl<const D: usize> Bins<D> {
    /// The space is cut into more bins when the average bin holds more points than this.
    const LOAD: usize = 8;
    const ABSENT: BinSpot<D> = BinSpot {
        position: [0.0; D],
        bin: u32::MAX,
        rank: 0,
    };

    pub fn new(extent: Extent<D>) -> Self {
        Self {
            extent,
            counts: [1; D],
            scale: extent.size.map(f64::recip),
            contents: vec![Vec::new()],
            spots: Vec::new(),
            points: 0,
            latest_radius: Cell::new(0.0),
        }
    }

    #[inline]
    pub fn position_of(&self, slot: u32) -> Option<[f64; D]> {
        let BinSpot { position, bin, .. } = *self.spots.get(slot as usize)?;
        (bin != Self::ABSENT.bin).then_some(position)
    }

    /// How far a slot is from a point, if the space has both.
    pub fn distance(&self, slot: u32, to: [f64; D]) -> Option<f64> {
        let (from, to) = (self.position_of(slot)?, self.extent.resolve(to).ok()?);
        Some(length(self.extent.offset(from, to)))
    }

    /// The point that is a `share` of the way from a slot to `to`. A share of 1 gives exactly `to`,
    /// with no rounding error.
    pub fn halt(&self, slot: u32, to: [f64; D], share: f64) -> Option<[f64; D]> {
        let (from, to) = (self.position_of(slot)?, self.extent.resolve(to).ok()?);
        Some(if share < 1.0 {
            self.extent.between(from, to, share)
        } else {
            to
        })
    }

    #[inline]
    fn bin_at(&self, position: [f64; D]) -> u32 {
        (0..D).rfold(0, |bin, axis| {
            let along = (position[axis] * self.scale[axis]) as u32;
            bin * self.counts[axis] + along.min(self.counts[axis] - 1)
        })
    }

    /// Puts a slot at a resolved position, and returns the bins that it left and entered.
    #[inline]
    pub fn put(&mut self, slot: u32, position: [f64; D]) -> (Option<u32>, u32) {
        let bin = self.bin_at(position);
        if let Some(spot) = self.spots.get_mut(slot as usize)
            && spot.bin == bin
        {
            spot.position = position;
            self.contents[bin as usize][spot.rank as usize].position = position;
            return (Some(bin), bin);
        }
        let left = self.remove(slot);
        self.insert(bin, BinPoint { position, slot });
        (left, bin)
    }

    fn insert(&mut self, bin: u32, point: BinPoint<D>) {
        let (slot, points) = (point.slot as usize, &mut self.contents[bin as usize]);
        if slot >= self.spots.len() {
            self.spots.resize(slot + 1, Self::ABSENT);
        }
        let rank = points.len() as u32;
        self.spots[slot] = BinSpot {
            position: point.position,
            bin,
            rank,
        };
        points.push(point);
        self.points += 1;
    }

    /// Takes a slot out, and returns the bin that it left.
    pub fn remove(&mut self, slot: u32) -> Option<u32> {
        let BinSpot { bin, rank, .. } =
            mem::replace(self.spots.get_mut(slot as usize)?, Self::ABSENT);
        let points = self.contents.get_mut(bin as usize)?;
        points.swap_remove(rank as usize);
        if let Some(moved) = points.get(rank as usize) {
            self.spots[moved.slot as usize].rank = rank;
        }
        // Without shrinking, a flock would leave capacity for all its members in every bin that it
        // crossed.
        if points.capacity() > 4 * (points.len() + Self::LOAD) {
            points.shrink_to(2 * points.len());
        }
        self.points -= 1;
        Some(bin)
    }

    /// Cuts the space anew if the bins have become too full or too empty. True if it did.
    #[inline]
    pub fn rebalance(&mut self) -> bool {
        let bins = self.contents.len();
        let unfit = self.points > Self::LOAD * bins || self.points < bins / 2;
        if unfit {
            self.cut(self.points.div_ceil(Self::LOAD).next_power_of_two());
        }
        unfit
    }

    #[cold]
    pub(super) fn cut(&mut self, bins: usize) {
        (self.counts, self.scale) = ([1; D], self.extent.size.map(f64::recip));
        for _ in 0..bins.ilog2() {
            let widest = (0..D).min_by(|&a, &b| self.scale[a].total_cmp(&self.scale[b]));
            let widest = widest.expect("a space has an axis");
            self.counts[widest] *= 2;
            self.scale[widest] *= 2.0;
        }
        self.points = 0;
        let former = mem::replace(&mut self.contents, vec![Vec::new(); bins]);
        for point in former.into_iter().flatten() {
            self.insert(self.bin_at(point.position), point);
        }
    }

    /// The bins that a ball around a resolved point touches, each once.
    #[inline(always)]
    pub fn block(&self, centre: [f64; D], radius: f64) -> Block<D> {
        let spans: [_; D] = array::from_fn(|axis| {
            let (side, count) = (self.extent.size[axis], self.counts[axis]);
            // The reach is slightly too long, so that rounding cannot leave a point out.
            let reach = radius.min(side) + side * 1e-12;
            // Adding `side` keeps the coordinate from being negative, so that truncation rounds down.
            let bin = |offset: f64| ((centre[axis] + side + offset) * self.scale[axis]) as u32;
            let (mut first, mut last) = (bin(-reach), bin(reach));
            if !self.extent.wraps {
                [first, last] = [first, last].map(|bin| bin.clamp(count, 2 * count - 1));
            }
            (first, first + count.min(last - first + 1))
        });
        Block {
            counts: self.counts,
            spans,
            next: Some(spans.map(|(first, _)| first)),
        }
    }

    /// The slots within `radius` of a resolved point, other than `but`, with their offsets from it.
    #[inline(always)]
    pub fn within(&self, centre: [f64; D], radius: f64, but: Option<u32>) -> Within<'_, D> {
        self.latest_radius.set(radius);
        Within {
            bins: self,
            block: self.block(centre, radius),
            unsifted: &[],
            sifted: &[],
            hits: 0,
            centre,
            radius,
            skipped: but.unwrap_or(u32::MAX),
        }
    }

    /// Fills `found` with the `count` points nearest to a resolved point, nearest first, each as the
    /// bits of its distance and its slot. Returns a radius beyond which no move can change the answer.
    pub fn nearest(
        &self,
        centre: [f64; D],
        count: usize,
        but: Option<u32>,
        found: &mut Vec<(u64, u32)>,
    ) -> f64 {
        let mut radius = 0.5 * length(self.scale.map(f64::recip));
        loop {
            found.clear();
            let others = self.within(centre, radius, but);
            // The bits of numbers that are not negative sort as the numbers do.
            found.extend(others.map(|(slot, offset)| (length(offset).to_bits(), slot)));
            if found.len() >= count || radius >= length(self.extent.size) {
                break;
            }
            radius *= 2.0;
        }
        if found.len() > count {
            found.select_nth_unstable(count);
            found.truncate(count);
        }
        found.sort_unstable();
        radius
    }

    /// Prefetches for four coming turns, as a pipeline: the spot of `later`, the bins around `soon`,
    /// the points in those around `next`, and the neighbours of `first`, through `warm_slot`.
    #[inline]
    pub fn warm(&self, [first, next, soon, later]: [u32; 4], warm_slot: impl Fn(u32)) {
        prefetch(self.spots.get(later as usize));
        self.corners(soon).for_each(|bin| prefetch(Some(bin)));
        for points in self.corners(next) {
            for rank in [0, 2, 4, 6, 8] {
                prefetch(points.get(rank.min(points.len().wrapping_sub(1))));
            }
        }
        if let Some(centre) = self.position_of(first) {
            let near = self.within(centre, self.latest_radius.get(), None);
            near.take(2 * Self::LOAD)
                .for_each(|(slot, _)| warm_slot(slot));
        }
    }

    /// The bins at the corners of a query of the latest radius around a slot, ignoring any wrapping.
    #[inline(always)]
    fn corners(&self, slot: u32) -> impl Iterator<Item = &Vec<BinPoint<D>>> {
        let centre = self.position_of(slot).unwrap_or([0.0; D]);
        let steps = [-1.0, 1.0].map(|sign| sign * self.latest_radius.get());
        (0..1 << D).map(move |corner: usize| {
            let corner = array::from_fn(|axis| centre[axis] + steps[corner >> axis & 1]);
            &self.contents[self.bin_at(corner) as usize]
        })
    }
}

/// Iterates over the indices of a box of bins, which may wrap round a torus.
#[derive(Clone)]
pub(crate) struct Block<const D: usize> {
    counts: [u32; D],
    spans: [(u32, u32); D],
    next: Option<[u32; D]>,
}

impl<const D: usize> Iterator for Block<D> {
    type Item = u32;

    #[inline(always)]
    fn next(&mut self) -> Option<u32> {
        let mut at = self.next.take()?;
        let bin = (0..D).rfold(0, |bin, axis| {
            bin * self.counts[axis] + (at[axis] & (self.counts[axis] - 1))
        });
        for (axis, (first, end)) in self.spans.into_iter().enumerate() {
            at[axis] += 1;
            if at[axis] < end {
                self.next = Some(at);
                break;
            }
            at[axis] = first;
        }
        Some(bin)
    }
}

/// The points in a ball, bin by bin.
#[derive(Clone)]
pub(crate) struct Within<'a, const D: usize> {
    bins: &'a Bins<D>,
    block: Block<D>,
    /// The points of the present bin that have not been tested yet.
    unsifted: &'a [BinPoint<D>],
    sifted: &'a [BinPoint<D>],
    /// A bit for each point of `sifted` that is near and not yet yielded. The last point has the
    /// lowest bit.
    hits: u64,
    centre: [f64; D],
    radius: f64,
    skipped: u32,
}

impl<const D: usize> Within<'_, D> {
    /// Within this share of the squared radius, rounding could matter.
    const MARGIN: f64 = 1e-12;

    /// Tests the next batch of points. It avoids a branch, since the processor cannot predict which
    /// are near.
    #[inline(always)]
    fn sift(&mut self) -> Option<()> {
        if self.unsifted.is_empty() {
            self.unsifted = &self.bins.contents[self.block.next()? as usize];
        }
        (self.sifted, self.unsifted) = self.unsifted.split_at(self.unsifted.len().min(64));
        let bound = self.radius * self.radius * (1.0 + Self::MARGIN);
        for point in self.sifted {
            let is_near = squared(self.bins.extent.gaps(self.centre, point.position)) <= bound;
            self.hits =
                2 * self.hits + (u64::from(is_near) & u64::from(point.slot != self.skipped));
        }
        Some(())
    }
}

impl<const D: usize> Iterator for Within<'_, D> {
    type Item = (u32, [f64; D]);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let sure = self.radius * self.radius * (1.0 - Self::MARGIN);
        loop {
            while self.hits == 0 {
                self.sift()?;
            }
            let point = &self.sifted[self.sifted.len() - 1 - self.hits.trailing_zeros() as usize];
            self.hits &= self.hits - 1;
            let offset = self.bins.extent.offset(self.centre, point.position);
            // Near the rim, the square root is taken so that the test agrees exactly with `distance`.
            if squared(offset) >= sure {
                std::hint::cold_path();
                if length(offset) > self.radius {
                    continue;
                }
            }
            return Some((point.slot, offset));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_moving_crowd_leaves_no_room_behind() {
        let mut bins = Bins::new(Extent {
            size: [100.0, 1.0],
            wraps: false,
        });
        for x in 0..100 {
            for slot in 0..1_000 {
                bins.put(slot, [x.into(), 0.0]);
                bins.rebalance();
            }
        }
        let room: usize = bins.contents.iter().map(Vec::capacity).sum();
        assert!(room < 8_000, "{room}");
    }
}
