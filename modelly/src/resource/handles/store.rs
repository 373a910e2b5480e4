//! `Store`: items that are put and taken, held as two stocks, its contents and its room.

use std::any::TypeId;
use std::marker::PhantomData;
use std::sync::Arc;

use super::common::{
    can_have, change, holds, item_holder, join_vessel, queue_methods, read, receipts, room,
};
use super::needs::needs;
use super::pick::pick_methods;
use crate::checkpoint::format::{serialize_as_stored, stored_struct};
use crate::declare::{Agent, Catalogue, Model};
use crate::resource::state;
use crate::resource::state::{Discipline, Need, Receipt, whole};
use crate::support::{Handle, PartKey, typed_handle};
use crate::world::{Context, Live, Look, Part, Parts};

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
    item: PhantomData<fn(T) -> T>,
}

/// An item on its way into a [`Store`].
#[must_use]
pub struct Item<T>(PartKey, T);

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
        Item(self.key, item)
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
    pub fn collect<A: Agent>(self, agent: &mut Live<'_, A>) -> Option<T> {
        let key = agent.agent_key();
        let receipts = agent.ledger_mut().receipts_mut(key)?;
        match receipts
            .extract_if(.., |(stock, _)| *stock == self.key)
            .next()?
        {
            (_, Receipt::Item(item)) => unshare::<A::Model, T>(item),
            _ => None,
        }
    }

    /// Adds an item without waiting.
    ///
    /// # Errors
    /// Returns the item if the store is full, or others wait to put.
    #[track_caller]
    pub fn try_put(self, context: &mut impl Context, item: T) -> Result<(), T> {
        change(context, self.key, |ledger, now| {
            if !can_have(ledger, room(self.key), 1.0) {
                return Err(item);
            }
            ledger.move_contents(room(self.key), 1.0, Some(Arc::new(item)), now);
            Ok(())
        })
    }

    /// Takes the oldest item without waiting. None if the store is empty, or others wait for it.
    #[track_caller]
    pub fn try_take<C: Context>(self, context: &mut C) -> Option<T> {
        change(context, self.key, |ledger, now| {
            let oldest = ledger.stocks.get(self.key).units.free().next();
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
            item: PhantomData,
        }
    }
}

impl<T: 'static> Part for Store<T> {
    fn join(&mut self, parts: &mut Parts, name: &str) {
        self.key = join_vessel(parts, name, self.discipline, 0.0, self.capacity);
        holds::<T>(parts, self.key);
        holds::<T>(parts, room(self.key));
    }
}

/// Moves an item out, or copies it if a fork has it too.
fn unshare<M: Model, T: Send + Sync + 'static>(item: state::AnyItem) -> Option<T> {
    let copy = |shared: Arc<T>| {
        let copy = Catalogue::of::<M>().copier(TypeId::of::<T>())?;
        Arc::into_inner(copy(&(shared as _)).downcast().ok()?)
    };
    Arc::try_unwrap(item.downcast().ok()?).map_or_else(copy, Some)
}

needs!([T] Store<T>: Takes = Consume => |store, verb| Need::new(store.key, verb, 1.0));
needs!([T: Send + Sync + 'static] Item<T>: Puts = Consume => |item, verb| Need {
    item: Some(Arc::new(item.1)),
    ..Need::new(room(item.0), verb, 1.0)
});

stored_struct! { [T] Store<T> as StoredStore { key, discipline, capacity; item } }
serialize_as_stored! { [T] Store<T> }
