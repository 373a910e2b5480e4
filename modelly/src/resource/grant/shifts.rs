//! Capacity that follows a table of shifts.

use crate::declare::Model;
use crate::support::PartKey;
use crate::time::Priority;
use crate::world::{Due, Target, World};

impl<M: Model> World<M> {
    /// Sets a resource's capacity from its shift table, and queues the next change. The event for the
    /// previous change must have fired or been cancelled. It `is_change` of shift unless the table is new.
    pub(crate) fn start_shift(&mut self, key: PartKey, is_change: bool) {
        let now = self.now();
        let Some((table, _)) = self.parts.ledger.stocks.get_mut(key).shifts.take() else {
            return;
        };
        let discipline = self.parts.ledger.stocks.get(key).discipline;
        let Ok((capacity, until)) = table.row_at(now, discipline.hands_over) else {
            return;
        };
        let target = Target {
            index: key.index,
            kind: M::KIND,
            due: Due::Shift,
        };
        // At high priority, so that the instant's other events find the new shift on duty.
        let ticket = self.queue(until, Priority::High, target);
        self.parts.ledger.stocks.get_mut(key).shifts = Some((table, ticket));
        if discipline.hands_over && is_change {
            self.parts.ledger.hand_over(key, discipline.evicting, now);
            if discipline.evicting {
                self.hand_back(key);
            }
        }
        self.parts.ledger.set_capacity(key, capacity, now);
        self.flag_ledger_work();
    }
}
