//! Telling the ids and event handles of one simulation from those of another.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::num::NonZeroU64;
use std::sync::atomic::{AtomicU16, Ordering};

/// A mark on the ids and event handles that one simulation or fork made, so that they find nothing in
/// another. Marks differ from run to run, so comparing, hashing, printing and saving all ignore them.
#[derive(Clone, Copy, Default)]
pub(crate) struct Lineage(u16);

impl Lineage {
    /// The mark of anything that was loaded from a file. It agrees with every other.
    pub const ANY: Self = Self(0);

    pub fn new() -> Self {
        static ISSUED: AtomicU16 = AtomicU16::new(0);
        match ISSUED.fetch_add(1, Ordering::Relaxed) {
            0 => Self::new(),
            mark => Self(mark),
        }
    }

    #[inline]
    pub fn agrees_with(self, other: Self) -> bool {
        self.0 == other.0 || self.0 == 0 || other.0 == 0
    }
}

impl PartialEq for Lineage {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Lineage {}

impl Hash for Lineage {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

impl fmt::Debug for Lineage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("_")
    }
}

/// An agent's number, with its lineage in the top bits so that one comparison checks both.
#[derive(Clone, Copy)]
pub struct AgentNumber(NonZeroU64);

#[cfg(feature = "checkpoints")]
impl crate::checkpoint::format::Stored for AgentNumber {
    type As = NonZeroU64;

    #[inline]
    fn store(self) -> NonZeroU64 {
        NonZeroU64::new(self.get()).expect("agents are numbered from 1")
    }

    #[inline]
    fn load(number: NonZeroU64) -> crate::checkpoint::format::Loaded<Self> {
        crate::checkpoint::format::ensure(
            number.get() >> Self::BITS == 0,
            "an agent's number is too great",
        )?;
        Ok(Self(number))
    }
}

impl AgentNumber {
    const BITS: u32 = 48;

    /// The number of the next agent, when `spawned` have been spawned before it.
    #[inline]
    pub(crate) fn after(spawned: u64, Lineage(lineage): Lineage) -> Self {
        Self(NonZeroU64::MIN.saturating_add(spawned) | u64::from(lineage) << Self::BITS)
    }

    #[inline]
    pub(crate) fn get(self) -> u64 {
        self.0.get() & ((1 << Self::BITS) - 1)
    }

    #[inline]
    pub(crate) fn to_bits(self) -> u64 {
        self.0.get()
    }

    #[inline]
    pub(crate) fn from_bits(bits: u64) -> Option<Self> {
        NonZeroU64::new(bits).map(Self)
    }

    #[inline]
    fn lineage(self) -> Lineage {
        Lineage((self.0.get() >> Self::BITS) as u16)
    }

    /// Whether the two name one agent of one simulation.
    #[inline]
    pub(crate) fn is(self, other: Self) -> bool {
        self.0 == other.0 || {
            std::hint::cold_path();
            self.get() == other.get() && self.lineage().agrees_with(other.lineage())
        }
    }
}
