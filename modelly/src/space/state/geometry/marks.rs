//! Flags that a query can raise through a shared reference.

use super::Neighbourhood::{self, Hexagonal, Moore, VonNeumann};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// What a change to a space must also keep up to date. While none is raised, a move tests one word
/// and is done. No result depends on them.
#[derive(Default)]
pub(crate) struct Marks(AtomicU64);

impl Marks {
    /// A condition has read the space.
    pub const FOLLOWED: u64 = 1 << 63;
    /// A grid has lists to draw from.
    pub const INDEXED: u64 = 1 << 62;
    pub const TAGGED: u64 = 1 << 61;

    /// On a grid, the lowest bits picture a square of cells with this side, a row at a time. They say which cells
    /// around their hosts the conditions have read.
    const SIDE: u32 = 5;
    pub const CENTRE: u64 = 0b00000_00000_00100_00000_00000;

    /// The bits of a neighbourhood that fits the square. A hexagon takes the square around it.
    #[inline(always)]
    pub fn surroundings(reach: Neighbourhood) -> Option<u64> {
        Some(match reach {
            Moore(0) => Self::CENTRE,
            VonNeumann(1) => 0b00000_00100_01110_00100_00000,
            VonNeumann(2) => 0b00100_01110_11111_01110_00100,
            Moore(1) | Hexagonal(1) => 0b00000_01110_01110_01110_00000,
            Moore(2) | Hexagonal(2) => 0b11111_11111_11111_11111_11111,
            _ => return None,
        })
    }

    /// The way from the centre of the square to each cell whose bit is among the `marks`.
    #[inline(always)]
    pub fn offsets(marks: u64) -> impl Iterator<Item = [i32; 2]> {
        let mut bits = marks % (1 << Self::SIDE.pow(2));
        std::iter::from_fn(move || {
            let bit = (bits != 0).then(|| bits.trailing_zeros())?;
            bits &= bits - 1;
            Some(
                [bit % Self::SIDE, bit / Self::SIDE]
                    .map(|place| place as i32 - Self::SIDE as i32 / 2),
            )
        })
    }

    #[inline]
    pub fn raise(&self, marks: u64) {
        if self.0.load(Relaxed) & marks != marks {
            self.0.fetch_or(marks, Relaxed);
        }
    }

    #[inline(always)]
    pub fn raised(&mut self) -> u64 {
        *self.0.get_mut()
    }
}

impl Clone for Marks {
    fn clone(&self) -> Self {
        Self(self.0.load(Relaxed).into())
    }
}
