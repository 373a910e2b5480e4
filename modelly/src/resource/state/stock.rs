//! One stock: its capacity, holders, queue and statistics.

mod ranking;

use std::any::TypeId;
use std::cell::RefCell;

use self::ranking::Ranking;
use super::claim::Claims;
use super::queue::{Place, Queue};
use super::request::Share;
use super::units::UnitSet;
use super::{Claim, ClaimId, Order, Stage};
use crate::checkpoint::format::{stored_enum, stored_struct};
use crate::stats::state::Accumulator;
use crate::support::PartKey;
use crate::time::{Key, RateTable, Ticket};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum StockKind {
    Servers,
    /// What a store or container holds, and the room that is left in it. Each names the other.
    Contents(PartKey),
    Room(PartKey),
    Pool,
    Team,
}

/// How a stock's queue works.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Discipline {
    /// Whether the model asked for priority to count, or not to. See [`Self::is_by_priority`].
    pub by_priority: Option<bool>,
    pub last_first: bool,
    pub overtaking: bool,
    /// Whether a fall in capacity interrupts holders.
    pub evicting: bool,
    pub limit: Option<usize>,
}

impl Discipline {
    /// Priority counts by default, unless the model has chosen an order of arrival.
    #[inline]
    pub fn is_by_priority(self) -> bool {
        self.by_priority.unwrap_or(!self.last_first)
    }
}

/// Anything that can be waited for.
#[derive(Clone)]
pub(crate) struct Stock {
    pub kind: StockKind,
    pub discipline: Discipline,
    /// The type of the items of a pool or store, and its name.
    pub item: Option<(TypeId, &'static str)>,
    /// How many units exist. For contents it is the amount held, and for room the space left.
    pub(super) capacity: f64,
    /// The units in use. It is signed because that converts to a float in one instruction.
    pub(super) used: i64,
    /// The most that it could ever give at once.
    pub most: f64,
    /// The usual capacity before a hook changed it, as for a breakdown. The search for deadlocks
    /// assumes that it may come back.
    pub lowered_from: f64,
    /// The shift table, and the ticket of its next change.
    pub shifts: Option<(RateTable, Option<Ticket>)>,
    pub queue: Queue,
    /// Whether a `Serve` job for this stock is pending.
    pub is_scan_pending: bool,
    pub(super) waiting: usize,
    /// The sum of the times at which the current waits began.
    pub(super) waiting_since: f64,
    /// How many of the waiting claims have left `Stage::New`, and so count against the queue limit.
    pub(super) admitted: usize,
    /// How many of the waiting claims may pre-empt.
    pub preempting: usize,
    /// The claims that hold its servers through `uses`. A pool records its holders in `units` instead.
    pub(super) holders: Vec<ClaimId>,
    pub(super) ranking: RefCell<Ranking>,
    pub units: UnitSet,
    pub statistics: StockStatistics,
    /// Whether the model has ever read it. Until then no condition needs to hear of its changes.
    pub is_read: std::cell::Cell<bool>,
}

#[derive(Clone, Default)]
pub(crate) struct StockStatistics {
    pub(super) since: f64,
    /// The units in use or, for contents, the amount.
    pub level: Accumulator,
    pub queue: Accumulator,
    /// The integral over time of the capacity, or of the units in use while those exceed it.
    pub staffed: f64,
    pub waits: Accumulator,
    pub balked: u64,
    pub reneged: u64,
    pub preempted: u64,
    /// How many waits ended with no grant, and their total length.
    pub gave_up: (u64, f64),
}

/// The state of a stock since its last change.
#[derive(Clone, Copy)]
struct Held {
    is_contents: bool,
    capacity: f64,
    used: i64,
    waiting: usize,
}

impl Stock {
    /// Amounts that differ by less than this fraction are equal, so that three times 0.1 fits 0.3.
    const ROUNDING: f64 = 1e-10;

    pub fn new(
        kind: StockKind,
        discipline: Discipline,
        capacity: f64,
        most: f64,
        now: f64,
    ) -> Self {
        Self {
            kind,
            discipline,
            item: None,
            capacity,
            used: 0,
            most,
            lowered_from: 0.0,
            shifts: None,
            queue: Queue::default(),
            is_scan_pending: false,
            waiting: 0,
            waiting_since: 0.0,
            admitted: 0,
            preempting: 0,
            holders: Vec::new(),
            ranking: RefCell::default(),
            units: UnitSet::default(),
            statistics: StockStatistics {
                since: now,
                ..StockStatistics::default()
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
        self.used as f64
    }

    #[inline]
    pub fn waiting(&self) -> usize {
        self.waiting
    }

    /// How long those who are waiting have waited, in all.
    pub fn time_waited(&self, now: f64) -> f64 {
        (self.waiting as f64 * now - self.waiting_since).max(0.0)
    }

    /// How much must be freed before `amount` can be given; zero or less if none.
    #[inline]
    pub fn shortfall(&self, amount: f64) -> f64 {
        amount * (1.0 - Self::ROUNDING) - (self.capacity - self.used())
    }

    /// Whether there is this much, and nobody else has asked.
    #[inline(always)]
    pub(super) fn has_to_spare(&self, amount: f64) -> bool {
        self.waiting == 0 && self.shortfall(amount) <= 0.0
    }

    /// Whether taking from it directly would jump the queue: a line blocks, or a claim is undecided.
    pub fn is_spoken_for(&self) -> bool {
        let is_undecided = self.waiting > self.admitted || self.waiting > 0 && self.is_scan_pending;
        is_undecided || self.queue.blockers().next().is_some()
    }

    /// The capacity that it has, or can be expected to have again.
    pub fn usual_capacity(&self) -> f64 {
        let best_shift = self
            .shifts
            .as_ref()
            .map_or(0.0, |(table, _)| table.highest());
        self.capacity.max(best_shift).max(self.lowered_from)
    }

    /// Whether it could ever give this much at once. A pool or team may yet grow.
    #[inline]
    pub fn could_ever_give(&self, amount: f64) -> bool {
        amount * (1.0 - Self::ROUNDING) <= self.most
            || matches!(self.kind, StockKind::Pool | StockKind::Team)
    }

    pub fn is_full(&self) -> bool {
        self.discipline
            .limit
            .is_some_and(|limit| self.admitted > limit)
    }

    /// Whether a scan of the queue could lead to a grant or an eviction.
    #[inline]
    pub fn could_serve(&self) -> bool {
        let has_something = || match self.kind {
            StockKind::Pool | StockKind::Team => self.units.has_unoffered(),
            _ => self.capacity > self.used(),
        };
        self.waiting > 0 && (has_something() || self.preempting > 0) || self.is_overdrawn()
    }

    #[inline]
    pub fn is_overdrawn(&self) -> bool {
        self.discipline.evicting && self.used() > self.capacity
    }

    #[inline]
    pub fn order(&self, claim: &Claim) -> Order {
        let arrival = if self.discipline.last_first {
            !claim.serial
        } else {
            claim.serial
        };
        if self.discipline.is_by_priority() {
            Order::by_priority(claim.priority, arrival)
        } else {
            Order(arrival.into())
        }
    }

    /// Brings the statistics up to now. It must precede any change to `capacity`, `used` or `waiting`.
    #[inline(always)]
    fn account(&mut self, now: f64) {
        if now > self.statistics.since {
            let held = self.held();
            self.statistics.account(now, held);
        }
    }

    #[inline(always)]
    pub(super) fn change_used(&mut self, now: f64, by: i64) {
        self.account(now);
        self.used += by;
    }

    pub(super) fn set_capacity(&mut self, now: f64, capacity: f64) {
        self.account(now);
        self.capacity = capacity;
    }

    #[inline(always)]
    pub(super) fn add_waiter(&mut self, claim: &Claim, now: f64) {
        self.account(now);
        self.waiting += 1;
        self.waiting_since += claim.since;
        self.preempting += usize::from(claim.preempts);
    }

    #[inline(always)]
    pub(super) fn line_up(&mut self, id: ClaimId, claim: &Claim, stamp: u64) {
        let place = Place {
            order: self.order(claim),
            claim: id,
            stamp,
        };
        self.queue.join(claim.class, place);
    }

    /// Stops counting a claim as waiting. Its stage has changed already, and `former` is the old one.
    #[inline(always)]
    pub(super) fn remove_waiter(&mut self, id: ClaimId, former: Stage, claims: &Claims, now: f64) {
        let claim = &claims[id];
        self.account(now);
        self.waiting -= 1;
        // Starting afresh whenever the queue is empty keeps rounding errors from building up.
        self.waiting_since = if self.waiting == 0 {
            0.0
        } else {
            self.waiting_since - claim.since
        };
        self.preempting -= usize::from(claim.preempts);
        self.admitted -= usize::from(former != Stage::New);
        if matches!(former, Stage::Queued(_)) {
            self.leave_line(id, claims);
        }
    }

    #[inline(always)]
    pub(super) fn leave_line(&mut self, id: ClaimId, claims: &Claims) {
        let class = claims[id].class;
        self.queue.leave(class, id, claims);
        // Those whom it blocked have yet to be offered the free units.
        if self.kind == StockKind::Pool && !class.lets_pass {
            self.units.offered = 0;
        }
    }

    /// Records a grant, and lends any servers that the share uses.
    #[inline(always)]
    #[expect(
        clippy::cast_possible_truncation,
        reason = "claims are counted in a u32"
    )]
    pub(super) fn give(&mut self, id: ClaimId, share: &mut Share, wait: f64, now: f64) {
        if share.used > 0 {
            share.place = self.holders.len() as u32;
            self.change_used(now, share.used);
            self.holders.push(id);
        }
        self.statistics.waits.add(wait, 1.0);
    }

    /// Takes back the servers that `give` lent.
    #[inline(always)]
    pub(super) fn take_back(&mut self, share: Share, claims: &mut Claims, now: f64) {
        if share.used == 0 {
            return;
        }
        self.change_used(now, -share.used);
        self.holders.swap_remove(share.place as usize);
        if let Some(&moved) = self.holders.get(share.place as usize) {
            let moved = claims[moved].request.share_mut(share.stock);
            moved.expect("a holder has a share").place = share.place;
        }
        let ranking = self.ranking.get_mut();
        ranking.vacate(share.place as usize, self.holders.len());
    }

    #[inline(always)]
    fn held(&self) -> Held {
        Held {
            is_contents: matches!(self.kind, StockKind::Contents(_)),
            capacity: self.capacity,
            used: self.used,
            waiting: self.waiting,
        }
    }

    pub fn statistics_up_to(&self, now: f64) -> StockStatistics {
        let mut statistics = self.statistics.clone();
        if now > statistics.since {
            statistics.account(now, self.held());
        }
        statistics
    }

    pub fn reset_statistics(&mut self, now: f64) {
        self.statistics = StockStatistics {
            since: now,
            ..StockStatistics::default()
        };
    }
}

impl StockStatistics {
    #[inline(always)]
    #[expect(
        clippy::cast_possible_truncation,
        clippy::cast_sign_loss,
        reason = "it is a count"
    )]
    fn account(&mut self, now: f64, held: Held) {
        let time = now - std::mem::replace(&mut self.since, now);
        let used = held.used as f64;
        self.staffed += time
            * if used > held.capacity {
                used
            } else {
                held.capacity
            };
        self.queue.add_count(held.waiting, time);
        if held.is_contents {
            self.level.add(held.capacity, time);
        } else {
            self.level.add_count(held.used as usize, time);
        }
    }
}

impl Order {
    #[inline]
    pub fn by_priority(priority: f64, arrival: u64) -> Self {
        Self(u128::from(Key::of(-priority).bits()) << 64 | u128::from(arrival))
    }
}

stored_enum! { StockKind as StoredStockKind { Servers, Contents(room), Room(contents), Pool, Team } }
stored_struct! {
    Discipline as StoredDiscipline { by_priority, last_first, overtaking, evicting, limit }
}
