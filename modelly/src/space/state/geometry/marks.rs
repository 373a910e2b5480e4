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

    /// The small neighbourhoods. On a grid, the lowest bits say which of them conditions have read.
    const SURROUNDINGS: [Neighbourhood; 7] = [
        Moore(0),
        Moore(1),
        Moore(2),
        VonNeumann(1),
        VonNeumann(2),
        Hexagonal(1),
        Hexagonal(2),
    ];

    /// The number of a neighbourhood's bit, if it has one.
    #[inline(always)]
    pub fn surroundings(reach: Neighbourhood) -> Option<u8> {
        Some(match reach {
            Moore(radius @ 0..=2) => radius,
            VonNeumann(radius @ 1..=2) => 2 + radius,
            Hexagonal(radius @ 1..=2) => 4 + radius,
            _ => return None,
        } as u8)
    }

    /// Each neighbourhood whose bit is among the `marks`.
    #[inline]
    pub fn each_surroundings(marks: u64) -> impl Iterator<Item = Neighbourhood> {
        let mut bits = marks % (1 << Self::SURROUNDINGS.len());
        std::iter::from_fn(move || {
            let shape = (bits != 0).then(|| bits.trailing_zeros())?;
            bits &= bits - 1;
            Some(Self::SURROUNDINGS[shape as usize])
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
