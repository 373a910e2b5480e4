//! Finds among a stock's holders the one to interrupt, without looking at them all.

use std::cell::RefMut;
use std::ops::Range;

use crate::resource::state::claim::Claim;
use crate::resource::state::ledger::Ledger;
use crate::resource::state::queue::Order;
use crate::support::{AgentKey, PartKey};

/// In each of these methods, `ends` gives the time at which a holder's action is due to end.
impl Ledger {
    /// The first holder to interrupt.
    pub fn weakest_holder(&self, key: PartKey, ends: impl Fn(AgentKey) -> f64) -> Option<AgentKey> {
        let place = self.ranking(key, ends).weakest()?;
        Some(self.holder(key, place).agent)
    }

    /// Whether interrupting holders of less than this priority could free `amount`.
    pub fn could_free(
        &self,
        key: PartKey,
        amount: f64,
        priority: f64,
        ends: impl Fn(AgentKey) -> f64,
    ) -> bool {
        let ranking = self.ranking(key, ends);
        ranking.spans[1].units >= amount && ranking.units_below(1, priority, amount) >= amount
    }

    pub fn holder_out_of_time(
        &self,
        key: PartKey,
        now: f64,
        ends: impl Fn(AgentKey) -> f64,
    ) -> Option<AgentKey> {
        let place = self.ranking(key, ends).out_of_time(now)?;
        Some(self.holder(key, place).agent)
    }

    #[inline]
    fn ranking(&self, key: PartKey, ends: impl Fn(AgentKey) -> f64) -> RefMut<'_, Ranking> {
        let stock = self.stocks.get(key);
        let mut ranking = stock.ranking.borrow_mut();
        if !ranking.is_current(stock.holders.len()) {
            ranking.catch_up(stock.holders.len(), |place| {
                let holder = self.holder(key, place);
                let mut shares = holder.request.shares().iter();
                let share = shares.find(|share| share.stock == key);
                let units = share.expect("a holder has a share").used as f64;
                Segment::of(holder, place, units, ends(holder.agent))
            });
        }
        ranking
    }

    #[inline]
    fn holder(&self, key: PartKey, place: usize) -> &Claim {
        &self.claims[self.stocks.get(key).holders[place]]
    }
}

/// A summary of the holders in a range of places in `Stock::holders`.
#[derive(Clone, Copy)]
struct Segment {
    /// These four fields cover only the interruptible holders: the weakest, its place, the highest
    /// priority, and the total units that they use.
    weakest: Order,
    place: usize,
    highest: f64,
    units: f64,
    /// The earliest end time of any holder, and the earliest grant among those that end then.
    ends: (f64, u64),
}

impl Segment {
    const EMPTY: Self = Self {
        weakest: Order(0),
        place: 0,
        highest: f64::NEG_INFINITY,
        units: 0.0,
        ends: (f64::INFINITY, u64::MAX),
    };

    #[inline]
    fn of(holder: &Claim, place: usize, units: f64, ends: f64) -> Self {
        let ends = (ends, holder.grant_stamp());
        if !holder.interruptible {
            return Self {
                ends,
                ..Self::EMPTY
            };
        }
        Self {
            // The last in this order has the lowest priority, and then the latest start.
            weakest: Order::by_priority(holder.priority, holder.grant_stamp()),
            place,
            highest: holder.priority,
            units,
            ends,
        }
    }

    #[inline]
    fn join(&self, next: &Self) -> Self {
        let weaker = if next.weakest > self.weakest {
            next
        } else {
            self
        };
        Self {
            weakest: weaker.weakest,
            place: weaker.place,
            highest: self.highest.max(next.highest),
            units: self.units + next.units,
            ends: if next.ends < self.ends {
                next.ends
            } else {
                self.ends
            },
        }
    }
}

/// A tournament tree over the places of a stock's holders. It is a cache that catches up only when
/// a victim is wanted, so a stock that never needs one pays a single comparison at each release.
#[derive(Clone, Default)]
pub(crate) struct Ranking {
    /// Node `n` summarises nodes `2n` and `2n + 1`. The root is 1, and the second half holds the
    /// leaves.
    spans: Vec<Segment>,
    /// The leaves for places below this are up to date, except those listed in `stale`.
    settled: usize,
    stale: Vec<usize>,
    /// How many holders there were when it last caught up.
    filled: usize,
}

impl Ranking {
    /// Notes a `swap_remove` at `place`, after which `holders` remain.
    #[inline(always)]
    pub(super) fn vacate(&mut self, place: usize, holders: usize) {
        if place < self.settled {
            self.unsettle(place, holders);
        }
    }

    #[cold]
    #[inline(never)]
    fn unsettle(&mut self, place: usize, holders: usize) {
        self.settled = self.settled.min(holders);
        self.stale.push(place);
        // A rebuild now costs no more than the updates, and it bounds the list if no victim is ever
        // wanted.
        if self.stale.len() >= self.settled {
            self.settled = 0;
            self.stale.clear();
        }
    }

    #[inline]
    fn is_current(&self, holders: usize) -> bool {
        (self.settled, self.filled) == (holders, holders)
            && self.stale.is_empty()
            && !self.spans.is_empty()
    }

    /// Updates the places that have changed hands. A leaf cannot change while its holder stays.
    #[inline(never)]
    fn catch_up(&mut self, holders: usize, read: impl Fn(usize) -> Segment) {
        if self.spans.len() < 2 * holders.max(1) {
            *self = Self {
                spans: vec![Segment::EMPTY; 2 * holders.next_power_of_two()],
                ..Self::default()
            };
        }
        let mut places = self.settled..self.filled.max(holders);
        loop {
            let width = self.width();
            for place in places.clone() {
                self.spans[width + place] = if place < holders {
                    read(place)
                } else {
                    Segment::EMPTY
                };
            }
            self.join_above(places);
            let Some(place) = self.stale.pop() else { break };
            places = place..place + 1;
        }
        (self.settled, self.filled) = (holders, holders);
    }

    fn join_above(&mut self, places: Range<usize>) {
        if places.is_empty() {
            return;
        }
        let (mut first, mut last) = (self.width() + places.start, self.width() + places.end - 1);
        while first > 1 {
            (first, last) = (first / 2, last / 2);
            for at in first..=last {
                self.spans[at] = self.spans[2 * at].join(&self.spans[2 * at + 1]);
            }
        }
    }

    #[inline]
    fn width(&self) -> usize {
        self.spans.len() / 2
    }

    #[inline]
    fn weakest(&self) -> Option<usize> {
        let all = &self.spans[1];
        (all.units > 0.0).then_some(all.place)
    }

    /// What the holders of less than this priority use. It stops counting once that is `enough`.
    fn units_below(&self, at: usize, priority: f64, enough: f64) -> f64 {
        let span = &self.spans[at];
        if span.highest < priority {
            return span.units;
        }
        if at >= self.width() || span.weakest <= Order::by_priority(priority, u64::MAX) {
            return 0.0;
        }
        let first = self.units_below(2 * at, priority, enough);
        if first >= enough {
            return first;
        }
        first + self.units_below(2 * at + 1, priority, enough - first)
    }

    /// The place of the holder whose time is up, or of the earliest to start if there are several.
    fn out_of_time(&self, now: f64) -> Option<usize> {
        let first = self.spans[1].ends;
        let mut at = (first.0 <= now).then_some(1)?;
        while at < self.width() {
            at = 2 * at + usize::from(self.spans[2 * at].ends != first);
        }
        Some(at - self.width())
    }
}
