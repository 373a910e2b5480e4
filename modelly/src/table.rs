//! Where the state behind a model's handles lies.

/// Where a handle's state is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "checkpoints", derive(serde::Serialize, serde::Deserialize))]
pub struct PartKey(pub u32);

/// The types of handle. Until one joins a simulation, its key tells which it is.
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
    pub const LOOSE: Self = Self(u32::MAX);
    const FIRST_LOOSE: u32 = u32::MAX - 255;

    /// The key of a handle that has not joined a simulation. The next is that of its room.
    pub(crate) const fn loose(handle: Handle) -> Self {
        Self(Self::FIRST_LOOSE + 2 * handle as u32)
    }

    #[inline]
    #[track_caller]
    pub fn check_joined(self) {
        if self.0 >= Self::FIRST_LOOSE {
            self.refuse();
        }
    }

    /// Itself, once [`check_joined`](Self::check_joined) has passed.
    #[inline]
    #[track_caller]
    pub fn joined(self) -> Self {
        self.check_joined();
        self
    }

    #[cold]
    #[track_caller]
    fn refuse(self) -> ! {
        let is_this = |&handle: &Handle| Self::loose(handle).0 / 2 == self.0 / 2;
        let what = match Handle::ALL.into_iter().find(is_this) {
            Some(handle) => format!("`{handle:?}`"),
            None if self == Self::LOOSE => "space".to_owned(),
            None => "handle".to_owned(),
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
pub(crate) struct Table<T> {
    pub names: Vec<String>,
    pub states: Vec<T>,
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self {
            names: Vec::new(),
            states: Vec::new(),
        }
    }
}

impl<T> Table<T> {
    pub fn add(&mut self, name: &str, state: T) -> PartKey {
        let key = u32::try_from(self.states.len()).expect("there are fewer than 2^32 parts");
        self.names.push(name.to_owned());
        self.states.push(state);
        PartKey(key)
    }

    #[cfg(feature = "checkpoints")]
    pub fn has(&self, key: PartKey) -> bool {
        (key.0 as usize) < self.states.len()
    }

    pub fn name(&self, key: PartKey) -> &str {
        &self.names[key.0 as usize]
    }

    #[inline]
    #[track_caller]
    pub fn get(&self, key: PartKey) -> &T {
        let Some(state) = self.states.get(key.0 as usize) else {
            key.refuse()
        };
        state
    }

    #[inline]
    #[track_caller]
    pub fn get_mut(&mut self, key: PartKey) -> &mut T {
        let Some(state) = self.states.get_mut(key.0 as usize) else {
            key.refuse()
        };
        state
    }
}

/// `Copy` and its companions for a handle with type parameters, of which derives would ask the same.
macro_rules! typed_handle {
    ($name:ident) => {
        $crate::table::typed_handle!($name [T] [T]);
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
                f.debug_tuple(stringify!($name)).field(&self.key.0).finish()
            }
        }
    };
}

pub(crate) use typed_handle;
