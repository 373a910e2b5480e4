//! The times at which a stock acts by itself: a batch goes, or a machine breaks down or is repaired.

use super::{Job, Ledger};
use crate::support::PartKey;
use crate::time::Ticket;

#[derive(Clone, Copy)]
pub(crate) enum TimerPurpose {
    Batch,
    Machine(u32),
}

/// The stock's own state says when a timer is due. After a change, `Job::Retime` makes the event list
/// agree.
#[derive(Clone, Copy)]
pub(crate) struct StockTimer {
    pub stock: PartKey,
    pub purpose: TimerPurpose,
    pub queued: Option<(f64, Ticket)>,
}

impl Ledger {
    pub(super) fn add_timer(&mut self, stock: PartKey, purpose: TimerPurpose) -> u32 {
        self.timers.insert(StockTimer {
            stock,
            purpose,
            queued: None,
        })
    }

    pub fn retime(&mut self, timer: u32) {
        self.jobs.push_back(Job::Retime(timer));
    }

    /// Whether it is a repair or a breakdown by the calendar, which need no work to bring them about.
    pub fn is_upkeep(&self, timer: &StockTimer) -> bool {
        match (timer.purpose, self.stocks.get(timer.stock).machines()) {
            (TimerPurpose::Machine(unit), Some(machines)) => {
                machines.is_by_calendar || machines.all[unit as usize].is_down
            }
            _ => false,
        }
    }

    pub fn timer_name(&self, timer: u32) -> &'static str {
        match self.timers.entry(timer).map(|timer| timer.purpose) {
            Some(TimerPurpose::Batch) => "batch",
            _ => "breakdown",
        }
    }

    pub fn timer_ticket(&self, timer: u32) -> Option<Ticket> {
        Some(self.timers.entry(timer)?.queued?.1)
    }
}
