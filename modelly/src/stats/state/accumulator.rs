//! Collecting weighted values in bounded memory, and lending them to summaries.
//!
//! A summary shares the distribution, which is copied only if it changes while a summary still has it.
//! So that `add` need not check for that, a shared distribution is moved out of its usual place. `add`
//! then finds no table there, and takes the slow path that it needs for a new value anyway.

use std::mem;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::Summary;
use super::distribution::{Distribution, index_of};
use super::moment_tree::{MomentTree, moments_of};
use super::moments::Moments;
use super::summary::Snapshot;

/// A running summary of weighted values.
#[derive(Debug, Default)]
pub(crate) struct Accumulator {
    /// The moments of the values that are not small whole numbers.
    pub(super) others: Moments,
    /// Only reading takes the lock, since adding has the only reference.
    held: Mutex<Held>,
}

#[derive(Clone, Debug, Default)]
struct Held {
    /// This is empty while the distribution is shared.
    own: Distribution,
    shared: Option<Box<Shared>>,
}

#[derive(Clone, Debug)]
struct Shared {
    distribution: Arc<Distribution>,
    tree: MomentTree,
    /// The readings since it was shared, and the additions since the last of them.
    readings: usize,
    unread: usize,
}

impl Shared {
    /// A statistic that is read only a few times, as at the end of a run, is not worth a tree's memory.
    const READINGS_WITHOUT_TREE: usize = 4;

    /// After this many additions with no reading, the slow path has cost about as much as a new tree.
    fn patience(&self) -> usize {
        16 + self.distribution.end() / 32
    }
}

impl Accumulator {
    /// Adds a finite value.
    #[inline]
    pub fn add(&mut self, value: f64, weight: f64) {
        let held = self.held.get_mut().unwrap_or_else(PoisonError::into_inner);
        let sum = if let Some(index) = index_of(value) {
            held.own.whole.get_mut(index)
        } else {
            self.others.add(value, weight);
            held.own.sketch.weight_mut(value)
        };
        match sum {
            Some(sum) => *sum += weight,
            None => held.add(value, weight),
        }
    }

    /// As `add`, but quicker, since a count is known to be whole and not negative.
    #[inline(always)]
    pub fn add_count(&mut self, count: usize, weight: f64) {
        let held = self.held.get_mut().unwrap_or_else(PoisonError::into_inner);
        match held.own.whole.get_mut(2 * count) {
            Some(sum) => *sum += weight,
            None => self.add_new_count(count, weight),
        }
    }

    #[cold]
    fn add_new_count(&mut self, count: usize, weight: f64) {
        self.add(count as f64, weight);
    }

    fn lock(&self) -> MutexGuard<'_, Held> {
        self.held.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The moments of all the values, without sharing them.
    #[cfg(feature = "experiments")]
    pub fn moments(&self) -> Moments {
        let held = self.lock();
        let shared = held.shared.as_ref();
        let distribution = shared.map_or(&held.own, |shared| &shared.distribution);
        self.others.merge(moments_of(distribution))
    }

    /// `timed` says that the weights are times, and not counts.
    pub fn summary(&self, timed: bool) -> Summary {
        self.summary_with(0.0, 0.0, timed)
    }

    /// The summary as if this finite value had been added too, such as a level whose span is still open.
    /// A weight of zero adds nothing.
    pub fn summary_with(&self, value: f64, weight: f64, timed: bool) -> Summary {
        let (distribution, whole) = self.lock().share();
        let mut moments = self.others.merge(whole);
        let extra = (weight > 0.0).then_some((value, weight));
        if extra.is_some() {
            moments.add(value, weight);
        }
        let snapshot = Snapshot {
            distribution,
            others: self.others,
            extra,
        };
        Summary::sharing(moments, snapshot, timed)
    }
}

#[cfg(feature = "checkpoints")]
impl Accumulator {
    pub(super) fn from_parts(others: Moments, own: Distribution) -> Self {
        let held = Mutex::new(Held { own, shared: None });
        Self { others, held }
    }

    pub(super) fn into_distribution(self) -> Distribution {
        let mut held = self
            .held
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner);
        held.take_back();
        held.own
    }
}

impl Clone for Accumulator {
    fn clone(&self) -> Self {
        Self {
            others: self.others,
            held: Mutex::new(self.lock().clone()),
        }
    }
}

impl Held {
    #[inline(never)]
    fn add(&mut self, value: f64, weight: f64) {
        let Some(shared) = &mut self.shared else {
            return self.own.add(value, weight);
        };
        Arc::make_mut(&mut shared.distribution).add(value, weight);
        if let Some(index) = index_of(value) {
            shared.tree.note_change(index);
        }
        shared.unread += 1;
        if shared.unread > shared.patience() {
            self.take_back();
        }
    }

    #[cold]
    fn take_back(&mut self) {
        if let Some(shared) = self.shared.take() {
            self.own = Arc::unwrap_or_clone(shared.distribution);
        }
    }

    /// The distribution, and the moments of its whole numbers.
    fn share(&mut self) -> (Arc<Distribution>, Moments) {
        let shared = self.shared.get_or_insert_with(|| {
            Box::new(Shared {
                distribution: Arc::new(mem::take(&mut self.own)),
                tree: MomentTree::default(),
                readings: 0,
                unread: 0,
            })
        });
        (shared.readings, shared.unread) = (shared.readings.saturating_add(1), 0);
        let whole = if shared.readings > Shared::READINGS_WITHOUT_TREE {
            shared.tree.moments(&shared.distribution)
        } else {
            moments_of(&shared.distribution)
        };
        (Arc::clone(&shared.distribution), whole)
    }
}
