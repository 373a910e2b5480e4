//! What all the handles share.

use std::any::{TypeId, type_name};

use crate::condition::state::Source;
use crate::declare::Host;
use crate::declare::{Catalogue, Model};
use crate::resource::state::AnyItem;
use crate::resource::state::{Discipline, Ledger, Receipt, Stock, StockKind};
use crate::support::{PartKey, decimal};
use crate::world::{Context, Live, Look, Parts};
use std::sync::Arc;

/// The methods of a handle with a `key` and a `discipline`.
macro_rules! queue_methods {
    () => {
        /// Serves in order of arrival, whatever the actions' priorities. By default the highest
        /// priority goes first, and arrival decides among equals.
        pub fn first_come(mut self) -> Self {
            self.discipline.by_priority = Some(false);
            self.discipline.last_first = false;
            self
        }

        /// Serves the action of highest priority first. That is the default, so this matters only
        /// beside [`last_first`](Self::last_first), which then decides among equals.
        pub fn by_priority(mut self) -> Self {
            self.discipline.by_priority = Some(true);
            self
        }

        /// Serves the latest arrival first, whatever the actions' priorities.
        pub fn last_first(mut self) -> Self {
            self.discipline.last_first = true;
            self
        }

        /// Lets a request go ahead of an earlier one for which there is not enough. Large requests
        /// can then starve.
        pub fn overtaking(mut self) -> Self {
            self.discipline.overtaking = true;
            self
        }

        /// Turns away an action that would have to wait behind this many. It fails as
        /// [`Balked`](crate::Failure::Balked).
        pub fn queue_limit(mut self, limit: usize) -> Self {
            self.discipline.limit = Some(limit);
            self
        }

        /// What its units have been held for since the start or the warm-up, as shares of the time that
        /// they were there. There is a row for each step or action, by name, and one for `blocked before`
        /// each that a holder waited to begin. The others are `idle` for a holder that had no action,
        /// and `repair`.
        #[track_caller]
        pub fn use_by_step(
            self,
            context: &impl $crate::world::Context,
        ) -> std::collections::BTreeMap<String, f64> {
            $crate::resource::handles::usage::by_step(context, self.key)
        }

        /// How many actions wait to have some of it.
        #[track_caller]
        pub fn queue_length(self, look: &impl $crate::world::Look) -> usize {
            $crate::resource::handles::common::read(look, self.key).waiting()
        }

        /// Its statistics from the start or the warm-up until now.
        #[track_caller]
        pub fn usage(self, context: &impl $crate::world::Context) -> $crate::resource::Usage {
            $crate::resource::Usage::of(context, self.key)
        }
    };
}

pub(super) use queue_methods;

/// Reads a stock, and subscribes any condition being evaluated to its changes.
#[track_caller]
pub(super) fn read(look: &impl Look, key: PartKey) -> &Stock {
    let stocks = &look.look().parts.ledger.stocks;
    stocks.check_present(key);
    let stock = stocks.get(key);
    stock.is_read.set(true);
    look.depend_on(Source::stock(key.index));
    stock
}

/// Runs `change` on the ledger with the current time, and then flags any jobs that it has queued.
#[track_caller]
pub(super) fn change<T>(
    context: &mut impl Context,
    key: PartKey,
    change: impl FnOnce(&mut Ledger, f64) -> T,
) -> T {
    key.check_joined();
    let world = context.live().world;
    world.parts.ledger.stocks.check_present(key);
    let result = change(&mut world.parts.ledger, world.list.now());
    world.flag_ledger_work();
    result
}

/// Whether a stock went with the agent that owned it.
#[inline(always)]
pub(super) fn is_gone(context: &impl Context, key: PartKey) -> bool {
    context.world().parts.ledger.stocks.is_gone(key)
}

/// Whether `amount` can be taken now without queueing, and without passing a claim that should go
/// first.
#[track_caller]
pub(super) fn can_have(ledger: &Ledger, key: PartKey, amount: f64) -> bool {
    let stock = ledger.stocks.get(key);
    !stock.is_spoken_for() && stock.shortfall(amount) <= 0.0
}

/// What an agent was last granted by a stock.
#[inline]
pub(super) fn receipts<'a, H: Host>(
    agent: &'a Live<'_, H>,
    key: PartKey,
) -> impl Iterator<Item = &'a Receipt> {
    let commitments = agent.ledger().commitments(agent.agent_key());
    let all = commitments
        .into_iter()
        .flat_map(|commitments| &commitments.receipts);
    all.filter(move |(stock, _)| *stock == key)
        .map(|(_, receipt)| receipt)
}

pub(super) fn join(
    parts: &mut Parts,
    name: &str,
    kind: StockKind,
    discipline: Discipline,
    capacity: f64,
) -> PartKey {
    let stock = Stock::new(kind, discipline, capacity, capacity, parts.now);
    parts.ledger.add_stock(name, stock)
}

/// Moves an item out of its `Arc`, or copies it if a fork has it too.
#[inline]
pub(super) fn unshare<M: Model, T: Send + Sync + 'static>(item: AnyItem) -> Option<T> {
    let copy = |shared: Arc<T>| Arc::into_inner(copy_of::<M, T>(&(shared as _))?.downcast().ok()?);
    Arc::try_unwrap(item.downcast().ok()?).map_or_else(copy, Some)
}

#[cold]
pub(super) fn copy_of<M: Model, T: 'static>(item: &AnyItem) -> Option<AnyItem> {
    Some(Catalogue::of::<M>().copier(TypeId::of::<T>())?(item))
}

/// Notes the type of the items that a stock holds, or that wait for room in it.
pub(super) fn holds<T: 'static>(parts: &mut Parts, key: PartKey) {
    parts.ledger.stocks.get_mut(key).item = Some((TypeId::of::<T>(), type_name::<T>()));
}

/// Implements [`Holder`](crate::declare::Holder) for a handle of items.
macro_rules! item_holder {
    ($handle:ident) => {
        impl<T: Send + Sync + 'static> $crate::declare::Holder for $handle<T> {
            type Contents = T;

            fn add_codec(
                catalogue: &mut $crate::declare::Catalogue,
                field: $crate::declare::FieldName,
            ) where
                T: $crate::checkpoint::data::Saved<$crate::checkpoint::data::Probed>,
            {
                catalogue
                    .items
                    .add::<T>(field, |item| std::sync::Arc::new(item));
            }
        }
    };
}

pub(super) use item_holder;

/// Adds the contents of a store or container, and after them its room.
pub(super) fn join_vessel(
    parts: &mut Parts,
    name: &str,
    discipline: Discipline,
    level: f64,
    capacity: f64,
) -> PartKey {
    let stocks = &mut parts.ledger.stocks;
    let key = stocks.add_first_of(
        2,
        name,
        Stock::new(StockKind::Servers, discipline, level, capacity, parts.now),
    );
    let room = Stock::new(
        StockKind::Room(key),
        discipline,
        decimal::sum(capacity, -level),
        capacity,
        parts.now,
    );
    stocks.get_mut(key).kind =
        StockKind::Contents(stocks.add_beside(key, &format!("room in {name}"), room));
    key
}

/// The key of a store's or container's room, which is always next after that of its contents.
pub(super) fn room(contents: PartKey) -> PartKey {
    contents.next()
}
