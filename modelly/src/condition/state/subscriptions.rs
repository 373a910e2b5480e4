//! The dependency graph between conditions and the things that they read.

use std::collections::hash_map::Entry;
use std::hash::{BuildHasher, Hash};
use std::num::NonZeroU32;

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::support::{AgentKey, Slab};

/// Something that a condition can read, packed into one number.
///
/// Two counted values may hash to the same number. Their readers then get needless reviews, which
/// change no result.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Source(u64);

impl Source {
    #[inline]
    fn new(sort: u8, kind: u16, index: u64) -> Self {
        Self(index << 24 | u64::from(kind) << 8 | u64::from(sort))
    }

    #[inline]
    pub fn agent(kind: u16, slot: u32) -> Self {
        Self::new(0, kind, slot.into())
    }

    /// Any agent of a type.
    #[inline]
    pub fn any_agent(kind: u16) -> Self {
        Self::new(1, kind, 0)
    }

    /// The number of agents of a type.
    #[inline]
    pub fn count(kind: u16) -> Self {
        Self::new(2, kind, 0)
    }

    /// The number of agents of a type whose counted field has this value.
    #[inline]
    pub fn census(kind: u16, field: u8, value: &impl Hash) -> Self {
        Self::new(3, kind, FxBuildHasher.hash_one((field, value)))
    }

    /// One aspect of a group, which is known by the hash of its key.
    #[inline]
    pub fn group(key: u64, aspect: impl Hash) -> Self {
        Self::new(6, 0, FxBuildHasher.hash_one((key, aspect)))
    }

    /// A resource, store, container, pool or team.
    #[inline]
    pub fn stock(key: u32) -> Self {
        Self::new(5, 0, key.into())
    }

    /// The watched fields whose bits are set.
    #[inline]
    pub fn fields(mut bits: u64) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || {
            let bit = (bits != 0).then(|| bits.trailing_zeros())?;
            bits &= bits - 1;
            Some(Self::new(4, 0, bit.into()))
        })
    }

    /// One aspect of a space, at an agent, a cell or a bin.
    #[inline]
    #[expect(clippy::cast_possible_truncation, reason = "spaces may share a number")]
    pub fn space(aspect: u8, space: u32, index: u32) -> Self {
        Self::new(8 + aspect, space as u16, index.into())
    }
}

/// One conditional event on one host.
#[derive(Clone, Copy)]
pub(crate) struct Reader {
    pub host: AgentKey,
    pub event: u8,
}

impl Reader {
    /// A slot number that stands for the event's `shared_rate`, which belongs to no host.
    pub const SHARED: u32 = u32::MAX;

    /// Readers are reviewed by kind of host, then by slot, then by event.
    #[inline(always)]
    pub fn order(self) -> u64 {
        u64::from(self.host.kind) << 40 | u64::from(self.host.slot) << 8 | u64::from(self.event)
    }
}

/// The head of a linked list of subscriptions: either a reader's reads or a source's readers.
pub(crate) type LinkChain = Option<NonZeroU32>;

/// One reader's dependence on one source. It is on the linked lists of both, so that either finds the
/// other without a search.
#[derive(Clone)]
struct Subscription {
    source: Source,
    reader: Reader,
    next_read: LinkChain,
    previous_reader: LinkChain,
    next_reader: LinkChain,
}

#[derive(Clone)]
struct Readers {
    first: LinkChain,
    /// Whether the source is in `changed`.
    changed: bool,
}

/// Which conditions read which sources.
#[derive(Clone, Default)]
pub struct Subscriptions {
    /// This is never iterated, so its order cannot affect a result.
    readers: FxHashMap<Source, Readers>,
    links: Slab<Subscription>,
    changed: Vec<Source>,
    /// The bits of the counts that have changed since the last review.
    pub(crate) changed_counts: u64,
    /// The bits of those that the model's conditions and the shared rates have ever read.
    pub(crate) read_counts: u64,
}

impl Subscriptions {
    /// The bit for the number of agents of any type.
    pub(crate) const POPULATION: u64 = 1 << 62;

    /// The bit for the agents whose counted field has the value with this tag. Counts that share a bit only
    /// cause needless reviews.
    #[inline(always)]
    pub(crate) fn count_bit((kind, field): (u16, u8), tag: Option<u8>) -> u64 {
        let offset = 17 * u32::from(kind) + 7 * u32::from(field);
        1 << ((offset + u32::from(tag.unwrap_or(0))) % 32)
    }

    /// Notes that a source changed.
    #[inline]
    pub(crate) fn notify(&mut self, source: Source) {
        if !self.readers.is_empty()
            && let Some(readers) = self.readers.get_mut(&source)
            && !readers.changed
        {
            readers.changed = true;
            self.changed.push(source);
        }
    }

    /// Whether any condition depends on the source.
    pub(crate) fn is_read(&self, source: Source) -> bool {
        self.readers.contains_key(&source)
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.readers.is_empty()
    }

    #[inline]
    pub(crate) fn has_changes(&self) -> bool {
        !self.changed.is_empty()
    }

    /// Adds the readers of every changed source to `stale`.
    #[inline]
    pub(crate) fn collect(&mut self, stale: &mut Vec<Reader>) {
        while let Some(source) = self.changed.pop() {
            let Some(readers) = self.readers.get_mut(&source) else {
                continue;
            };
            readers.changed = false;
            let mut next = readers.first;
            while let Some(index) = next {
                let link = self.link(index);
                stale.push(link.reader);
                next = link.next_reader;
            }
        }
    }

    /// Whether `sources` are the reads of the chain that starts at `first`.
    #[inline(always)]
    pub(crate) fn chain_matches(&mut self, first: LinkChain, sources: &[Source]) -> bool {
        matches!(self.compare(first, sources), (_, None, []))
    }

    /// Walks the chain and `sources` together while they agree. Returns the last link that agreed, the
    /// rest of the chain, and the rest of `sources`.
    #[inline(always)]
    fn compare<'a>(
        &mut self,
        first: LinkChain,
        mut sources: &'a [Source],
    ) -> (LinkChain, LinkChain, &'a [Source]) {
        let (mut last_kept, mut rest) = (None, first);
        while let (Some(index), [source, others @ ..]) = (rest, sources)
            && self.link(index).source == *source
        {
            (last_kept, rest, sources) = (rest, self.link(index).next_read, others);
        }
        (last_kept, rest, sources)
    }

    /// Makes `sources` the reads of a reader whose chain began at `first`, and returns the new head.
    /// The links of any unchanged prefix are kept.
    #[inline]
    pub(crate) fn replace(
        &mut self,
        reader: Reader,
        first: LinkChain,
        sources: &[Source],
    ) -> LinkChain {
        let (last_kept, mut rest, sources) = self.compare(first, sources);
        while let Some(index) = rest {
            rest = self.unlink(index);
        }
        let added = sources
            .iter()
            .rfold(None, |next, &source| Some(self.add(source, reader, next)));
        let Some(last_kept) = last_kept else {
            return added;
        };
        self.link(last_kept).next_read = added;
        first
    }

    fn add(&mut self, source: Source, reader: Reader, next_read: LinkChain) -> NonZeroU32 {
        let link = Subscription {
            source,
            reader,
            next_read,
            previous_reader: None,
            next_reader: None,
        };
        let index = NonZeroU32::MIN.saturating_add(self.links.put(link));
        let none = Readers {
            first: None,
            changed: false,
        };
        if let Some(next) = self
            .readers
            .entry(source)
            .or_insert(none)
            .first
            .replace(index)
        {
            self.link(index).next_reader = Some(next);
            self.link(next).previous_reader = Some(index);
        }
        index
    }

    /// Removes a subscription from its source's list, and returns the reader's next one.
    fn unlink(&mut self, index: NonZeroU32) -> LinkChain {
        let link = self.link(index).clone();
        if let Some(next) = link.next_reader {
            self.link(next).previous_reader = link.previous_reader;
        }
        if let Some(previous) = link.previous_reader {
            self.link(previous).next_reader = link.next_reader;
        } else if let Entry::Occupied(mut readers) = self.readers.entry(link.source) {
            match link.next_reader {
                None => _ = readers.remove(),
                next => readers.get_mut().first = next,
            }
        }
        self.links.vacate(index.get() - 1);
        link.next_read
    }

    #[inline]
    fn link(&mut self, index: NonZeroU32) -> &mut Subscription {
        &mut self.links[index.get() as usize - 1]
    }
}
