//! An entry of the event list, and the keys, priorities and tickets that order entries.

use std::num::NonZeroU64;

use crate::checkpoint::format::{serialize_as_stored, stored_enum};

/// Decides between events at one time. Events of equal priority run in the order of scheduling.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Priority {
    /// Runs first.
    High,
    /// The priority of action completions, and of any event that names none.
    #[default]
    Default,
    /// Runs last; the priority of `on_idle` wakes.
    Low,
}

/// A `Priority`, or an internal fourth rank that follows all three.
#[derive(Clone, Copy)]
pub enum Rank {
    Of(Priority),
    /// The rank at which patience runs out, so that a grant in the same instant wins.
    Last,
}

impl From<Priority> for Rank {
    #[inline]
    fn from(priority: Priority) -> Self {
        Self::Of(priority)
    }
}

/// An entry's place among those at its time: priority, then serial number.
///
/// No two entries share a ticket, so an owner cancels an entry by forgetting its ticket.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Ticket(NonZeroU64);

impl Ticket {
    /// This is enough for a billion events a second for a century.
    const SERIAL_BITS: u32 = 62;

    #[inline]
    pub(super) fn new(rank: Rank, serial: u64) -> Self {
        let rank = match rank {
            Rank::Of(priority) => priority as u64,
            Rank::Last => 3,
        };
        let bits = NonZeroU64::new(rank << Self::SERIAL_BITS | serial);
        Self(bits.expect("serial numbers start at 1"))
    }

    #[inline]
    pub(crate) fn rank(self) -> usize {
        (self.0.get() >> Self::SERIAL_BITS) as usize
    }

    #[inline]
    #[must_use]
    pub fn priority(self) -> Priority {
        match self.rank() {
            0 => Priority::High,
            1 => Priority::Default,
            _ => Priority::Low,
        }
    }
}

/// A time as an integer that sorts as the time does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key(pub(super) u64);

#[doc(hidden)]
impl Key {
    pub const MAX: Self = Self(u64::MAX);
    const SIGN: u64 = 1 << 63;

    #[inline]
    #[must_use]
    pub fn of(time: f64) -> Self {
        // Adding zero turns -0 into +0, so that equal times have equal keys.
        let bits = (time + 0.0).to_bits();
        Self(if bits < Self::SIGN {
            bits | Self::SIGN
        } else {
            !bits
        })
    }

    #[inline]
    pub(crate) fn bits(self) -> u64 {
        self.0
    }

    #[inline]
    #[must_use]
    pub fn time(self) -> f64 {
        let Self(bits) = self;
        f64::from_bits(if bits < Self::SIGN {
            !bits
        } else {
            bits ^ Self::SIGN
        })
    }
}

/// One pending event.
#[derive(Clone, Copy, Debug)]
pub struct Entry<T> {
    pub key: Key,
    pub ticket: Ticket,
    pub target: T,
}

impl<T: Default> Entry<T> {
    /// A placeholder for array elements that hold no entry.
    pub(super) fn filler() -> Self {
        Self {
            key: Key::MAX,
            ticket: Ticket(NonZeroU64::MAX),
            target: T::default(),
        }
    }
}

impl<T> Entry<T> {
    /// The key and the ticket as one integer, so that comparing two entries takes no branch.
    #[inline]
    pub(super) fn order(&self) -> u128 {
        u128::from(self.key.0) << 64 | u128::from(self.ticket.0.get())
    }
}

stored_enum! { Priority as StoredPriority { High, Default, Low } }
serialize_as_stored! { Priority }
stored_enum! { Rank as StoredRank { Of(priority), Last } }
