use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::{Source, Subscriptions};

/// How many agents of one type have each value of one `#[count]` field.
///
/// A mutable borrow of an agent says nothing of what it changes, so the census remembers the value
/// that the agent last borrowed had, and moves it when another's turn comes.
#[derive(Clone)]
pub struct Census<V> {
    /// Only ever looked up, so its order cannot affect a result.
    counts: FxHashMap<V, usize>,
    /// What the open agent is counted as.
    open: Option<V>,
}

impl<V> Default for Census<V> {
    fn default() -> Self {
        Self {
            counts: FxHashMap::default(),
            open: None,
        }
    }
}

impl<V: Clone + Eq + Hash> Census<V> {
    /// Empty groups are tolerated up to this many, so that a state often left empty stays cheap.
    const FEW: usize = 64;

    /// Remembers the value of an agent that is about to change.
    #[inline]
    pub(crate) fn open(&mut self, value: &V) {
        self.open = Some(value.clone());
    }

    /// Counts the open agent, or a new one if none is open, as `value`; none if it is gone.
    #[inline]
    pub(crate) fn close(
        &mut self,
        value: Option<&V>,
        (kind, field): (u16, u8),
        subscriptions: &mut Subscriptions,
    ) {
        let former = self.open.take();
        if former.as_ref() == value {
            return;
        }
        if let Some(former) = former {
            let crowded = self.counts.len() > Self::FEW;
            match self.counts.get_mut(&former) {
                Some(1) if crowded => _ = self.counts.remove(&former),
                Some(count) => *count -= 1,
                None => {}
            }
            subscriptions.notify(Source::group(kind, field, &former));
        }
        if let Some(value) = value {
            match self.counts.get_mut(value) {
                Some(count) => *count += 1,
                None => _ = self.counts.insert(value.clone(), 1),
            }
            subscriptions.notify(Source::group(kind, field, value));
        }
    }

    /// The number of agents with `value`, given the present value of the open agent.
    #[inline]
    pub(crate) fn count(&self, value: &V, open: Option<&V>) -> usize {
        let counted = self.counts.get(value).copied().unwrap_or(0);
        counted + usize::from(open == Some(value)) - usize::from(self.open.as_ref() == Some(value))
    }
}
