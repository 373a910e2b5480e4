//! The event list itself, which moves entries between its four parts.

mod overflow;

use super::buckets::{Buckets, CHUNK, Front};
use super::lanes::Lanes;
use super::sorted_run::SortedRun;
use super::tuner::Tuner;
use super::wheel::Wheel;
use super::{Entry, Key, Priority, Rank, Ticket};

/// A sorted run that grows longer than this is spilled back into the buckets.
const LONGEST_RUN: usize = CHUNK + CHUNK / 2;

/// Fewer entries than this are not worth a sort of their own.
const SHORTEST_RUN: usize = CHUNK / 3;

/// A purge waits for this many cancelled entries beyond half the list, so that a small list is not
/// purged again and again.
const CANCELLED_SLACK: usize = 256;

/// With fewer entries than this, their owners fit in the cache and are not worth prefetching.
const WARM_ABOVE: usize = 4096;

/// The clock, and the pending events in order of time, priority and insertion.
///
/// Entries for the present instant go in lanes. Others are offered to a timing wheel, which is quickest
/// but takes only what is near and not crowded. The rest can be of any number and pattern: time only
/// moves forward, so those that are due soon are in a short sorted run, and later ones in a radix heap.
///
/// Deletion is lazy: a cancelled entry stays in the list. Only its owner can tell, by the ticket, so
/// the owner keeps the list's count right through `cancel` and `discard`.
#[derive(Clone)]
pub struct EventList<T> {
    now: f64,
    lanes: Lanes<T>,
    wheel: Wheel<T>,
    tuner: Tuner,
    /// While the wheel is open, a lower bound on the keys in the run and the buckets.
    rest_from: Key,
    /// The last key of the entries that left the wheel early. Up to here, the buckets may hold equal
    /// keys out of their order of insertion.
    evicted_to: Key,
    /// Every entry up to `horizon` that is not in the lanes or the wheel.
    run: SortedRun<T>,
    horizon: Key,
    buckets: Buckets<T>,
    /// Entries on their way to the buckets. The choice of bucket depends on a time that has only just
    /// been drawn, which would stall the processor, so entries are filed in batches.
    unfiled: Vec<Entry<T>>,
    /// A buffer that `gather` reuses.
    unsorted: Vec<Entry<T>>,
    pushed: u64,
    len: usize,
    cancelled: usize,
}

#[doc(hidden)]
impl<T: Copy + Default> EventList<T> {
    #[must_use]
    pub fn new(now: f64) -> Self {
        Self {
            now,
            lanes: Lanes::default(),
            wheel: Wheel::closed(),
            tuner: Tuner::new(Key::of(now)),
            rest_from: Key(0),
            evicted_to: Key(0),
            run: SortedRun::new(),
            horizon: Key::MAX,
            buckets: Buckets::new(),
            unfiled: Vec::new(),
            unsorted: Vec::new(),
            pushed: 0,
            len: 0,
            cancelled: 0,
        }
    }

    #[inline]
    #[must_use]
    pub fn now(&self) -> f64 {
        self.now
    }

    /// Whether it has no entries, cancelled or not.
    #[inline(always)]
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The number of entries that are not cancelled.
    #[must_use]
    pub fn pending(&self) -> usize {
        self.len - self.cancelled
    }

    /// Moves the clock to the entry just popped, or to a time up to which `pop` found nothing. One
    /// of the two must come between a `pop` and the next `push`, unless the list is empty.
    #[inline]
    pub fn advance(&mut self, time: f64) {
        debug_assert!(time >= self.now);
        self.now = time;
    }

    /// Adds an entry at `time`, which is not before now.
    #[inline(always)]
    pub fn push(&mut self, time: f64, priority: impl Into<Rank>, target: T) -> Ticket {
        debug_assert!(time >= self.now);
        let (key, ticket) = (Key::of(time), self.issue(priority));
        // Each branch builds the entry itself. Built once here, it would be copied through the stack,
        // and the loads would stall on the stores just made.
        let entry = || Entry {
            key,
            ticket,
            target,
        };
        if time <= self.now {
            self.lanes.push(entry());
        } else if self.pushed >= self.tuner.due {
            self.review_and_push(key, ticket, target);
        } else if !self.wheel.is_open() {
            self.push_to_rest(entry());
        } else if !self.wheel.insert_at_home(entry()) {
            self.push_away_from_home(key, ticket, target);
        }
        self.len += 1;
        ticket
    }

    #[inline(always)]
    fn push_to_rest(&mut self, entry: Entry<T>) {
        if entry.key > self.horizon {
            self.unfiled.push(entry);
            if self.unfiled.len() == CHUNK {
                self.file();
            }
        } else {
            self.run.insert(entry);
            if self.run.len() > LONGEST_RUN {
                self.spill();
            }
        }
    }

    /// Whether no entry was pushed for now, or all such have been popped.
    #[inline(always)]
    #[must_use]
    pub fn lanes_are_empty(&self) -> bool {
        self.lanes.is_empty()
    }

    /// Whether no entry is left at `key`, which must be that of now or of the entry just popped.
    #[inline(always)]
    #[must_use]
    pub fn is_alone(&self, key: Key) -> bool {
        self.lanes.is_empty()
            && self.run.first().is_none_or(|next| next.key != key)
            && self.wheel.first_at(key).is_none()
    }

    #[inline(always)]
    fn issue(&mut self, priority: impl Into<Rank>) -> Ticket {
        self.pushed += 1;
        Ticket::new(priority.into(), self.pushed)
    }

    /// Adds an entry for now, ahead of all others of its priority. It is for one that could have been
    /// pushed earlier in the instant, when `is_alone` was true.
    pub fn push_first(&mut self, priority: Priority, target: T) -> Ticket {
        let (key, ticket) = (Key::of(self.now), self.issue(priority));
        self.lanes.push_first(Entry {
            key,
            ticket,
            target,
        });
        self.len += 1;
        ticket
    }

    /// Takes the first entry, cancelled or not, unless it is after `until`. `until` must not be before
    /// now.
    ///
    /// `warm` is called with targets shortly before they are due, to prefetch what they will need.
    #[inline(always)]
    pub fn pop(&mut self, until: Key, mut warm: impl FnMut(T)) -> Option<Entry<T>> {
        let entry = 'found: {
            if self.lanes.is_empty() {
                if !self.wheel.is_empty() {
                    let slot = self.wheel.first(|| self.tuner.note_empty_block());
                    let key = self.wheel.entry(slot).key;
                    if key < self.rest_from {
                        if key > until {
                            return None;
                        }
                        let entry = self.wheel.take(slot);
                        if self.len > WARM_ABOVE {
                            warm(self.wheel.likely_first(slot).target);
                        }
                        break 'found entry;
                    }
                    if self.wheel_leads(slot, until, warm) {
                        break 'found (key <= until).then(|| self.wheel.take(slot))?;
                    }
                } else if self.run.len() != 0 {
                    break 'found self.run.pop_if(|entry| entry.key <= until)?;
                } else if self.len == 0 {
                    return None;
                } else {
                    self.refill(until, warm);
                }
                // A refill may have put a whole instant in the lanes.
                if self.lanes.is_empty() {
                    break 'found self.run.pop_if(|entry| entry.key <= until)?;
                }
            }
            self.pop_present()?
        };
        self.len -= 1;
        Some(entry)
    }

    /// Takes the first entry of the lanes' instant, which the run and the wheel may share.
    #[inline(always)]
    fn pop_present(&mut self) -> Option<Entry<T>> {
        let first = self.lanes.pop_if(|first| {
            let follows = |other: &Entry<T>| first.order() < other.order();
            self.run.first().is_none_or(follows)
                && self
                    .wheel
                    .first_at(first.key)
                    .is_none_or(|slot| follows(self.wheel.entry(slot)))
        });
        if first.is_some() {
            return first;
        }
        match self.slot_of_present() {
            Some(slot) => Some(self.wheel.take(slot)),
            None => self.run.pop_if(|_| true),
        }
    }

    #[inline(never)]
    fn file(&mut self) {
        for &entry in &self.unfiled {
            self.buckets.insert(entry);
        }
        self.unfiled.clear();
    }

    /// Moves the earliest entries from the buckets to the run or the lanes. A large bucket that starts
    /// after `until` is not split: the clock may stop short of it, and splitting would raise the base
    /// above entries that are yet to be pushed.
    #[inline(never)]
    fn refill(&mut self, until: Key, mut warm: impl FnMut(T)) {
        self.file();
        self.buckets.tune(Key::of(self.now), self.len);
        while let Some(front) = self.buckets.front() {
            if front.few.is_some() {
                self.gather(&front);
                break;
            }
            if front.first > until {
                return;
            }
            let only_key = self.buckets.only_key(&front);
            if let Some(key) = only_key.filter(|&key| key <= until) {
                self.buckets
                    .take_all(&front, |chunk| self.lanes.extend(chunk));
                if key <= self.evicted_to {
                    self.lanes.sort();
                }
                self.horizon = key;
                break;
            }
            let base = only_key.map_or(front.first, |_| until);
            self.buckets.split(&front, base);
            self.horizon = Key(base.0 - 1);
        }
        if self.buckets.is_empty() {
            self.horizon = Key::MAX;
        }
        if self.len > WARM_ABOVE {
            self.run.iter().for_each(|entry| warm(entry.target));
        }
    }

    /// Sorts the earliest buckets into the run, while they fit one chunk. The first must fit.
    #[inline]
    fn gather(&mut self, first: &Front) {
        self.horizon = first.last;
        let mut entries = self.buckets.take_few(first);
        if entries.len() < SHORTEST_RUN {
            self.unsorted.clear();
            self.unsorted.extend_from_slice(entries);
            while self.unsorted.len() < SHORTEST_RUN
                && let Some(front) = self.buckets.front()
                && front
                    .few
                    .is_some_and(|few| self.unsorted.len() + few <= CHUNK)
            {
                self.unsorted
                    .extend_from_slice(self.buckets.take_few(&front));
                self.horizon = front.last;
            }
            entries = &self.unsorted;
        }
        self.run.fill(entries, first.first, self.horizon);
    }

    /// Sends the future part of a run that has grown too long back to the buckets.
    #[cold]
    fn spill(&mut self) {
        self.file();
        self.horizon = Key::of(self.now);
        self.buckets.open(self.horizon);
        self.run.retain(|entry| {
            let stays = entry.key <= self.horizon;
            if !stays {
                self.buckets.insert(*entry);
            }
            stays
        });
    }

    /// Notes that an entry in the list was cancelled. True when it is time to [`purge`](Self::purge).
    #[inline]
    #[must_use]
    pub fn cancel(&mut self) -> bool {
        self.cancelled += 1;
        self.cancelled > self.len / 2 + CANCELLED_SLACK
    }

    /// Notes that the entry just popped had been cancelled.
    #[inline]
    pub fn discard(&mut self) {
        self.cancelled -= 1;
    }

    /// Drops every cancelled entry.
    pub fn purge(&mut self, mut is_live: impl FnMut(&Entry<T>) -> bool) {
        self.file();
        let mut kept = 0;
        let mut keep = |entry: &Entry<T>| {
            let live = is_live(entry);
            kept += usize::from(live);
            live
        };
        self.lanes.retain(&mut keep);
        self.wheel.retain(&mut keep);
        self.run.retain(&mut keep);
        self.buckets.retain(&mut keep);
        debug_assert_eq!(kept, self.pending());
        (self.len, self.cancelled) = (kept, 0);
    }

    /// The entries in the order that `pop` would give them. Only those asked for are sorted.
    pub fn iter(&self) -> impl Iterator<Item = Entry<T>> {
        let soon = merge(self.run.iter().copied(), self.lanes.iter().copied());
        let filed = self.buckets.in_order().flat_map(sorted);
        let rest = soon.chain(merge(filed, sorted(self.unfiled.iter())));
        merge(self.wheel.iter().copied(), rest)
    }
}

fn sorted<'a, T: Copy + 'a>(
    entries: impl Iterator<Item = &'a Entry<T>>,
) -> std::vec::IntoIter<Entry<T>> {
    let mut entries: Vec<_> = entries.copied().collect();
    entries.sort_unstable_by_key(Entry::order);
    entries.into_iter()
}

fn merge<T: Copy>(
    one: impl Iterator<Item = Entry<T>>,
    other: impl Iterator<Item = Entry<T>>,
) -> impl Iterator<Item = Entry<T>> {
    let (mut one, mut other) = (one.peekable(), other.peekable());
    std::iter::from_fn(move || match other.peek() {
        Some(first) => one
            .next_if(|entry| entry.order() < first.order())
            .or_else(|| other.next()),
        None => one.next(),
    })
}
