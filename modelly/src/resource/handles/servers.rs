//! `Resource`: identical units, which the ledger calls servers.

use super::breakdowns::breakdown_methods;
use super::common::{change, join, queue_methods, read};
use super::needs::needs;
use crate::checkpoint::format::{serialize_as_stored, stored_struct};
use crate::declare::Agent;
use crate::random::Check;
use crate::resource::state::Verb;
use crate::resource::state::{Discipline, StockKind, whole};
use crate::support::{Handle, PartKey};
use crate::time::RateTable;
use crate::world::{Context, Live, Look, Part, Parts};
use std::fmt::Arguments;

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
    /// The size and the timeout of its batches.
    batches: Option<(u32, f64)>,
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
            batches: None,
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

    /// Each of its [shifts](Self::follow_shifts) brings new units, which start on time. The old ones
    /// finish their work as overtime or, if it is [`evicting`](Self::evicting), hand it back to the front
    /// of the queue.
    pub fn handing_over(mut self) -> Self {
        self.discipline.hands_over = true;
        self
    }

    /// Each unit serves up to `size` actions together, as an oven or a lift does. A batch starts when
    /// it is full, or `timeout` after there was first both a free unit and someone waiting. All its
    /// members take the duration of the first.
    pub fn in_batches(self, size: u32, timeout: f64) -> Self {
        Self {
            batches: Some((size, timeout)),
            ..self
        }
    }

    breakdown_methods!();

    /// This many units, for `uses`, `keeps` or `releases`.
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

    /// How many units are working, and held by nobody.
    #[track_caller]
    pub fn free_units(self, look: &impl Look) -> usize {
        whole(read(look, self.key).idle())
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
    /// `period`.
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
        live.world.start_shift(self.key, false);
    }

    /// Gives back all that the agent keeps of it. False if that was nothing.
    pub fn release<A: Agent>(self, agent: &mut Live<'_, A>) -> bool {
        agent.release_units(self.key, u32::MAX, None)
    }
}

impl Units {
    /// Gives back this many of the units that the agent keeps, or all if it has fewer. False if it has
    /// none.
    pub fn release<A: Agent>(self, agent: &mut Live<'_, A>) -> bool {
        agent.release_units(self.0, self.1, None)
    }
}

impl Part for Resource {
    fn join(&mut self, parts: &mut Parts, name: Arguments<'_>) {
        let Some(name) = &parts.name_if_new(Handle::Resource, self.key, name) else {
            return;
        };
        self.key = join(
            parts,
            name,
            StockKind::Servers,
            self.discipline,
            self.initial,
        );
        let Some((size, timeout)) = self.batches else {
            return;
        };
        let (
            check,
            Discipline {
                evicting,
                hands_over,
                ..
            },
        ) = (Check("in_batches"), self.discipline);
        let is_alone = !evicting && !hands_over;
        let checked = (check.positive("size", size.into()))
            .and(check.that("timeout", timeout, timeout >= 0.0, "zero or more"))
            .and(check.that(
                "size",
                size.into(),
                is_alone,
                "left out of a resource that is `evicting` or `handing_over`",
            ));
        if parts.or_fault(checked).is_some() {
            parts.ledger.serve_in_batches(self.key, size, timeout);
        }
    }
}

needs!([] Resource: Uses => |resource, request| request.ask(resource.key, Verb::Use, 1.0));
needs!([] Units: Uses => |units, request| request.ask(units.0, Verb::Use, units.1.into()));
needs!([] Resource: Keeps => |resource, request| request.ask(resource.key, Verb::Keep, 1.0));
needs!([] Units: Keeps => |units, request| request.ask(units.0, Verb::Keep, units.1.into()));
needs!([] Resource: Releases => |resource, request| request.ask(resource.key, Verb::Use, u32::MAX.into()));
needs!([] Units: Releases => |units, request| request.ask(units.0, Verb::Use, units.1.into()));

stored_struct! { Resource as StoredResource { key, discipline, initial, batches } }
serialize_as_stored! { Resource }
