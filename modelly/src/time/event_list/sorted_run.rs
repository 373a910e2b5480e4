//! The few entries that are due next, in order.

use super::buckets::CHUNK;
use super::{Entry, Key};

const CAPACITY: usize = 2 * CHUNK;

/// A ring buffer of sorted entries. Its size is fixed, so no access needs a bounds check.
#[derive(Clone)]
pub(super) struct SortedRun<T> {
    ring: [Entry<T>; CAPACITY],
    head: usize,
    tail: usize,
}

impl<T: Copy + Default> SortedRun<T> {
    pub fn new() -> Self {
        Self {
            ring: [Entry::filler(); CAPACITY],
            head: 0,
            tail: 0,
        }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.tail - self.head
    }

    #[inline]
    pub fn first(&self) -> Option<&Entry<T>> {
        (self.head != self.tail).then(|| &self.ring[self.head % CAPACITY])
    }

    #[inline]
    pub fn pop_if(&mut self, wanted: impl FnOnce(&Entry<T>) -> bool) -> Option<Entry<T>> {
        let first = *self.first().filter(|&first| wanted(first))?;
        self.head += 1;
        Some(first)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Entry<T>> {
        (self.head..self.tail).map(|place| &self.ring[place % CAPACITY])
    }

    #[inline(always)]
    pub fn insert(&mut self, entry: Entry<T>) {
        debug_assert!(self.len() < CAPACITY);
        let mut place = self.tail;
        while place != self.head && self.ring[(place - 1) % CAPACITY].order() > entry.order() {
            self.ring[place % CAPACITY] = self.ring[(place - 1) % CAPACITY];
            place -= 1;
        }
        self.ring[place % CAPACITY] = entry;
        self.tail += 1;
    }

    pub fn retain(&mut self, mut keep: impl FnMut(&Entry<T>) -> bool) {
        let all = self.head..self.tail;
        self.tail = self.head;
        for place in all {
            let entry = self.ring[place % CAPACITY];
            if keep(&entry) {
                self.insert(entry);
            }
        }
    }

    /// Sorts up to `CHUNK` entries, with keys from `first` to `last`, into the empty run.
    ///
    /// On random times, a comparison sort would mispredict a branch at every entry. This is a rank
    /// sort: an entry's place is the number of entries before it. They are counted without branches on
    /// a 15-bit digest of each key, which the compiler vectorises eight at a time.
    #[inline]
    #[expect(clippy::cast_possible_truncation)]
    pub fn fill(&mut self, entries: &[Entry<T>], first: Key, last: Key) {
        (self.head, self.tail) = (0, 0);
        let shift = ((last.0 - first.0) | 1)
            .ilog2()
            .saturating_sub(i16::BITS - 2);
        let mut digests = [i16::MIN; CHUNK];
        for (digest, entry) in digests.iter_mut().zip(entries) {
            *digest = ((entry.key.0 - first.0) >> shift) as i16;
        }
        let mut places = [0_u16; CHUNK];
        for &other in &digests[..entries.len()] {
            for (place, &digest) in places.iter_mut().zip(&digests) {
                *place += u16::from(other < digest);
            }
        }
        let pairs = entries.len() * entries.len().saturating_sub(1) / 2;
        if usize::from(places.iter().sum::<u16>()) == pairs {
            for (&place, entry) in places.iter().zip(entries) {
                self.ring[usize::from(place) % CAPACITY] = *entry;
            }
            self.tail = entries.len();
        } else {
            // Some digests are equal, so this falls back on insertion sort. That is quick for equal
            // times, which arrive already in order.
            for &entry in entries {
                self.insert(entry);
            }
        }
    }
}
