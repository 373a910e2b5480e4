//! Where the state behind a model's handles lies.

/// Where a handle's state is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "checkpoints", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct PartKey(pub u32);

impl PartKey {
    /// The key of a handle that has not joined a simulation.
    pub const LOOSE: Self = Self(u32::MAX);
}

impl Default for PartKey {
    fn default() -> Self {
        Self::LOOSE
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
    const NOT_JOINED: &str = "this handle is not part of the simulation: put it in a field of the \
        model (with `#[derive(Part)]` on any struct between), or pass it through `add`";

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
        self.states.get(key.0 as usize).expect(Self::NOT_JOINED)
    }

    #[inline]
    #[track_caller]
    pub fn get_mut(&mut self, key: PartKey) -> &mut T {
        self.states.get_mut(key.0 as usize).expect(Self::NOT_JOINED)
    }
}
