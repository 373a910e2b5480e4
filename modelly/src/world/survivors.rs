//! Finding the few agents that are left among many vacant slots.

use std::cell::OnceCell;

/// The slots in use, in order, once a population has shrunk far below its peak.
///
/// It is a cache: whether it is used depends only on the numbers of agents and slots.
#[derive(Clone, Default)]
pub(super) struct Survivors(OnceCell<Vec<u32>>);

impl Survivors {
    /// A list costs time in proportion to `count` at each birth and death, and passing over vacant
    /// slots costs `slots / count` for each agent found. These meet near the square root.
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

    /// Notes that one of so many slots has been filled or vacated.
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
        // It is kept a while longer, or a population on the brink would be scanned again and again.
        if !Self::are_few(list.len() / 2, slots) {
            self.0.take();
        }
    }
}
