//! The tables that hold the state behind a model's handles, and the keys into them.

use std::cmp::Ordering;

use crate::random::Stream;

/// Where a handle's state is. Keys are equal if their indices are.
#[derive(Clone, Copy, Debug)]
pub struct PartKey {
    pub(crate) index: u32,
    /// A hash of the part's name, or 0 to skip the check. It lets a handle work in a fork, or in a
    /// simulation that was set up alike, but keeps it from reading a different part there.
    tag: u32,
}

#[cfg(feature = "checkpoints")]
impl crate::checkpoint::format::Stored for PartKey {
    type As = u64;

    fn store(self) -> u64 {
        u64::from(self.tag) << 32 | u64::from(self.index)
    }

    #[expect(
        clippy::cast_possible_truncation,
        reason = "each half is taken in turn"
    )]
    fn load(bits: u64) -> crate::checkpoint::format::Loaded<Self> {
        Ok(Self {
            index: bits as u32,
            tag: (bits >> 32) as u32,
        })
    }
}

impl PartialEq for PartKey {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index
    }
}

impl Eq for PartKey {}

impl PartialOrd for PartKey {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for PartKey {
    fn cmp(&self, other: &Self) -> Ordering {
        self.index.cmp(&other.index)
    }
}

/// The types of handle. The key of one that has not joined a simulation encodes its type, so that the
/// panic message can name it.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Handle {
    Resource,
    Store,
    Container,
    Pool,
    Team,
    Counter,
    Tally,
    TimeWeighted,
}

impl Handle {
    const ALL: [Self; 8] = [
        Self::Resource,
        Self::Store,
        Self::Container,
        Self::Pool,
        Self::Team,
        Self::Counter,
        Self::Tally,
        Self::TimeWeighted,
    ];
}

impl PartKey {
    /// The key of a space that has not joined a simulation.
    pub const LOOSE: Self = Self::at(u32::MAX);
    const FIRST_LOOSE: u32 = u32::MAX - 255;

    /// The key of a handle that has not joined a simulation. Each type gets two indices, since a store
    /// or container uses the next key for its free room.
    pub(crate) const fn loose(handle: Handle) -> Self {
        Self::at(Self::FIRST_LOOSE + 2 * handle as u32)
    }

    /// The key of whatever part has this index.
    pub(crate) const fn at(index: u32) -> Self {
        Self { index, tag: 0 }
    }

    /// The key of the part that `PartTable::add_beside` added after this one.
    pub(crate) fn next(self) -> Self {
        Self {
            index: self.index.saturating_add(1),
            ..self
        }
    }

    #[inline]
    #[track_caller]
    pub fn check_joined(self) {
        if self.index >= Self::FIRST_LOOSE {
            self.refuse();
        }
    }

    /// Returns the key, after checking that its handle has joined a simulation.
    #[inline]
    #[track_caller]
    pub fn joined(self) -> Self {
        self.check_joined();
        self
    }

    #[inline(always)]
    #[track_caller]
    fn check_untagged(self) {
        std::hint::cold_path();
        if self.tag != 0 {
            self.refuse();
        }
    }

    #[cold]
    #[track_caller]
    fn refuse(self) -> ! {
        let is_this = |&handle: &Handle| Self::loose(handle).index / 2 == self.index / 2;
        let what = match Handle::ALL.into_iter().find(is_this) {
            Some(handle) => format!("`{handle:?}`"),
            None if self == Self::LOOSE => "space".to_owned(),
            None => panic!(
                "this handle belongs to another simulation, or was added to a fork of this one; take handles from this simulation's `model()`"
            ),
        };
        panic!(
            "this {what} is not part of the simulation: put it in a field of the model, with \
             `#[derive(Part)]` on any struct between, and take it from `model()`; or use the handle \
             that `add` returns"
        );
    }
}

/// The names and states of the parts of one sort.
#[derive(Clone)]
pub(crate) struct PartTable<T> {
    names: Vec<String>,
    /// Each part's state, with the tag of its key.
    states: Vec<(u32, T)>,
}

impl<T> Default for PartTable<T> {
    fn default() -> Self {
        Self {
            names: Vec::new(),
            states: Vec::new(),
        }
    }
}

impl<T> PartTable<T> {
    pub fn add(&mut self, name: &str, state: T) -> PartKey {
        let hash = Stream::named(name).keyed(0).id();
        self.push(name, (hash >> 32) as u32 | 1, state)
    }

    /// Adds a part that is reached through the handle of the last one.
    pub fn add_beside(&mut self, name: &str, state: T) -> PartKey {
        self.push(name, self.states.last().map_or(0, |&(tag, _)| tag), state)
    }

    fn push(&mut self, name: &str, tag: u32, state: T) -> PartKey {
        let index = u32::try_from(self.states.len()).expect("there are fewer than 2^32 parts");
        self.names.push(name.to_owned());
        self.states.push((tag, state));
        PartKey { index, tag }
    }

    /// The key with its tag filled in, if it names a part in this table.
    #[cfg(feature = "checkpoints")]
    pub fn find(&self, key: PartKey) -> Option<PartKey> {
        let &(tag, _) = self.states.get(key.index as usize)?;
        (key.tag == tag || key.tag == 0).then_some(PartKey { tag, ..key })
    }

    #[cfg(feature = "checkpoints")]
    pub fn has(&self, key: PartKey) -> bool {
        self.find(key).is_some()
    }

    pub fn name(&self, key: PartKey) -> &str {
        &self.names[key.index as usize]
    }

    /// Each part's key, name and state.
    pub fn iter(&self) -> impl Iterator<Item = (PartKey, &str, &T)> {
        let named = (0..).zip(self.names.iter().zip(&self.states));
        named.map(|(index, (name, (tag, state)))| (PartKey { index, tag: *tag }, &**name, state))
    }

    pub fn states(&self) -> impl ExactSizeIterator<Item = &T> {
        self.states.iter().map(|(_, state)| state)
    }

    pub fn states_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.states.iter_mut().map(|(_, state)| state)
    }

    #[inline]
    #[track_caller]
    pub fn get(&self, key: PartKey) -> &T {
        let Some((tag, state)) = self.states.get(key.index as usize) else {
            key.refuse()
        };
        if *tag != key.tag {
            key.check_untagged();
        }
        state
    }

    #[inline]
    #[track_caller]
    pub fn get_mut(&mut self, key: PartKey) -> &mut T {
        let Some((tag, state)) = self.states.get_mut(key.index as usize) else {
            key.refuse()
        };
        if *tag != key.tag {
            key.check_untagged();
        }
        state
    }
}

/// Implements `Clone`, `Copy`, `PartialEq` and `Debug` for a generic handle. Derives would require the
/// same traits of its type parameters.
macro_rules! typed_handle {
    ($name:ident) => {
        $crate::support::typed_handle!($name [T] [T]);
    };
    ($name:ident [$($generics:tt)*] [$($arguments:tt)*]) => {
        #[allow(clippy::expl_impl_clone_on_copy)]
        impl<$($generics)*> Clone for $name<$($arguments)*> {
            fn clone(&self) -> Self {
                *self
            }
        }

        impl<$($generics)*> Copy for $name<$($arguments)*> {}

        /// Handles are equal if they have the same state.
        impl<$($generics)*> PartialEq for $name<$($arguments)*> {
            fn eq(&self, other: &Self) -> bool {
                self.key == other.key
            }
        }

        impl<$($generics)*> std::fmt::Debug for $name<$($arguments)*> {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.debug_tuple(stringify!($name)).field(&self.key.index).finish()
            }
        }
    };
}

pub(crate) use typed_handle;
