//! A table whose entries keep their index for as long as they last.

use std::ops::{Index, IndexMut};

use super::prefetch;

/// The place that was vacated last is filled first, while it is still in the cache.
#[derive(Clone)]
pub(crate) struct Slab<T> {
    entries: Vec<Option<T>>,
    vacant: Vec<u32>,
}

impl<T> Default for Slab<T> {
    fn default() -> Self {
        Self {
            entries: Vec::new(),
            vacant: Vec::new(),
        }
    }
}

impl<T> Slab<T> {
    /// How many entries there are.
    #[inline]
    pub fn len(&self) -> usize {
        self.entries.len() - self.vacant.len()
    }

    /// Starts to fetch an entry into the cache, if the index is that of one.
    #[inline(always)]
    pub fn prefetch(&self, index: u32) {
        prefetch(self.entries.get(index as usize));
    }

    #[inline]
    pub fn get_mut(&mut self, index: u32) -> Option<&mut T> {
        self.entries.get_mut(index as usize)?.as_mut()
    }

    #[inline]
    pub fn insert(&mut self, entry: T) -> u32 {
        let index = self.vacant.pop().unwrap_or_else(|| {
            self.entries.push(None);
            u32::try_from(self.entries.len() - 1).expect("a table has fewer than 2^32 entries")
        });
        self.entries[index as usize] = Some(entry);
        index
    }

    #[inline]
    pub fn remove(&mut self, index: u32) -> Option<T> {
        let entry = self.entries.get_mut(index as usize)?.take()?;
        self.vacant.push(index);
        Some(entry)
    }
}

impl<T> Index<u32> for Slab<T> {
    type Output = T;

    #[inline]
    fn index(&self, index: u32) -> &T {
        let entry = self.entries[index as usize].as_ref();
        entry.expect("the entry has not been removed")
    }
}

impl<T> IndexMut<u32> for Slab<T> {
    #[inline]
    fn index_mut(&mut self, index: u32) -> &mut T {
        self.get_mut(index).expect("the entry has not been removed")
    }
}
