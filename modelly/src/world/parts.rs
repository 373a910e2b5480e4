//! Resources, statistics and spaces: the world holds their state, and the model a `Copy` handle.

use std::collections::BTreeMap;
use std::marker::PhantomData;

use crate::random::BadParameter;
use crate::stats::{Series, Trace};

/// A handle that a simulation gives state to, or a collection or struct that holds such handles.
///
/// [`Simulation::new`](crate::Simulation::new) finds those in the model's fields, and names them
/// after the fields. For a struct of your own within the model, write `#[derive(Part)]`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` holds no resource, statistic or space",
    note = "for a struct of your own that holds some, write `#[derive(Part)]` above it"
)]
pub trait Part {
    /// Gives each handle fresh state.
    #[doc(hidden)]
    fn join(&mut self, parts: &mut Parts, name: &str);
}

/// The state of every part of one simulation.
#[derive(Default)]
pub struct Parts {
    /// The time at which parts are joining.
    pub(crate) now: f64,
    /// The first thing wrong with a part that joined.
    pub(crate) fault: Option<BadParameter>,
    pub(crate) counters: Table<Series>,
    pub(crate) tallies: Table<Series>,
    pub(crate) traces: Table<Trace>,
}

impl Parts {
    /// The value, or none once its fault is kept for the run to return.
    pub(crate) fn or_fault<T>(&mut self, checked: Result<T, BadParameter>) -> Option<T> {
        checked.map_err(|bad| self.fault.get_or_insert(bad)).ok()
    }

    pub(crate) fn reset_statistics(&mut self, now: f64) {
        self.counters
            .states
            .iter_mut()
            .chain(&mut self.tallies.states)
            .for_each(Series::reset);
        self.traces
            .states
            .iter_mut()
            .for_each(|trace| trace.reset(now));
    }
}

/// Where a handle's state is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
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

impl<P: Part> Part for [P] {
    fn join(&mut self, parts: &mut Parts, name: &str) {
        for (index, part) in self.iter_mut().enumerate() {
            part.join(parts, &format!("{name}[{index}]"));
        }
    }
}

impl<P: Part, const N: usize> Part for [P; N] {
    fn join(&mut self, parts: &mut Parts, name: &str) {
        Part::join(&mut self[..], parts, name);
    }
}

impl<P: Part> Part for Vec<P> {
    fn join(&mut self, parts: &mut Parts, name: &str) {
        Part::join(&mut self[..], parts, name);
    }
}

impl<P: Part> Part for Option<P> {
    fn join(&mut self, parts: &mut Parts, name: &str) {
        if let Some(part) = self {
            part.join(parts, name);
        }
    }
}

impl<K: std::fmt::Debug, P: Part> Part for BTreeMap<K, P> {
    fn join(&mut self, parts: &mut Parts, name: &str) {
        for (key, part) in self {
            part.join(parts, &format!("{name}[{key:?}]"));
        }
    }
}

/// `join` is the inherent function where its bound holds, and otherwise that of `NotAPart`.
pub struct PartProbe<T>(PhantomData<T>);

impl<T: Part> PartProbe<T> {
    pub fn join(field: &mut T, parts: &mut Parts, owner: &str, name: &str) {
        let dot = if owner.is_empty() { "" } else { "." };
        field.join(parts, &format!("{owner}{dot}{name}"));
    }
}

pub trait NotAPart<T> {
    fn join(_: &mut T, _: &mut Parts, _: &str, _: &str) {}
}

impl<T> NotAPart<T> for PartProbe<T> {}
