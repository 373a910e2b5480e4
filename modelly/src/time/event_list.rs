use std::collections::VecDeque;

use super::buckets::{Buckets, CHUNK};
use super::rank_sort::{rank_sort, sink};
use super::{Entry, Key, Priority, Ticket};

/// The longest run that new entries are still sorted into.
const LONGEST_RUN: usize = CHUNK + CHUNK / 2;

/// Cancelled entries that are tolerated however few the live ones.
const CANCELLED_SLACK: usize = 256;

/// The clock, and the pending events in order of time, priority and insertion.
///
/// Time only moves forward, so the list needs to sort only what is due soon. That lies in a short
/// run; later entries wait in radix buckets, and those made for the present in first-in lanes.
///
/// A cancelled entry stays in the list. Its owner knows it by its ticket, and tells the list
/// through [`cancel`](Self::cancel) and [`discard`](Self::discard).
#[derive(Clone)]
pub struct EventList<T> {
    now: f64,
    /// Entries pushed at the present instant, a lane for each priority.
    lanes: [VecDeque<Entry<T>>; 3],
    in_lanes: usize,
    /// Every other entry up to `horizon`, latest first.
    run: Vec<Entry<T>>,
    horizon: Key,
    buckets: Buckets<T>,
    unsorted: Vec<Entry<T>>,
    pushed: u64,
    len: usize,
    cancelled: usize,
}

impl<T: Copy> EventList<T> {
    #[must_use]
    pub fn new(now: f64) -> Self {
        Self {
            now,
            lanes: Default::default(),
            in_lanes: 0,
            run: Vec::new(),
            horizon: Key::MAX,
            buckets: Buckets::new(),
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

    /// The number of entries that are not cancelled.
    #[must_use]
    pub fn pending(&self) -> usize {
        self.len - self.cancelled
    }

    /// Moves the clock to the entry just popped, or to a time up to which `pop` found nothing.
    #[inline]
    pub fn advance(&mut self, time: f64) {
        debug_assert!(time >= self.now);
        self.now = time;
    }

    /// Adds an entry at `time`, which is not before now.
    #[inline(always)]
    pub fn push(&mut self, time: f64, priority: Priority, target: T) -> Ticket {
        debug_assert!(time >= self.now);
        if time <= self.now {
            return self.push_now(priority, target);
        }
        let entry = self.entry(time, priority, target);
        if entry.key > self.horizon {
            self.buckets.insert(entry);
        } else if self.run.len() < LONGEST_RUN {
            self.run.push(entry);
            sink(&mut self.run, entry);
        } else {
            self.spill(entry);
        }
        entry.ticket
    }

    #[inline(always)]
    pub fn push_now(&mut self, priority: Priority, target: T) -> Ticket {
        let entry = self.entry(self.now, priority, target);
        self.lanes[priority as usize].push_back(entry);
        self.in_lanes += 1;
        entry.ticket
    }

    #[inline(always)]
    fn entry(&mut self, time: f64, priority: Priority, target: T) -> Entry<T> {
        self.pushed += 1;
        self.len += 1;
        Entry {
            key: Key::of(time),
            ticket: Ticket::new(priority, self.pushed),
            target,
        }
    }

    /// Takes the first entry, cancelled or not, unless it is after `until`, which is not before now.
    ///
    /// `warm` is shown entries shortly before they are due, to fetch what they will need.
    #[inline(always)]
    pub fn pop(&mut self, until: Key, warm: impl FnOnce(&[Entry<T>])) -> Option<Entry<T>> {
        let entry = if self.in_lanes > 0 {
            self.pop_present()
        } else {
            if self.run.is_empty() {
                self.refill(until);
                warm(&self.run[self.run.len().saturating_sub(CHUNK)..]);
            }
            self.run.pop_if(|entry| entry.key <= until)
        }?;
        self.len -= 1;
        Some(entry)
    }

    #[inline(always)]
    fn pop_present(&mut self) -> Option<Entry<T>> {
        let lane = self.lanes.iter_mut().find(|lane| !lane.is_empty())?;
        let first = lane.front()?.order();
        self.run.pop_if(|entry| entry.order() < first).or_else(|| {
            self.in_lanes -= 1;
            lane.pop_front()
        })
    }

    /// Moves the earliest buckets into the empty run. A crowded one after `until` stays shut, since
    /// the clock may stop short of it and entries may yet come before it.
    #[inline(never)]
    fn refill(&mut self, until: Key) {
        while let Some(front) = self.buckets.front() {
            if front.few.is_some() {
                self.gather(front.first);
                break;
            }
            if front.first > until {
                return;
            }
            let (lowest, highest) = self.buckets.extremes(&front);
            if lowest == highest && lowest <= until {
                self.buckets.take_all(&front, &mut self.run);
                // They come in order of insertion, which a stable sort makes quick work of.
                self.run.reverse();
                self.run
                    .sort_by_key(|entry| std::cmp::Reverse(entry.ticket));
                self.horizon = lowest;
                return;
            }
            let base = lowest.min(until);
            self.buckets.split(&front, base);
            self.horizon = Key(base.0 - 1);
        }
        if self.buckets.is_empty() {
            self.horizon = Key::MAX;
        }
    }

    /// Sorts as many of the earliest buckets as fit one chunk into the run.
    #[inline]
    fn gather(&mut self, first: Key) {
        self.unsorted.clear();
        while let Some(front) = self.buckets.front()
            && front
                .few
                .is_some_and(|few| self.unsorted.len() + few <= CHUNK)
        {
            self.unsorted
                .extend_from_slice(self.buckets.take_few(&front));
            self.horizon = front.last;
        }
        rank_sort(&self.unsorted, (first, self.horizon), &mut self.run);
    }

    /// Sends the future part of a run that has grown too long back to the buckets.
    #[cold]
    fn spill(&mut self, entry: Entry<T>) {
        self.horizon = self.buckets.open(Key::of(self.now));
        self.run.push(entry);
        sink(&mut self.run, entry);
        let later = self.run.partition_point(|entry| entry.key > self.horizon);
        for entry in self.run.drain(..later).rev() {
            self.buckets.insert(entry);
        }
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
        let mut kept = 0;
        let mut keep = |entry: &Entry<T>| {
            let live = is_live(entry);
            kept += usize::from(live);
            live
        };
        for lane in &mut self.lanes {
            lane.retain(&mut keep);
        }
        self.run.retain(&mut keep);
        self.buckets.retain(&mut keep);
        self.in_lanes = self.lanes.iter().map(VecDeque::len).sum();
        debug_assert_eq!(kept, self.pending());
        (self.len, self.cancelled) = (kept, 0);
    }

    /// The entries in the order that `pop` would give them. Only those asked for are sorted.
    pub fn iter(&self) -> impl Iterator<Item = Entry<T>> {
        let mut run = self.run.iter().rev().peekable();
        let mut lanes = self.lanes.iter().flatten().peekable();
        let soon = std::iter::from_fn(move || match lanes.peek() {
            Some(first) => run
                .next_if(|entry| entry.order() < first.order())
                .or_else(|| lanes.next()),
            None => run.next(),
        });
        let later = self.buckets.in_order().flat_map(|bucket| {
            let mut entries: Vec<_> = bucket.collect();
            entries.sort_unstable_by_key(|entry| entry.order());
            entries
        });
        soon.chain(later).copied()
    }
}
