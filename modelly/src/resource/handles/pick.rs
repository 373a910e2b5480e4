//! `Pick`: a request for particular units of a pool, team or store.

use std::marker::PhantomData;
use std::sync::Arc;

use super::needs::needs;
use super::{Pool, Store, Team};
use crate::resource::state::Request;
use crate::resource::state::{Criteria, Need, Verb};
use crate::support::PartKey;

/// Which units of a [`Pool`], [`Team`] or [`Store`] `S` a request will accept, and which it prefers.
/// Among equals it gets the longest idle. While nothing passes its filter, it blocks nobody.
///
/// The filter and the preference are plain functions of a `key`, which is whatever they need to know
/// of the request. Requests with equal keys then wait in one line, and a freed unit is tested once
/// for each line.
#[must_use]
pub struct Pick<S, K, T> {
    stock: PartKey,
    count: u32,
    or_fewer: bool,
    criteria: Criteria<K, T>,
    source: PhantomData<S>,
}

/// The methods that start a [`Pick`] from a handle whose units are of type `$unit`.
macro_rules! pick_methods {
    ($unit:ty) => {
        /// Only the units that pass a filter, which is given `key` and the unit.
        pub fn matching<K>(
            self,
            key: K,
            filter: fn(&K, &$unit) -> bool,
        ) -> $crate::resource::Pick<Self, K, $unit> {
            $crate::resource::Pick::new(self.key, key, Some(filter))
        }

        /// The unit of least cost, by a function of `key` and the unit.
        pub fn preferring<K>(
            self,
            key: K,
            cost: fn(&K, &$unit) -> f64,
        ) -> $crate::resource::Pick<Self, K, $unit> {
            $crate::resource::Pick::new(self.key, key, None).preferring(cost)
        }

        /// Any `count` units, together.
        pub fn units(self, count: u32) -> $crate::resource::Pick<Self, (), $unit> {
            $crate::resource::Pick::new(self.key, (), None).units(count)
        }
    };
}

pub(super) use pick_methods;

impl<S, K, T> Pick<S, K, T> {
    pub(super) fn new(stock: PartKey, key: K, filter: Option<fn(&K, &T) -> bool>) -> Self {
        Self {
            stock,
            count: 1,
            or_fewer: false,
            criteria: Criteria {
                key,
                filter,
                cost: None,
            },
            source: PhantomData,
        }
    }

    /// Of the units that match, the one of least cost.
    pub fn preferring(mut self, cost: fn(&K, &T) -> f64) -> Self {
        self.criteria.cost = Some(cost);
        self
    }

    /// This many such units, together.
    pub fn units(self, count: u32) -> Self {
        Self { count, ..self }
    }

    /// When the action's `patience` runs out, it takes as many as there are. It reneges only if there
    /// are none.
    pub fn or_fewer(self) -> Self {
        Self {
            or_fewer: true,
            ..self
        }
    }
}

impl<S, K: PickKey, T: 'static> Pick<S, K, T> {
    #[inline(always)]
    #[track_caller]
    pub(super) fn ask(self, verb: Verb, request: &mut Request) {
        let is_by_code = self.criteria.filter.is_some() || self.criteria.cost.is_some();
        // Any items of a store are only an amount, which blocks the queue as servers do.
        if verb == Verb::Consume && !is_by_code && !self.or_fewer {
            return request.ask(self.stock, verb, self.count.into());
        }
        request.pick(Need {
            matcher: is_by_code.then(|| Arc::new(self.criteria) as _),
            or_fewer: self.or_fewer,
            ..Need::new(self.stock, verb, self.count)
        });
    }
}

pub trait PickKey: PartialEq + Send + Sync + 'static {}

impl<K: PartialEq + Send + Sync + 'static> PickKey for K {}

needs!([K: PickKey, T: 'static] Pick<Pool<T>, K, T>: Uses => |pick, request| pick.ask(Verb::Use, request));
needs!([K: PickKey, T: 'static] Pick<Pool<T>, K, T>: Keeps => |pick, request| pick.ask(Verb::Keep, request));
needs!([K: PickKey, T: 'static] Pick<Pool<T>, K, T>: Releases => |pick, request| pick.ask(Verb::Use, request));
needs!([K: PickKey, A: 'static] Pick<Team<A>, K, A>: Uses => |pick, request| pick.ask(Verb::Use, request));
needs!([K: PickKey, T: 'static] Pick<Store<T>, K, T>: Takes => |pick, request| pick.ask(Verb::Consume, request));
