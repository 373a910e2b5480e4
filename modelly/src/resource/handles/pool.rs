//! `Pool`: units that differ, which are lent and given back.

use std::marker::PhantomData;
use std::sync::Arc;

use super::breakdowns::breakdown_methods;
use super::common::copy_of;
use super::common::{change, holds, item_holder, join, queue_methods, read, receipts};
use super::needs::needs;
use super::pick::pick_methods;
use crate::checkpoint::format::{serialize_as_stored, stored_struct};
use crate::declare::Agent;
use crate::resource::state::Verb;
use crate::resource::state::{Discipline, Receipt, StockKind, UnitContent};
use crate::support::{Handle, PartKey, typed_handle};
use crate::world::{Context, Live, Look, Part, Parts};
use std::fmt::Arguments;

/// Things that differ, such as berths of several lengths, which an action `uses` or `keeps` and then
/// gives back. It starts empty.
#[must_use]
pub struct Pool<T> {
    key: PartKey,
    discipline: Discipline,
    item: PhantomData<fn(T) -> T>,
}

const NOT_GRANTED: &str = "the agent has been granted no unit of this pool";

typed_handle!(Pool);
item_holder!(Pool);

impl<T: Send + Sync + 'static> Pool<T> {
    /// An empty pool.
    pub fn new() -> Self {
        Self::default()
    }

    queue_methods!();
    pick_methods!(T);

    /// Adds a unit, which is free at once.
    #[track_caller]
    pub fn add(self, context: &mut impl Context, item: T) {
        change(context, self.key, |ledger, now| {
            ledger.add_unit(self.key, UnitContent::Item(Arc::new(item)), true, now)
        });
    }

    /// How many units nobody holds.
    #[track_caller]
    pub fn free_units(self, look: &impl Look) -> usize {
        read(look, self.key).units.free_count()
    }

    /// The units that the agent was last granted from this pool.
    #[track_caller]
    pub fn granted<'a, A: Agent>(self, agent: &'a Live<'_, A>) -> impl Iterator<Item = &'a T> {
        let units = &agent.ledger().stocks.get(self.key).units;
        receipts(agent, self.key).filter_map(|receipt| {
            let Receipt::Unit(unit) = receipt else {
                return None;
            };
            let UnitContent::Item(item) = &units.get(*unit)?.content else {
                return None;
            };
            item.downcast_ref()
        })
    }

    /// Gives back all that the agent keeps of it. False if that was nothing.
    pub fn release<A: Agent>(self, agent: &mut Live<'_, A>) -> bool {
        agent.release_units(self.key, u32::MAX, None)
    }

    /// The first of the units that the agent was last [`granted`](Self::granted).
    ///
    /// # Panics
    /// If it has never been granted one.
    #[must_use]
    #[track_caller]
    pub fn unit<'a, A: Agent>(self, agent: &'a Live<'_, A>) -> &'a T {
        self.granted(agent).next().expect(NOT_GRANTED)
    }

    /// That [`unit`](Self::unit), to change it. Filters and preferences see the change.
    ///
    /// # Panics
    /// If the agent has never been granted one.
    #[track_caller]
    pub fn unit_mut<'a, A: Agent>(self, agent: &'a mut Live<'_, A>) -> &'a mut T {
        let Some(&Receipt::Unit(unit)) = receipts(agent, self.key).next() else {
            panic!("{NOT_GRANTED}");
        };
        change(agent, self.key, |ledger, _| {
            let units = &mut ledger.stocks.get_mut(self.key).units;
            units.set_free(unit, units.is_free(unit));
            ledger.request_scan(self.key);
        });
        let units = &mut agent.ledger_mut().stocks.get_mut(self.key).units;
        let item = units.item_mut(unit).expect("a pool keeps its items");
        if Arc::get_mut(item).is_none() {
            *item = copy_of::<A::Model, T>(item).expect("only items that can be copied are forked");
        }
        let item = Arc::get_mut(item).and_then(|item| item.downcast_mut());
        item.expect("a handle and its units are of one type")
    }

    breakdown_methods!();
}

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Self {
            key: PartKey::loose(Handle::Pool),
            discipline: Discipline::default(),
            item: PhantomData,
        }
    }
}

impl<T: 'static> Part for Pool<T> {
    fn join(&mut self, parts: &mut Parts, name: Arguments<'_>) {
        let Some(name) = &parts.name_if_new(Handle::Pool, self.key, name) else {
            return;
        };
        self.key = join(parts, name, StockKind::Pool, self.discipline, 0.0);
        holds::<T>(parts, self.key);
    }
}

needs!([T: Send + Sync + 'static] Pool<T>: Uses => |pool, request| pool.units(1).ask(Verb::Use, request));
needs!([T: Send + Sync + 'static] Pool<T>: Keeps => |pool, request| pool.units(1).ask(Verb::Keep, request));
needs!([T] Pool<T>: Releases => |pool, request| request.ask(pool.key, Verb::Use, u32::MAX.into()));

stored_struct! { [T] Pool<T> as StoredPool { key, discipline; item } }
serialize_as_stored! { [T] Pool<T> }
