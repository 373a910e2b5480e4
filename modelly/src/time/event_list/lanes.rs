//! The entries of a single instant.

use std::collections::VecDeque;

use super::Entry;

/// A first-in, first-out queue for each rank, so that an instant of any size needs no sorting.
#[derive(Clone, Default)]
pub(super) struct Lanes<T> {
    lanes: [VecDeque<Entry<T>>; 4],
    /// A bit for each lane that holds entries.
    used: u8,
}

impl<T: Copy> Lanes<T> {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.used == 0
    }

    #[inline(always)]
    pub fn push(&mut self, entry: Entry<T>) {
        let lane = entry.ticket.rank();
        self.lanes[lane].push_back(entry);
        self.used |= 1 << lane;
    }

    pub fn extend(&mut self, entries: &[Entry<T>]) {
        let lane_bit = |entry: &Entry<T>| 1_u8 << entry.ticket.rank();
        let used = entries.iter().fold(0, |used, entry| used | lane_bit(entry));
        // Entries of one rank, as is usual, are copied all at once.
        if used.is_power_of_two() {
            self.lanes[used.trailing_zeros() as usize].extend(entries);
            self.used |= used;
        } else {
            for &entry in entries {
                self.push(entry);
            }
        }
    }

    /// Adds an entry ahead of all others of its priority.
    pub fn push_first(&mut self, entry: Entry<T>) {
        let lane = entry.ticket.rank();
        self.lanes[lane].push_front(entry);
        self.used |= 1 << lane;
    }

    #[inline(always)]
    pub fn first(&self) -> Option<&Entry<T>> {
        self.lanes.get(self.used.trailing_zeros() as usize)?.front()
    }

    #[inline(always)]
    pub fn pop_if(&mut self, wanted: impl FnOnce(&Entry<T>) -> bool) -> Option<Entry<T>> {
        let lane = self.lanes.get_mut(self.used.trailing_zeros() as usize)?;
        let first = *lane.front().filter(|&first| wanted(first))?;
        lane.pop_front();
        if lane.is_empty() {
            self.used &= self.used - 1;
        }
        Some(first)
    }

    /// Puts each lane in the order of its tickets. A lane is nearly in order already, and only the
    /// stable sort takes advantage of that.
    pub fn sort(&mut self) {
        for lane in &mut self.lanes {
            lane.make_contiguous().sort_by_key(|entry| entry.ticket);
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Entry<T>> {
        self.lanes.iter().flatten()
    }

    pub fn retain(&mut self, mut keep: impl FnMut(&Entry<T>) -> bool) {
        self.used = 0;
        for (index, lane) in self.lanes.iter_mut().enumerate() {
            lane.retain(&mut keep);
            self.used |= u8::from(!lane.is_empty()) << index;
        }
    }
}
