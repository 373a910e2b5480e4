//! Keeps the timers of stocks in the event list, and acts when one is due.

use crate::declare::Model;
use crate::error::ErrorKind;
use crate::random::{Delay, Stream};
use crate::resource::state::{TimerPurpose, Yielding};
use crate::support::PartKey;
use crate::time::{Priority, Rank};
use crate::world::{Due, Live, Target, World};

impl<M: Model> World<M> {
    #[inline(never)]
    pub(super) fn retime(&mut self, index: u32) {
        let Some(&timer) = self.parts.ledger.timers.entry(index) else {
            return;
        };
        let (due, rank) = match timer.purpose {
            // It comes last in its instant, so that whoever arrives then is in the batch.
            TimerPurpose::Batch => (self.parts.ledger.batch_due(timer.stock), Rank::Last),
            TimerPurpose::Machine(unit) => (
                self.machine_due(timer.stock, unit),
                Priority::Default.into(),
            ),
        };
        if timer.queued.map_or(f64::INFINITY, |(time, _)| time) == due {
            return;
        }
        self.forget(timer.queued.map(|(_, ticket)| ticket));
        // A machine that has worn out with its last job must not be given another first.
        if due <= self.now() && matches!(timer.purpose, TimerPurpose::Machine(_)) {
            return self.fire_timer(index);
        }
        let target = Target {
            index,
            kind: M::KIND,
            due: if self.parts.ledger.is_upkeep(&timer) {
                Due::Upkeep
            } else {
                Due::Timer
            },
        };
        let queued = self.queue(due, rank, target).map(|ticket| (due, ticket));
        if let Some(timer) = self.parts.ledger.timers.entry_mut(index) {
            timer.queued = queued;
        }
    }

    /// Draws the machine's uptime or repair time if it has none.
    fn machine_due(&mut self, key: PartKey, unit: u32) -> f64 {
        let (now, ledger) = (self.now(), &mut self.parts.ledger);
        let machines = ledger.stocks.get(key).machines();
        let must_draw = machines.is_some_and(|machines| machines.all[unit as usize].left.is_none());
        let stream = must_draw.then(|| {
            Stream::named("modelly")
                .child("breakdowns")
                .child(ledger.stocks.name(key))
        });
        let Some(machines) = ledger.stocks.get_mut(key).machines_mut() else {
            return f64::INFINITY;
        };
        let machine = &mut machines.all[unit as usize];
        if let Some(stream) = stream {
            let (what, delay) = if machine.is_down {
                ("repair time", machines.repair)
            } else {
                ("uptime", machines.uptime)
            };
            let stream = self.streams.named(stream.keyed(unit.into()));
            let drawn = delay
                .sample(self.streams.get(stream))
                .map_err(ErrorKind::from);
            match drawn.and_then(|time| ErrorKind::check(what, time, time >= 0.0, "zero or more")) {
                Ok(time) => machine.left = Some(time),
                Err(cause) => {
                    let location = machines.location;
                    let error = Live::<M>::new(self, 0).error_at(cause, location);
                    self.report(error);
                    return f64::INFINITY;
                }
            }
            if machine.is_down || machines.is_by_calendar {
                machine.running = Some((now, f64::INFINITY));
            }
        }
        let due = machine.due(now);
        if self.must_finish_first(key, unit) {
            f64::INFINITY
        } else {
            due
        }
    }

    /// Whether a machine's breakdown has to wait for a holder that cannot be interrupted.
    fn must_finish_first(&self, key: PartKey, unit: u32) -> bool {
        let ledger = &self.parts.ledger;
        let holder = ledger
            .stocks
            .get(key)
            .machines()
            .and_then(|machines| machines.all[unit as usize].holder);
        let loan = holder.and_then(|(agent, stamp)| ledger.loan(agent, stamp));
        loan.is_some_and(|loan| loan.yielding == Yielding::Never)
    }

    pub(crate) fn fire_timer(&mut self, index: u32) {
        let (now, ledger) = (self.now(), &mut self.parts.ledger);
        let Some(timer) = ledger.timers.entry_mut(index) else {
            return;
        };
        timer.queued = None;
        match (timer.purpose, timer.stock) {
            (TimerPurpose::Batch, key) => ledger.end_batch_wait(key),
            (TimerPurpose::Machine(unit), key) => {
                if !self.must_finish_first(key, unit)
                    && let Some((agent, stamp)) = self.parts.ledger.toggle_machine(key, unit, now)
                    && let Some(loan) = self.finish_or_keep(agent, stamp)
                {
                    self.evict(agent, loan, true);
                }
            }
        }
        self.flag_ledger_work();
    }
}
