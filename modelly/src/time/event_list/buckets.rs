//! A radix heap over the bits of the time, for the entries that are not due soon.
//!
//! A key is read as base-64 digits. An entry's level is the highest digit in which its key differs from
//! the base, and its bucket in that level is the value of that digit. Buckets in order of position
//! therefore hold ever later times, and an entry moves down at most once for each level.

use std::ops::Range;

use super::digits::{DIGITS, Digits, LEVELS};
use super::{Entry, Key};
use crate::support::prefetch;

/// Entries are stored in chunks of this many, which all buckets share. If each bucket had its own
/// vector, each would keep the memory of the most entries that it had ever held.
pub(super) const CHUNK: usize = 32;

/// A linked list of chunks, as indices into `pool`: where the first chunk starts, where the next entry
/// goes, and where the last chunk ends. An emptied bucket keeps a chunk, so `insert` seldom needs one.
#[derive(Clone, Copy, Default)]
struct Bucket {
    start: usize,
    write: usize,
    end: usize,
}

impl Bucket {
    fn within(start: usize) -> Self {
        Self {
            start,
            write: start,
            end: start + CHUNK,
        }
    }
}

/// The earliest bucket in use.
pub(super) struct Front {
    position: usize,
    /// The range of keys that belong in it.
    pub first: Key,
    pub last: Key,
    /// Its number of entries, if they fit one chunk.
    pub few: Option<usize>,
}

#[derive(Clone)]
pub(super) struct Buckets<T> {
    /// A lower bound on every key in the buckets.
    base: Key,
    digits: Digits,
    /// When the digits were last tuned, and the entries taken since.
    tuned_at: Key,
    taken: usize,
    /// The buckets, by level and then digit. They are allocated on first use, since a small model
    /// never needs them.
    chains: Vec<Bucket>,
    digits_used: [u64; LEVELS],
    levels_used: u32,
    pool: Vec<Entry<T>>,
    /// For each chunk of the pool, where its successor starts.
    links: Vec<usize>,
    spare: Vec<usize>,
}

impl<T: Copy + Default> Buckets<T> {
    pub fn new() -> Self {
        Self {
            base: Key(0),
            digits: Digits::aligned_to(0),
            tuned_at: Key(0),
            taken: 0,
            chains: Vec::new(),
            digits_used: [0; LEVELS],
            levels_used: 0,
            pool: Vec::new(),
            links: Vec::new(),
            spare: Vec::new(),
        }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.levels_used == 0
    }

    /// Prepares the buckets to take any key above `now`.
    pub fn open(&mut self, now: Key) {
        if self.is_empty() {
            self.chains.resize(LEVELS * DIGITS, Bucket::default());
            self.base = now;
        }
        debug_assert!(self.base <= now);
    }

    /// Now and then, shifts the digits' boundaries so that the buckets of one level hold about as many
    /// entries as are worth sorting. Otherwise one level's buckets could be slightly too full to sort,
    /// and split into buckets of a single entry.
    #[inline]
    pub fn tune(&mut self, now: Key, len: usize) {
        if self.taken > 2 * len + 16 * CHUNK {
            let gap = (now.0 - self.tuned_at.0) / self.taken as u64;
            (self.tuned_at, self.taken) = (now, 0);
            if let Some(digits) = self.digits.better_for(gap, CHUNK as u64) {
                self.digits = digits;
                self.retain(|_| true);
            }
        }
    }

    #[inline(always)]
    pub fn insert(&mut self, entry: Entry<T>) {
        let (level, digit) = self.digits.first_difference(entry.key, self.base);
        self.levels_used |= 1 << level;
        self.digits_used[level] |= 1 << digit;
        let position = level * DIGITS + digit;
        let bucket = &mut self.chains[position];
        let mut write = bucket.write;
        bucket.write += 1;
        if write == bucket.end {
            write = self.extend(position);
        }
        self.pool[write] = entry;
    }

    /// Adds a chunk to a full bucket, and returns the place that it has reserved there.
    #[inline(never)]
    fn extend(&mut self, position: usize) -> usize {
        let start = self.spare.pop().unwrap_or_else(|| {
            self.pool.extend([Entry::filler(); CHUNK]);
            self.links.push(0);
            self.pool.len() - CHUNK
        });
        let bucket = &mut self.chains[position];
        match bucket.end {
            0 => bucket.start = start,
            end => self.links[end / CHUNK - 1] = start,
        }
        (bucket.write, bucket.end) = (start + 1, start + CHUNK);
        start
    }

    #[inline]
    pub fn front(&self) -> Option<Front> {
        let level = self.levels_used.trailing_zeros() as usize;
        let digit = self.digits_used.get(level)?.trailing_zeros();
        let position = level * DIGITS + digit as usize;
        let bucket = self.chains[position];
        let (first, last) = self.digits.range(self.base, level, digit);
        Some(Front {
            position,
            first,
            last,
            few: (bucket.end == bucket.start + CHUNK).then(|| bucket.write - bucket.start),
        })
    }

    /// Empties a bucket that fits one chunk, and returns its entries.
    #[inline]
    pub fn take_few(&mut self, front: &Front) -> &[Entry<T>] {
        self.mark_unused(front.position);
        let bucket = &mut self.chains[front.position];
        let write = std::mem::replace(&mut bucket.write, bucket.start);
        self.taken += write - bucket.start;
        &self.pool[bucket.start..write]
    }

    /// Empties a bucket, a chunk at a time. Entries with equal keys come in order of insertion.
    pub fn take_all(&mut self, front: &Front, mut take: impl FnMut(&[Entry<T>])) {
        self.drain(front.position, |this, chunk| take(&this.pool[chunk]));
    }

    /// Spreads a bucket over the lower levels. `base` must lie in its range, and not above any of its
    /// keys.
    pub fn split(&mut self, front: &Front, base: Key) {
        self.base = base;
        self.refile(front.position, |_| true);
    }

    /// The key of a bucket's entries, if they all have the same.
    pub fn only_key(&self, front: &Front) -> Option<Key> {
        let mut keys = self.entries(front.position).map(|entry| entry.key);
        keys.next().filter(|&first| keys.all(|key| key == first))
    }

    pub fn retain(&mut self, mut keep: impl FnMut(&Entry<T>) -> bool) {
        for position in positions(self.digits_used) {
            self.refile(position, &mut keep);
        }
    }

    /// The entries of each bucket in use, the earliest bucket first.
    pub fn in_order(&self) -> impl Iterator<Item = impl Iterator<Item = &Entry<T>>> {
        positions(self.digits_used).map(|position| self.entries(position))
    }

    fn entries(&self, position: usize) -> impl Iterator<Item = &Entry<T>> {
        let bucket = self.chains[position];
        let first = Some(self.chunk(bucket, bucket.start));
        std::iter::successors(first, move |(_, next)| Some(self.chunk(bucket, (*next)?)))
            .flat_map(|(chunk, _)| &self.pool[chunk])
    }

    /// The filled part of the chunk at `start`, and the start of the chunk after it.
    #[inline]
    fn chunk(&self, bucket: Bucket, start: usize) -> (Range<usize>, Option<usize>) {
        if start + CHUNK == bucket.end {
            (start..bucket.write, None)
        } else {
            (start..start + CHUNK, Some(self.links[start / CHUNK]))
        }
    }

    fn refile(&mut self, position: usize, mut keep: impl FnMut(&Entry<T>) -> bool) {
        self.drain(position, |this, chunk| {
            for index in chunk {
                let entry = this.pool[index];
                if keep(&entry) {
                    this.insert(entry);
                }
            }
        });
    }

    /// Empties a bucket, handing each chunk to `visit`, which may insert, before it is recycled.
    #[inline]
    fn drain(&mut self, position: usize, mut visit: impl FnMut(&mut Self, Range<usize>)) {
        self.mark_unused(position);
        let fresh = self
            .spare
            .pop()
            .map_or_else(Bucket::default, Bucket::within);
        let bucket = std::mem::replace(&mut self.chains[position], fresh);
        let mut next = Some(bucket.start);
        while let Some(start) = next {
            let chunk;
            (chunk, next) = self.chunk(bucket, start);
            if let Some(next) = next {
                // Chunks are scattered in memory, so the hardware prefetcher cannot predict the next
                // one.
                self.pool[next..next + CHUNK]
                    .chunks(5)
                    .for_each(|lines| prefetch(Some(lines)));
            }
            visit(self, chunk);
            self.spare.push(start);
        }
    }

    #[inline]
    fn mark_unused(&mut self, position: usize) {
        let level = position / DIGITS;
        self.digits_used[level] &= !(1 << (position % DIGITS));
        self.levels_used &= !(u32::from(self.digits_used[level] == 0) << level);
    }
}

fn positions(digits_used: [u64; LEVELS]) -> impl Iterator<Item = usize> {
    (0..LEVELS).flat_map(move |level| {
        let used = |digits: u64| (digits != 0).then_some(digits);
        std::iter::successors(used(digits_used[level]), move |digits| {
            used(digits & (digits - 1))
        })
        .map(move |digits| level * DIGITS + digits.trailing_zeros() as usize)
    })
}
