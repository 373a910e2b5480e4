//! Named random streams, and the generators behind them.

use std::cell::{RefCell, RefMut};
use std::collections::BTreeMap;
use std::convert::Infallible;

use rand::{Rng as _, SeedableRng, TryRng};
use rand_xoshiro::{SplitMix64, Xoshiro256PlusPlus};

/// The generator behind one random stream. It implements [`rand::Rng`].
#[derive(Clone, Debug)]
pub struct Rng(pub(super) Xoshiro256PlusPlus);

impl Rng {
    pub(crate) fn new(seed: u64, stream: Stream) -> Self {
        // The seed is scrambled first. Otherwise one seed and name could XOR to the same value as a
        // nearby seed and a similar name.
        let seed = SplitMix64::seed_from_u64(seed).next_u64();
        Self(Xoshiro256PlusPlus::seed_from_u64(seed ^ stream.0))
    }
}

impl TryRng for Rng {
    type Error = Infallible;

    #[inline]
    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        self.0.try_next_u32()
    }

    #[inline]
    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        self.0.try_next_u64()
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        self.0.try_fill_bytes(bytes)
    }
}

/// A random stream of the model's own, for [`Context::stream`](crate::Context::stream).
///
/// Its numbers depend on the seed and its name alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stream(pub(super) u64);

impl Stream {
    /// The stream of this name.
    #[must_use]
    pub const fn named(name: &str) -> Self {
        Self(0xcbf2_9ce4_8422_2325).child(name)
    }

    /// Continues the FNV-1a hash of the name. Seeded results depend on it, so it never changes.
    pub(crate) const fn child(self, name: &str) -> Self {
        const PRIME: u64 = 0x0100_0000_01b3;
        // No UTF-8 text holds this byte, so a parent and child cannot spell the same bytes as a single
        // name.
        const SEPARATOR: u64 = 0xff;
        let mut hash = (self.0 ^ SEPARATOR).wrapping_mul(PRIME);
        let mut rest = name.as_bytes();
        while let [byte, tail @ ..] = rest {
            hash = (hash ^ *byte as u64).wrapping_mul(PRIME);
            rest = tail;
        }
        Self(hash)
    }

    /// The hash of its name.
    pub(crate) const fn id(self) -> u64 {
        self.0
    }

    /// A stream derived from this one and a number, such as an agent's own stream for the same role.
    pub(crate) fn keyed(self, number: u64) -> Self {
        Self(
            SplitMix64::seed_from_u64(self.0 ^ SplitMix64::seed_from_u64(number).next_u64())
                .next_u64(),
        )
    }
}

/// Every stream of one simulation, by position.
#[derive(Clone)]
pub(crate) struct Streams {
    pub(super) seed: u64,
    /// These are in a cell because a distribution may borrow from the world that holds its generator.
    pub(super) generators: RefCell<Vec<Rng>>,
    /// The stream of each generator, so that it can be reseeded.
    pub(super) names: Vec<Stream>,
    /// The position of each stream that the model named.
    named: BTreeMap<u64, u32>,
}

impl Streams {
    pub fn new(seed: u64) -> Self {
        Self {
            seed,
            generators: RefCell::default(),
            names: Vec::new(),
            named: BTreeMap::new(),
        }
    }

    /// Restarts every stream. The old seed is mixed in, or reseeding with it would repeat the run's
    /// first draws.
    pub fn reseed(&mut self, seed: u64) {
        self.seed = Stream(self.seed).keyed(seed).0;
        for (generator, &name) in self.generators.get_mut().iter_mut().zip(&self.names) {
            *generator = Rng::new(self.seed, name);
        }
    }

    /// Makes a generator that is not stored here. Its owner must keep it, and reseed it.
    pub fn apart(&self, stream: Stream) -> Rng {
        Rng::new(self.seed, stream)
    }

    /// Adds a stream and returns its position.
    pub fn open(&mut self, stream: Stream) -> u32 {
        self.open_all(std::iter::once(stream))
    }

    /// Starts other streams at the positions from `first` on.
    pub fn reopen_all(&mut self, first: u32, streams: impl Iterator<Item = Stream>) {
        for (position, stream) in (first as usize..).zip(streams) {
            self.names[position] = stream;
            self.generators.get_mut()[position] = Rng::new(self.seed, stream);
        }
    }

    /// Adds streams at consecutive positions, and returns the first.
    pub fn open_all(&mut self, streams: impl Iterator<Item = Stream>) -> u32 {
        let generators = self.generators.get_mut();
        self.names.extend(streams);
        let [position, _] = [generators.len(), self.names.len()]
            .map(|end| u32::try_from(end).expect("there are fewer than 2^32 streams"));
        let added = &self.names[generators.len()..];
        generators.extend(added.iter().map(|&stream| Rng::new(self.seed, stream)));
        position
    }

    /// The position of the stream that has this name within the one at `parent`.
    pub fn branch(&mut self, parent: u32, name: &str) -> u32 {
        self.named(self.names[parent as usize].child(name))
    }

    /// The position of a stream that the model named, which is opened at its first use.
    pub fn named(&mut self, stream: Stream) -> u32 {
        if let Some(&position) = self.named.get(&stream.0) {
            return position;
        }
        let position = self.open(stream);
        self.named.insert(stream.0, position);
        position
    }

    #[inline]
    pub fn get(&mut self, position: u32) -> &mut Rng {
        &mut self.generators.get_mut()[position as usize]
    }

    #[inline]
    pub fn lend(&self, position: u32) -> RefMut<'_, Rng> {
        RefMut::map(self.generators.borrow_mut(), |all| {
            &mut all[position as usize]
        })
    }
}
