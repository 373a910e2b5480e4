//! Resources, statistics and spaces: the world holds their state, and the model a `Copy` handle.

use std::collections::BTreeMap;
use std::marker::PhantomData;

use crate::declare::{Catalogue, FieldName};
use crate::random::BadParameter;
use crate::resource::state::Ledger;
use crate::stats::state::{Series, Stepwise};
use crate::support::PartTable;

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

    /// Enters the fields of any struct of the model's own.
    #[doc(hidden)]
    fn list_fields(_: &mut Catalogue) {}

    /// A part like this one for each key, as in `Tally::new().per([Urgent, Routine])`. In a field called
    /// `wait`, an experiment reports them as `wait[urgent]` and `wait[routine]`.
    fn per<K: Ord>(self, keys: impl IntoIterator<Item = K>) -> BTreeMap<K, Self>
    where
        Self: Clone,
    {
        keys.into_iter().map(|key| (key, self.clone())).collect()
    }
}

/// The state of every part of one simulation.
#[derive(Clone, Default)]
pub struct Parts {
    /// The simulated time, as of the latest part to join. A time-weighted statistic starts from it.
    pub(crate) now: f64,
    /// The first thing wrong with a part that joined.
    pub(crate) fault: Option<BadParameter>,
    pub(crate) ledger: Ledger,
    pub(crate) counters: PartTable<Series>,
    pub(crate) tallies: PartTable<Series>,
    pub(crate) time_weighted: PartTable<Stepwise>,
    pub(crate) spaces: crate::space::state::Spaces,
}

impl Parts {
    /// Returns the value, or keeps the fault for the run to return and gives `None`.
    pub(crate) fn or_fault<T>(&mut self, checked: Result<T, BadParameter>) -> Option<T> {
        checked.map_err(|bad| self.fault.get_or_insert(bad)).ok()
    }

    pub(crate) fn reset_statistics(&mut self, now: f64) {
        self.ledger.reset_statistics(now);
        self.counters
            .states_mut()
            .chain(self.tallies.states_mut())
            .for_each(Series::reset);
        self.time_weighted
            .states_mut()
            .for_each(|state| state.reset(now));
    }
}

impl<P: Part> Part for [P] {
    fn join(&mut self, parts: &mut Parts, name: &str) {
        for (index, part) in self.iter_mut().enumerate() {
            part.join(parts, &format!("{name}[{index}]"));
        }
    }

    fn list_fields(catalogue: &mut Catalogue) {
        P::list_fields(catalogue);
    }
}

impl<P: Part, const N: usize> Part for [P; N] {
    fn join(&mut self, parts: &mut Parts, name: &str) {
        Part::join(&mut self[..], parts, name);
    }

    fn list_fields(catalogue: &mut Catalogue) {
        P::list_fields(catalogue);
    }
}

impl<P: Part> Part for Vec<P> {
    fn join(&mut self, parts: &mut Parts, name: &str) {
        Part::join(&mut self[..], parts, name);
    }

    fn list_fields(catalogue: &mut Catalogue) {
        P::list_fields(catalogue);
    }
}

impl<P: Part> Part for Option<P> {
    fn join(&mut self, parts: &mut Parts, name: &str) {
        if let Some(part) = self {
            part.join(parts, name);
        }
    }

    fn list_fields(catalogue: &mut Catalogue) {
        P::list_fields(catalogue);
    }
}

impl<K: std::fmt::Debug, P: Part> Part for BTreeMap<K, P> {
    fn join(&mut self, parts: &mut Parts, name: &str) {
        for (key, part) in self {
            part.join(parts, &format!("{name}[{key:?}]"));
        }
    }

    fn list_fields(catalogue: &mut Catalogue) {
        P::list_fields(catalogue);
    }
}

/// Lets the macros treat every field alike. A call resolves to the inherent function if `T` meets its
/// bound, and otherwise to the empty default in `NotAPart`.
pub struct PartProbe<T>(PhantomData<T>);

#[doc(hidden)]
impl<T: Part> PartProbe<T> {
    pub fn join(field: &mut T, parts: &mut Parts, owner: &str, name: &str) {
        let dot = if owner.is_empty() { "" } else { "." };
        field.join(parts, &format!("{owner}{dot}{name}"));
    }
}

#[doc(hidden)]
pub trait NotAPart<T> {
    fn join(_: &mut T, _: &mut Parts, _: &str, _: &str) {}
    fn list_fields(_: &mut Catalogue, _: FieldName) {}
    fn add_copier(_: &mut Catalogue, _: FieldName) {}
    fn add_codec(_: &mut Catalogue, _: FieldName) {}
}

impl<T> NotAPart<T> for PartProbe<T> {}
