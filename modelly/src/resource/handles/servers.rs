//! `Resource`: identical units, which the ledger calls servers.

use super::common::{change, join, queue_methods, read};
use super::needs::needs;
use crate::checkpoint::format::{serialize_as_stored, stored_struct};
use crate::declare::Agent;
use crate::resource::state::{Discipline, Need, StockKind, whole};
use crate::support::{Handle, PartKey};
use crate::time::RateTable;
use crate::world::{Context, Live, Look, Part, Parts};

/// A number of identical units: nurses, beds, machines. An action `uses` or `keeps` them.
///
/// ```
/// use modelly::prelude::*;
///
/// #[model(agents(Customer))]
/// struct Bank {
///     tellers: Resource,
/// }
///
/// #[agent(actions(Pay), starts = Pay)]
/// struct Customer;
///
/// #[action(agent = Customer, uses = tellers, duration = 5.0, then = leave)]
/// struct Pay;
///
/// let mut sim = Simulation::new(Bank { tellers: Resource::new(2) }, 1);
/// for _ in 0..4 {
///     sim.spawn(Customer);
/// }
/// sim.run()?;
/// assert_eq!(sim.model().tellers.usage(&sim).waits.mean(), 2.5);
/// # Ok::<(), modelly::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Resource {
    key: PartKey,
    discipline: Discipline,
    initial: f64,
}

/// Several units of a [`Resource`], taken together.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Units(PartKey, u32);

impl Resource {
    /// So many units, served by priority and then in order of arrival.
    pub fn new(capacity: u32) -> Self {
        Self {
            key: PartKey::loose(Handle::Resource),
            discipline: Discipline::default(),
            initial: capacity.into(),
        }
    }

    /// One that never runs out, for its statistics: a ward whose size is the question.
    pub fn unlimited() -> Self {
        Self {
            initial: f64::INFINITY,
            ..Self::new(0)
        }
    }

    queue_methods!();

    /// When the capacity falls, interrupts the actions that no longer fit: the lowest priority
    /// first, and then the latest to start. The default lets them finish.
    pub fn evicting(mut self) -> Self {
        self.discipline.evicting = true;
        self
    }

    /// This many units, for `uses` or `keeps`.
    #[inline]
    pub fn units(self, count: u32) -> Units {
        Units(self.key, count)
    }

    /// How many units there are now.
    #[track_caller]
    pub fn capacity(self, look: &impl Look) -> usize {
        whole(read(look, self.key).capacity())
    }

    /// How many are held. After a fall in capacity, that may be more than there are.
    #[track_caller]
    pub fn in_use(self, look: &impl Look) -> usize {
        whole(read(look, self.key).used())
    }

    /// How many units nobody holds.
    #[track_caller]
    pub fn free_units(self, look: &impl Look) -> usize {
        self.capacity(look).saturating_sub(self.in_use(look))
    }

    /// Changes the capacity, as for a breakdown; on shifts, until the next one starts.
    #[track_caller]
    pub fn set_capacity(self, context: &mut impl Context, capacity: u32) {
        let is_in_hook = context.world().depth > 0;
        change(context, self.key, |ledger, now| {
            ledger.note_capacity_change(self.key, is_in_hook);
            ledger.set_capacity(self.key, capacity.into(), now);
        });
    }

    /// From now on, the capacity follows a table of `(from, capacity)` rows that repeats each
    /// `period`. Shifts go on for ever, so run such a model to a time.
    #[track_caller]
    pub fn follow_shifts(
        self,
        context: &mut impl Context,
        shifts: impl IntoIterator<Item = (f64, u32)>,
        period: f64,
    ) {
        let mut live = context.live();
        let table = RateTable::of_shifts(shifts, period);
        let Some(table) = live.or_blame(table) else {
            return;
        };
        let stock = live.world.parts.ledger.stocks.get_mut(self.key);
        stock.most = stock.most.max(table.highest());
        let former = stock.shifts.replace((table, None));
        live.world.forget(former.and_then(|(_, ticket)| ticket));
        live.world.start_shift(self.key);
    }

    /// Gives back all that the agent keeps of it. False if that was nothing.
    pub fn release<A: Agent>(self, agent: &mut Live<'_, A>) -> bool {
        agent.release_stock(self.key)
    }
}

impl Part for Resource {
    fn join(&mut self, parts: &mut Parts, name: &str) {
        self.key = join(
            parts,
            name,
            StockKind::Servers,
            self.discipline,
            self.initial,
        );
    }
}

needs!([] Resource: Uses => |resource, request| request.use_servers(resource.key.joined(), 1));
needs!([] Units: Uses => |units, request| request.use_servers(units.0.joined(), units.1.into()));
needs!([] Resource: Keeps = Keep => |resource, verb| Need::new(resource.key, verb, 1.0));
needs!([] Units: Keeps = Keep => |units, verb| Need::new(units.0, verb, units.1.into()));
needs!([] Resource: Releases => |resource, request| request.name(resource.key.joined()));

stored_struct! { Resource as StoredResource { key, discipline, initial } }
serialize_as_stored! { Resource }
