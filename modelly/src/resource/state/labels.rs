//! The names that steps are given at run time.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashMap;

/// Each name of one simulation, by number. It is in a cell because a name may borrow from the world.
#[derive(Clone, Default)]
pub(crate) struct Labels(RefCell<(Vec<&'static str>, FxHashMap<&'static str, u32>)>);

impl Labels {
    /// A name is kept for as long as the process, so their number is limited.
    pub const MOST: u32 = 1 << 16;

    /// None if there are too many.
    pub fn number(&self, name: &str) -> Option<u32> {
        let (names, numbers) = &mut *self.0.borrow_mut();
        if let Some(&number) = numbers.get(name) {
            return Some(number);
        }
        let number = u32::try_from(names.len())
            .ok()
            .filter(|&count| count < Self::MOST)?;
        let name = lasting(name);
        names.push(name);
        numbers.insert(name, number);
        Some(number)
    }

    pub fn name(&self, number: u32) -> Option<&'static str> {
        self.0.borrow().0.get(number as usize).copied()
    }

    #[cfg(feature = "checkpoints")]
    pub fn all(&self) -> Vec<&'static str> {
        self.0.borrow().0.clone()
    }
}

/// The one copy of a name that all simulations share, so that it can stand beside those in the source.
fn lasting(name: &str) -> &'static str {
    static ALL: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
    let mut all = ALL.lock().unwrap_or_else(PoisonError::into_inner);
    all.get(name).copied().unwrap_or_else(|| {
        let name = &*String::from(name).leak();
        all.insert(name);
        name
    })
}
