//! The filters and preferences of `matching` and `preferring`, with their types erased.

use std::any::Any;

/// A filter and a preference over the units of a pool, team or store, without their type.
pub(crate) trait Matcher: Any + Send + Sync {
    /// The unit's cost, where lower is better. None if the filter rejects it.
    fn cost(&self, unit: &dyn Any) -> Option<f64>;

    /// Whether it has a filter.
    fn filters(&self) -> bool;

    /// Whether it has a preference.
    fn prefers(&self) -> bool;

    /// Whether the other is sure to accept the same units.
    fn accepts_like(&self, other: &dyn Matcher) -> bool;

    /// Whether the other has the same key, filter and preference.
    #[cfg(feature = "checkpoints")]
    fn equals(&self, other: &dyn Matcher) -> bool;
}

/// A filter and a cost as function pointers with a key. Unlike closures these can be compared, so
/// requests that are alike can share a line.
pub(crate) struct Criteria<K, T> {
    pub key: K,
    pub filter: Option<fn(&K, &T) -> bool>,
    pub cost: Option<fn(&K, &T) -> f64>,
}

impl<K: PartialEq + Send + Sync + 'static, T: 'static> Matcher for Criteria<K, T> {
    fn cost(&self, unit: &dyn Any) -> Option<f64> {
        let unit = || {
            unit.downcast_ref()
                .expect("a handle and its units are of one type")
        };
        let accepted = self.filter.is_none_or(|filter| filter(&self.key, unit()));
        accepted.then(|| self.cost.map_or(0.0, |cost| cost(&self.key, unit())))
    }

    fn filters(&self) -> bool {
        self.filter.is_some()
    }

    fn prefers(&self) -> bool {
        self.cost.is_some()
    }

    fn accepts_like(&self, other: &dyn Matcher) -> bool {
        let Some(filter) = self.filter else {
            return !other.filters();
        };
        (other as &dyn Any)
            .downcast_ref::<Self>()
            .is_some_and(|other| {
                other
                    .filter
                    .is_some_and(|other| std::ptr::fn_addr_eq(filter, other))
                    && self.key == other.key
            })
    }

    #[cfg(feature = "checkpoints")]
    fn equals(&self, other: &dyn Matcher) -> bool {
        let addresses = |it: &Self| [it.filter.map(|f| f as usize), it.cost.map(|f| f as usize)];
        let other = (other as &dyn Any).downcast_ref::<Self>();
        other.is_some_and(|other| self.key == other.key && addresses(self) == addresses(other))
    }
}
