//! Finding the few agents that are left among many vacant slots.

use std::cell::OnceCell;

/// A sorted list of the slots in use, kept once a population has shrunk far below its peak.
///
/// It is only a cache. Whether it is used depends on the numbers of agents and slots alone, and not on
/// whether it has been built.
#[derive(Clone, Default)]
pub(super) struct Survivors(OnceCell<Vec<u32>>);

impl Survivors {
    /// Whether the list is worth keeping. It costs time in proportion to `count` at each spawn or
    /// removal, while a scan costs `slots / count` for each agent found. The two balance when `count`
    /// is near the square root of `slots`.
    #[inline]
    fn are_few(count: usize, slots: usize) -> bool {
        let [count, slots] = [count, slots].map(|number| number as u64);
        16 * count + 256 < slots && count * count < 64 * slots
    }

    /// The list, if it is worth having. `scan` makes it when it is first wanted.
    #[inline]
    pub fn list(
        &self,
        count: usize,
        slots: usize,
        scan: impl FnOnce() -> Vec<u32>,
    ) -> Option<&[u32]> {
        Self::are_few(count, slots).then(|| &self.0.get_or_init(scan)[..])
    }

    /// Notes that `slot` has been filled or vacated. `slots` is the number of slots in all.
    #[inline]
    pub fn toggle(&mut self, slot: u32, slots: usize) {
        if self.0.get().is_some() {
            self.update(slot, slots);
        }
    }

    #[cold]
    fn update(&mut self, slot: u32, slots: usize) {
        let Some(list) = self.0.get_mut() else { return };
        match list.binary_search(&slot) {
            Ok(place) => _ = list.remove(place),
            Err(place) => list.insert(place, slot),
        }
        // The list is dropped only at twice the threshold, so that a population near the threshold is
        // not scanned again and again.
        if !Self::are_few(list.len() / 2, slots) {
            self.0.take();
        }
    }
}
