//! Background entries of the event list, which recur for ever and so must not keep `run()` going.
//!
//! `Due::is_background` says which they are. When only they are left, a run with no end goes on only
//! while one of them could still set something off, and for no longer than they take to repeat.

use super::Simulation;
use crate::condition::state::Source;
use crate::declare::Model;
use crate::world::World;

impl<M: Model> Simulation<M> {
    /// Whether a run with no end is over, although background entries are pending. It must be asked
    /// after each event, since that is how it learns when the last ordinary one was.
    #[inline(always)]
    pub(super) fn is_spent(&mut self) -> bool {
        if self.world.background == 0 {
            return false;
        }
        if self.world.list.pending() > self.world.background {
            self.quiet_since = None;
            return false;
        }
        self.is_spent_by_entries()
    }

    #[cold]
    fn is_spent_by_entries(&mut self) -> bool {
        let (now, world) = (self.world.now(), &mut self.world);
        let Some(next) = world.live_entries().next() else {
            return false;
        };
        let due = next.key.time();
        if due == now && next.target.due.is_background() {
            // An instant is never left half done.
            return false;
        }
        let entries = world.live_entries();
        world.background = (entries.filter(|entry| entry.target.due.is_background())).count();
        if world.list.pending() > world.background
            || !world.sampler.is_silent()
            || world.parts.ledger.awaits_repair()
        {
            self.quiet_since = None;
            return false;
        }
        let since = *self.quiet_since.get_or_insert(now);
        !(world.awaits_background() && due <= since + world.longest_background_period())
    }
}

impl<M: Model> World<M> {
    /// Whether an agent waits, or a condition reads a stock.
    fn awaits_background(&self) -> bool {
        let ledger = &self.parts.ledger;
        let mut stocks = ledger.stocks().iter();
        ledger.claims().iter().any(|(_, claim)| claim.is_waiting())
            || stocks.any(|(key, ..)| self.subscriptions.is_read(Source::stock(key.index)))
    }

    fn longest_background_period(&self) -> f64 {
        let stocks = self.parts.ledger.stocks().states();
        let periods = stocks.filter_map(|stock| stock.shifts.as_ref()?.0.period());
        periods.fold(0.0, f64::max)
    }
}
