//! `Store`: items that are put and taken, held as two stocks, its contents and its room.

use std::marker::PhantomData;
use std::sync::Arc;

use super::common::unshare;
use super::common::{
    can_have, change, holds, is_gone, item_holder, join_vessel, queue_methods, read, receipts, room,
};
use super::needs::needs;
use super::pick::pick_methods;
use crate::checkpoint::format::{serialize_as_stored, stored_struct};
use crate::declare::Agent;
use crate::random::Number;
use crate::resource::state::{Discipline, Receipt, whole};
use crate::resource::state::{Parcel, Verb};
use crate::support::{Handle, PartKey, typed_handle};
use crate::world::{Context, Live, Look, Part, Parts};
use std::fmt::Arguments;

/// Items of one type that actions `put` and `take`, waiting until they can: a buffer, or a mailbox.
/// The oldest item goes first.
///
/// ```
/// use modelly::prelude::*;
///
/// #[model(agents(Packer))]
/// struct Line {
///     belt: Store<u32>,
/// }
///
/// #[agent(actions(Pack), starts = Pack)]
/// struct Packer;
///
/// #[action(agent = Packer, takes = belt, duration = 2.0, then = Pack)]
/// struct Pack;
///
/// let mut sim = Simulation::new(Line { belt: Store::new(10) }, 1);
/// sim.spawn(Packer);
/// sim.schedule_fn(every(5.0).count(3), |line| line.belt.try_put(line, 7).unwrap());
/// sim.run()?;
/// assert_eq!(sim.now(), 17.0);
/// # Ok::<(), modelly::Error>(())
/// ```
#[must_use]
pub struct Store<T> {
    pub(super) key: PartKey,
    discipline: Discipline,
    capacity: f64,
    /// The priority of the items that are put through this handle.
    priority: f64,
    item: PhantomData<fn(T) -> T>,
}

/// An item on its way into a [`Store`].
#[must_use]
pub struct Item<T>(Store<T>, T);

typed_handle!(Store);
item_holder!(Store);

impl<T: Send + Sync + 'static> Store<T> {
    /// One with room for this many items. The default has no limit.
    pub fn new(capacity: u32) -> Self {
        Self {
            capacity: capacity.into(),
            ..Self::default()
        }
    }

    queue_methods!();
    pick_methods!(T);

    /// This item, for `puts`. It is dropped if the action ends while it waits for room.
    pub fn item(self, item: T) -> Item<T> {
        Item(self, item)
    }

    /// These items, for `puts`. They wait until there is room for them all.
    pub fn items(self, items: impl IntoIterator<Item = T>) -> Vec<Item<T>> {
        items.into_iter().map(|item| self.item(item)).collect()
    }

    /// The same store, but an item that is put through this handle is taken before any of a lower
    /// priority. The default is 0.
    ///
    /// # Panics
    /// If the priority is NaN.
    #[track_caller]
    pub fn with_priority(self, priority: impl Number) -> Self {
        let priority = priority.value();
        assert!(!priority.is_nan(), "the priority of an item is NaN");
        Self { priority, ..self }
    }

    #[inline(always)]
    fn parcel(self, item: T) -> Parcel {
        Parcel {
            room: room(self.key),
            item: Arc::new(item),
            priority: self.priority,
        }
    }

    /// How many items it holds.
    #[track_caller]
    pub fn count(self, look: &impl Look) -> usize {
        whole(read(look, self.key).capacity())
    }

    /// The item that the agent's action took, until it is collected.
    #[must_use]
    pub fn granted<'a, A: Agent>(self, agent: &'a Live<'_, A>) -> Option<&'a T> {
        receipts(agent, self.key).find_map(|receipt| match receipt {
            Receipt::Item(item) => item.downcast_ref(),
            _ => None,
        })
    }

    /// Moves out an item that the agent's action took. One that is never collected is dropped when
    /// the agent next takes from this store.
    #[inline]
    pub fn collect<A: Agent>(self, agent: &mut Live<'_, A>) -> Option<T> {
        let key = agent.agent_key();
        let receipts = agent.ledger_mut().receipts_mut(key)?;
        let place = receipts.iter().position(|(stock, _)| *stock == self.key)?;
        match receipts.remove(place) {
            (_, Receipt::Item(item)) => unshare::<A::Model, T>(item),
            _ => None,
        }
    }

    /// Moves out all the items that the agent's action took, in the order that they were taken.
    pub fn collect_all<A: Agent>(self, agent: &mut Live<'_, A>) -> Vec<T> {
        let key = agent.agent_key();
        let receipts = agent.ledger_mut().receipts_mut(key).into_iter();
        let own =
            receipts.flat_map(|receipts| receipts.extract_if(.., |(stock, _)| *stock == self.key));
        let items = own.filter_map(|(_, receipt)| match receipt {
            Receipt::Item(item) => unshare::<A::Model, T>(item),
            _ => None,
        });
        items.collect()
    }

    /// Adds an item without waiting.
    ///
    /// # Errors
    /// Returns the item if the store is full, others wait to put, or it has gone with its agent.
    #[track_caller]
    pub fn try_put(self, context: &mut impl Context, item: T) -> Result<(), T> {
        if is_gone(context, self.key) {
            return Err(item);
        }
        change(context, self.key, |ledger, now| {
            if !can_have(ledger, room(self.key), 1.0) {
                return Err(item);
            }
            ledger.put_item(self.parcel(item), now);
            Ok(())
        })
    }

    /// Takes the oldest item without waiting. None if the store is empty, or others wait for it.
    #[track_caller]
    pub fn try_take<C: Context>(self, context: &mut C) -> Option<T> {
        if is_gone(context, self.key) {
            return None;
        }
        change(context, self.key, |ledger, now| {
            let oldest = ledger.stocks.get(self.key).units.first_free();
            let item = ledger.take_item(
                self.key,
                oldest.filter(|_| can_have(ledger, self.key, 1.0))?,
                now,
            )?;
            unshare::<C::Model, T>(item)
        })
    }
}

impl<T> Default for Store<T> {
    fn default() -> Self {
        Self {
            key: PartKey::loose(Handle::Store),
            discipline: Discipline::default(),
            capacity: f64::INFINITY,
            priority: 0.0,
            item: PhantomData,
        }
    }
}

impl<T: 'static> Part for Store<T> {
    fn join(&mut self, parts: &mut Parts, name: Arguments<'_>) {
        let Some(name) = &parts.name_if_new(Handle::Store, self.key, name) else {
            return;
        };
        self.key = join_vessel(parts, name, self.discipline, 0.0, self.capacity);
        holds::<T>(parts, self.key);
        holds::<T>(parts, room(self.key));
    }
}

needs!([T] Store<T>: Takes => |store, request| request.ask(store.key, Verb::Consume, 1.0));
needs!([T: Send + Sync + 'static] Item<T>: Puts => |item, request| request.put(item.0.parcel(item.1)));

stored_struct! { [T] Store<T> as StoredStore { key, discipline, capacity, priority; item } }
serialize_as_stored! { [T] Store<T> }
