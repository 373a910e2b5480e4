use std::any::TypeId;

use super::queue::Queue;
use super::units::Units;
use super::{Claim, ClaimId, Order, whole};
use crate::hazard::RateTable;
use crate::stats::Accumulator;
use crate::table::PartKey;
use crate::time::{Key, Ticket};

#[derive(Clone, Copy, PartialEq)]
#[cfg_attr(feature = "checkpoints", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Sort {
    Servers,
    /// What a store or container holds, and the room that is left in it. Each names the other.
    Contents(PartKey),
    Room(PartKey),
    Pool,
    Team,
}

/// How a stock's queue works.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[expect(clippy::struct_excessive_bools, reason = "they are independent")]
#[cfg_attr(feature = "checkpoints", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Discipline {
    pub by_priority: bool,
    pub last_first: bool,
    pub overtaking: bool,
    /// Whether a fall in capacity interrupts holders.
    pub evicting: bool,
    pub limit: Option<usize>,
}

/// Anything that can be waited for.
#[derive(Clone)]
pub(crate) struct Stock {
    pub sort: Sort,
    pub discipline: Discipline,
    /// The type of the items of a pool or store, and its name.
    pub item: Option<(TypeId, &'static str)>,
    pub(super) capacity: f64,
    pub(super) used: f64,
    /// The most that it could ever give at once.
    pub most: f64,
    /// The shift table, and the ticket of its next change.
    pub shifts: Option<(RateTable, Option<Ticket>)>,
    pub queue: Queue,
    /// Whether a job is yet to look through the queue.
    pub is_on_offer: bool,
    pub(super) waiting: usize,
    /// Of those waiting, how many are past the queue limit, and how many may pre-empt.
    pub(super) admitted: usize,
    pub preempting: usize,
    /// The claims that use it now.
    pub holders: Vec<ClaimId>,
    pub units: Units,
    pub statistics: Statistics,
    /// Whether anything has read it, which may have been a condition.
    pub is_read: std::cell::Cell<bool>,
}

#[derive(Clone, Default)]
#[cfg_attr(feature = "checkpoints", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Statistics {
    since: f64,
    /// The units in use or, for contents, the amount.
    pub level: Accumulator,
    pub queue: Accumulator,
    /// The integral of the capacity, or of the units in use while those are more.
    pub staffed: f64,
    pub waits: Accumulator,
    pub balked: u64,
    pub reneged: u64,
    pub preempted: u64,
}

/// Whole units are quicker to record.
#[derive(Clone, Copy)]
enum Level {
    Units(usize),
    Amount(f64),
}

impl Stock {
    /// Amounts that differ by less than this share are equal, so that three times 0.1 fits 0.3.
    const ROUNDING: f64 = 1e-10;

    pub fn new(sort: Sort, discipline: Discipline, capacity: f64, most: f64, now: f64) -> Self {
        Self {
            sort,
            discipline,
            item: None,
            capacity,
            used: 0.0,
            most,
            shifts: None,
            queue: Queue::default(),
            is_on_offer: false,
            waiting: 0,
            admitted: 0,
            preempting: 0,
            holders: Vec::new(),
            units: Units::default(),
            statistics: Statistics {
                since: now,
                ..Statistics::default()
            },
            is_read: false.into(),
        }
    }

    #[inline]
    pub fn capacity(&self) -> f64 {
        self.capacity
    }

    #[inline]
    pub fn used(&self) -> f64 {
        self.used
    }

    #[inline]
    pub fn waiting(&self) -> usize {
        self.waiting
    }

    /// How much must be freed before `amount` can be given; zero or less if none.
    #[inline]
    pub fn shortfall(&self, amount: f64) -> f64 {
        amount * (1.0 - Self::ROUNDING) - (self.capacity - self.used)
    }

    /// Whether it could ever give this much at once. A pool or team may yet grow.
    #[inline]
    pub fn could_ever_give(&self, amount: f64) -> bool {
        amount * (1.0 - Self::ROUNDING) <= self.most || matches!(self.sort, Sort::Pool | Sort::Team)
    }

    pub fn is_full(&self) -> bool {
        self.discipline
            .limit
            .is_some_and(|limit| self.admitted > limit)
    }

    /// Whether looking through the queue could lead to anything.
    #[inline]
    pub fn could_serve(&self) -> bool {
        let has_something = match self.sort {
            Sort::Pool | Sort::Team => self.units.has_news(),
            _ => self.capacity > self.used,
        };
        self.waiting > 0 && (has_something || self.preempting > 0) || self.is_overdrawn()
    }

    #[inline]
    pub fn is_overdrawn(&self) -> bool {
        self.discipline.evicting && self.used > self.capacity
    }

    #[inline]
    pub fn order(&self, claim: &Claim) -> Order {
        let Discipline {
            by_priority,
            last_first,
            ..
        } = self.discipline;
        let arrival = if last_first {
            !claim.serial
        } else {
            claim.serial
        };
        if by_priority {
            Order::by_priority(claim.priority, arrival)
        } else {
            Order(arrival.into())
        }
    }

    /// Changes the three numbers whose history is kept.
    #[inline(always)]
    pub(super) fn change(&mut self, now: f64, capacity: f64, used: f64, waiting: isize) {
        if now > self.statistics.since {
            let held = self.held();
            self.statistics.account(now, held);
        }
        self.capacity += capacity;
        self.used += used;
        self.waiting = self.waiting.wrapping_add_signed(waiting);
    }

    pub(super) fn set_capacity(&mut self, now: f64, capacity: f64) {
        self.change(now, 0.0, 0.0, 0);
        self.capacity = capacity;
    }

    #[inline]
    fn held(&self) -> (Level, usize, f64) {
        let level = if matches!(self.sort, Sort::Contents(_)) {
            Level::Amount(self.capacity)
        } else {
            Level::Units(whole(self.used))
        };
        (
            level,
            self.waiting,
            if self.used > self.capacity {
                self.used
            } else {
                self.capacity
            },
        )
    }

    pub fn statistics_up_to(&self, now: f64) -> Statistics {
        let mut statistics = self.statistics.clone();
        if now > statistics.since {
            statistics.account(now, self.held());
        }
        statistics
    }

    pub fn reset_statistics(&mut self, now: f64) {
        self.statistics = Statistics {
            since: now,
            ..Statistics::default()
        };
    }
}

impl Statistics {
    #[inline(always)]
    fn account(&mut self, now: f64, (level, waiting, staffed): (Level, usize, f64)) {
        let time = now - std::mem::replace(&mut self.since, now);
        match level {
            Level::Units(units) => self.level.add_count(units, time),
            Level::Amount(amount) => self.level.add(amount, time),
        }
        self.queue.add_count(waiting, time);
        self.staffed += staffed * time;
    }
}

impl Order {
    #[inline]
    pub fn by_priority(priority: f64, arrival: u64) -> Self {
        Self(u128::from(Key::of(-priority).bits()) << 64 | u128::from(arrival))
    }
}
