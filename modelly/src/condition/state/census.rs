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
    groups: FxHashMap<V, CensusGroup>,
    /// The values with the lowest tags, in order. Comparing them all is quicker than a hash.
    earliest: [Option<V>; 4],
    /// What the open agent is counted as.
    open: Option<V>,
}

#[derive(Clone, Copy)]
struct CensusGroup {
    count: usize,
    /// Stands for the value in a grid. The first few values have one, for good.
    tag: Option<u8>,
}

impl<V> Default for Census<V> {
    fn default() -> Self {
        Self {
            groups: FxHashMap::default(),
            earliest: Default::default(),
            open: None,
        }
    }
}

impl<V: Clone + Eq + Hash> Census<V> {
    /// This many groups are kept even when empty, so that a state often left empty stays cheap.
    const FEW: u8 = 64;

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
            match self.groups.get_mut(&former) {
                Some(CensusGroup {
                    count: 1,
                    tag: None,
                }) => _ = self.groups.remove(&former),
                Some(group) => group.count -= 1,
                None => {}
            }
            subscriptions.notify(Source::group(kind, field, &former));
        }
        if let Some(value) = value {
            if let Some(group) = self.groups.get_mut(value) {
                group.count += 1;
            } else {
                let tag = u8::try_from(self.groups.len() + 1)
                    .ok()
                    .filter(|&tag| tag <= Self::FEW);
                if let Some(place) = self.earliest.get_mut(self.groups.len()) {
                    *place = Some(value.clone());
                }
                self.groups
                    .insert(value.clone(), CensusGroup { count: 1, tag });
            }
            subscriptions.notify(Source::group(kind, field, value));
        }
    }

    /// A number from 1 to 64 that no other value ever has.
    #[inline(always)]
    pub(crate) fn tag_of(&self, value: &V) -> Option<u8> {
        // Without a branch, since which value is asked for cannot be predicted.
        let tags = self.earliest.iter().zip(1..);
        match tags
            .map(|(known, tag)| tag * u8::from(known.as_ref() == Some(value)))
            .sum()
        {
            0 => self.groups.get(value)?.tag,
            tag => Some(tag),
        }
    }

    /// The number of agents with `value`, given the present value of the open agent.
    #[inline]
    pub(crate) fn count(&self, value: &V, open: Option<&V>) -> usize {
        let counted = self.groups.get(value).map_or(0, |group| group.count);
        counted + usize::from(open == Some(value)) - usize::from(self.open.as_ref() == Some(value))
    }
}
