//! The running counts behind `count_where`.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::{Source, Subscriptions};

/// How many agents of one type have each value of one `#[count]` field.
///
/// A mutable borrow does not say which field it changes. So the census notes the old value of the
/// agent last borrowed, the *open* agent, and recounts that agent when it is closed.
#[derive(Clone)]
pub struct Census<V> {
    /// This is never iterated, so its order cannot affect a result.
    groups: FxHashMap<V, CensusGroup>,
    /// The values with tags 1 to 4. Comparing with all four is quicker than hashing.
    earliest: [Option<V>; 4],
    /// The value under which the open agent is still counted.
    open: Option<V>,
}

#[derive(Clone, Copy)]
struct CensusGroup {
    count: usize,
    /// The byte that stands for the value in a grid's `Tags`. The first `FEW` values get one, and keep
    /// it.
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
    /// This many groups get a tag, and are kept even when empty. That keeps tags unique, and saves
    /// removing and inserting a value whose count often falls to zero.
    const FEW: u8 = 64;

    /// Remembers the value of an agent that is about to change.
    #[inline]
    pub(crate) fn open(&mut self, value: &V) {
        self.open = Some(value.clone());
    }

    /// Counts the open agent, or a new agent if none is open, under `value`. `None` means it was
    /// removed.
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

    /// The value's tag, if it has one: a number from 1 to 64 that no other value ever has.
    #[inline(always)]
    pub(crate) fn tag_of(&self, value: &V) -> Option<u8> {
        // This avoids a branch, since the processor cannot predict which value is asked for.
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
