//! Collecting weighted values in bounded memory, and lending them to summaries.
//!
//! A summary shares the distribution, which is copied only if it changes while a summary still has it.
//! So that `add` need not check for that, a shared distribution is moved out of its usual place. `add`
//! then finds no table there, and takes the slow path that it needs for a new value anyway.

use std::mem;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::Summary;
use super::moment_tree::{MomentTree, combine, tail_of};
use super::moments::Moments;
use super::summary::LentWeights;
use super::weights::{Weights, index_of};

/// A running summary of weighted values.
#[derive(Debug, Default)]
pub(crate) struct Accumulator {
    /// The moments of the values that are not small whole numbers.
    pub(super) others: Moments,
    /// Only reading takes the lock, since adding has the only reference.
    custody: Mutex<Custody>,
}

#[derive(Clone, Debug, Default)]
struct Custody {
    /// This is empty while the distribution is shared.
    own: Weights,
    shared: Option<Box<Shared>>,
}

#[derive(Clone, Debug)]
struct Shared {
    distribution: Arc<Weights>,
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
        let custody = self
            .custody
            .get_mut()
            .unwrap_or_else(PoisonError::into_inner);
        if let Some(index) = index_of(value) {
            return match custody.own.whole.get_mut(index) {
                Some(sum) => *sum += weight,
                None => custody.add(value, weight),
            };
        }
        self.others.add(value, weight);
        match custody.own.sketch.weight_mut(value) {
            Some(sum) => *sum += weight,
            None if custody.shared.is_none() => custody.own.sketch.add(value, weight),
            None => custody.add(value, weight),
        }
    }

    /// As `add`, but quicker, since a count is known to be whole and not negative.
    #[inline(always)]
    pub fn add_count(&mut self, count: usize, weight: f64) {
        let custody = self
            .custody
            .get_mut()
            .unwrap_or_else(PoisonError::into_inner);
        match custody.own.whole.get_mut(2 * count) {
            Some(sum) => *sum += weight,
            None => self.add_new_count(count, weight),
        }
    }

    #[cold]
    fn add_new_count(&mut self, count: usize, weight: f64) {
        self.add(count as f64, weight);
    }

    fn lock(&self) -> MutexGuard<'_, Custody> {
        self.custody.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The moments of all the values, without sharing them.
    #[cfg(feature = "experiments")]
    pub fn moments(&self) -> Moments {
        let custody = self.lock();
        let shared = custody.shared.as_ref();
        let distribution = shared.map_or(&custody.own, |shared| &shared.distribution);
        combine(distribution, self.others, tail_of(distribution), None)
    }

    /// `timed` says that the weights are times, and not counts.
    pub fn summary(&self, timed: bool) -> Summary {
        self.summary_with(0.0, 0.0, timed)
    }

    /// The summary as if this finite value had been added too, such as a level whose span is still open.
    /// A weight of zero adds nothing.
    pub fn summary_with(&self, value: f64, weight: f64, timed: bool) -> Summary {
        let (distribution, tail) = self.lock().share();
        let extra = (weight > 0.0).then_some((value, weight));
        let moments = combine(&distribution, self.others, tail, extra);
        let lent = LentWeights {
            distribution,
            others: self.others,
            extra,
        };
        Summary::sharing(moments, lent, timed)
    }
}

#[cfg(feature = "checkpoints")]
impl Accumulator {
    pub(super) fn from_parts(others: Moments, own: Weights) -> Self {
        let custody = Mutex::new(Custody { own, shared: None });
        Self { others, custody }
    }

    pub(super) fn into_distribution(self) -> Weights {
        let mut custody = self
            .custody
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner);
        custody.take_back();
        custody.own
    }
}

impl Clone for Accumulator {
    fn clone(&self) -> Self {
        Self {
            others: self.others,
            custody: Mutex::new(self.lock().clone()),
        }
    }
}

impl Custody {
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

    /// The distribution, and the moments of its tail.
    fn share(&mut self) -> (Arc<Weights>, Moments) {
        let shared = self.shared.get_or_insert_with(|| {
            Box::new(Shared {
                distribution: Arc::new(mem::take(&mut self.own)),
                tree: MomentTree::default(),
                readings: 0,
                unread: 0,
            })
        });
        (shared.readings, shared.unread) = (shared.readings.saturating_add(1), 0);
        let tail = if shared.readings > Shared::READINGS_WITHOUT_TREE {
            shared.tree.tail(&shared.distribution)
        } else {
            tail_of(&shared.distribution)
        };
        (Arc::clone(&shared.distribution), tail)
    }
}
