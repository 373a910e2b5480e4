//! Buffers that are handed back when dropped, so that a query in a running model allocates nothing.

use std::cell::RefCell;
use std::mem;

/// How many spare buffers a thread keeps. No more are in use at once unless a model stores selections.
const MOST_SPARE: usize = 16;

thread_local! {
    /// Spare buffers are always empty, so what a thread did before cannot affect a result.
    static SPARE: RefCell<Vec<Vec<(u64, u32)>>> = const { RefCell::new(Vec::new()) };
}

/// A reusable list of slots, each with a key such as an agent's number or the bits of a distance.
pub(crate) struct Scratch(pub Vec<(u64, u32)>);

impl Scratch {
    #[inline]
    pub fn new() -> Self {
        Self(SPARE.with_borrow_mut(Vec::pop).unwrap_or_default())
    }
}

impl Clone for Scratch {
    fn clone(&self) -> Self {
        let mut clone = Self::new();
        clone.0.extend(&self.0);
        clone
    }
}

impl Drop for Scratch {
    #[inline]
    fn drop(&mut self) {
        self.0.clear();
        // While a thread ends, there may be nowhere to hand it back to.
        _ = SPARE.try_with(|spare| {
            let mut spare = spare.borrow_mut();
            if spare.len() < MOST_SPARE {
                spare.push(mem::take(&mut self.0));
            }
        });
    }
}
