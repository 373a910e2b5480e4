//! A loan: units that an agent holds, with the terms on which it holds them.

use super::Order;
use super::statistics::StepTag;
use crate::checkpoint::format::{stored_enum, stored_struct};
use crate::support::PartKey;

/// How long a loan lasts.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Tenure {
    #[default]
    Action,
    /// Until it is released. It has the kind of the action that kept it, for its `if_evicted`.
    Kept(u16),
    /// Until a pathway leaves the block of this depth.
    Block(u8),
}

/// Whether a loan can be taken back before its time.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Yielding {
    #[default]
    Never,
    /// The model has not said what the holder would do, so it is an error to need the units.
    Unsaid,
    Always,
}

/// Only a `uses` of servers that are not tracked has no loan.
#[derive(Clone, Copy)]
pub(crate) struct Loan {
    pub stock: PartKey,
    pub units: u32,
    /// Which unit of a pool or team, which machine, or which batch.
    pub unit: Option<u32>,
    pub tenure: Tenure,
    pub yielding: Yielding,
    pub priority: f64,
    /// The place of its claim in the order of arrival.
    pub serial: u64,
    /// Its place in the order of grants, which also identifies it.
    pub stamp: u64,
    pub step: StepTag,
}

impl Loan {
    /// Its key among the holders of its stock.
    pub(super) fn rank(&self) -> (Yielding, Order) {
        (self.yielding, Order::by_priority(self.priority, self.stamp))
    }

    pub fn is_deeper_than(&self, depth: u8) -> bool {
        self.tenure > Tenure::Block(depth)
    }
}

stored_enum! { Tenure as StoredTenure { Action, Kept(kind), Block(depth) } }
stored_enum! { Yielding as StoredYielding { Never, Unsaid, Always } }
stored_struct! {
    Loan as StoredLoan { stock, units, unit, tenure, yielding, priority, serial, stamp, step }
}
