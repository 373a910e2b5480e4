//! The slow paths between the wheel and the rest of the list: entries that it refuses or gives up, and
//! the choice of which comes first.

use super::EventList;
use crate::time::event_list::tuner::Traffic;
use crate::time::event_list::{Entry, Key, Ticket};

impl<T: Copy + Default> EventList<T> {
    #[cold]
    #[inline(never)]
    pub(super) fn review_and_push(&mut self, key: Key, ticket: Ticket, target: T) {
        self.review();
        if self.wheel.is_open() {
            self.push_away_from_home(key, ticket, target);
        } else {
            self.push_to_rest(Entry {
                key,
                ticket,
                target,
            });
        }
    }

    #[inline(never)]
    pub(super) fn push_away_from_home(&mut self, key: Key, ticket: Ticket, target: T) {
        let entry = Entry {
            key,
            ticket,
            target,
        };
        if !self.wheel.insert(entry) {
            self.push_refused(entry);
        }
    }

    #[inline(never)]
    fn push_refused(&mut self, entry: Entry<T>) {
        self.wheel.catch_up(Key::of(self.now));
        self.tuner.refused += 1;
        self.rest_from = self.rest_from.min(entry.key);
        self.push_to_rest(entry);
    }

    /// Opens, closes or reshapes the wheel, if the traffic has changed.
    fn review(&mut self) {
        let (now, present) = (Key::of(self.now), self.wheel.shape());
        let traffic = Traffic {
            now,
            pushed: self.pushed,
            len: self.len,
        };
        let wanted = self.tuner.review(traffic, present);
        if wanted == present {
            return;
        }
        let shares_instant = self.wheel.first_at(now).is_some();
        while let Some(entry) = self.wheel.pop() {
            if entry.key <= now {
                self.lanes.push(entry);
            } else {
                self.evicted_to = self.evicted_to.max(entry.key);
                self.push_to_rest(entry);
            }
        }
        if shares_instant {
            // The instant was not alone, so `push_first` has put nothing out of the order of tickets.
            self.lanes.sort();
        }
        self.rest_from = Key(0);
        match wanted {
            Some(shape) => self.wheel.open(shape, now),
            None => self.wheel.close(),
        }
    }

    /// The slot of the wheel's first entry, if that is the first of the lanes' instant.
    #[inline]
    pub(super) fn slot_of_present(&self) -> Option<u64> {
        let slot = self.wheel.first_at(self.lanes.first()?.key)?;
        self.leads(self.wheel.entry(slot)).then_some(slot)
    }

    /// Whether an entry comes before all in the lanes and the run.
    #[inline(never)]
    fn leads(&self, entry: &Entry<T>) -> bool {
        let follows = |other: &Entry<T>| entry.order() < other.order();
        self.lanes.first().is_none_or(follows) && self.run.first().is_none_or(follows)
    }

    /// Whether nothing that is due by `until` comes before the wheel's first entry. If something does, it
    /// is left in the run or the lanes.
    #[inline(never)]
    pub(super) fn wheel_leads(&mut self, slot: u64, until: Key, warm: impl FnMut(T)) -> bool {
        let first = *self.wheel.entry(slot);
        if self.run.len() == 0 && self.len > self.wheel.len() {
            self.refill(until.min(first.key), warm);
        }
        self.rest_from = match self.run.first() {
            Some(next) => next.key,
            None => self.buckets.front().map_or(Key::MAX, |front| front.first),
        };
        self.leads(&first)
    }
}
