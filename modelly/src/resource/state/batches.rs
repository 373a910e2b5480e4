//! A resource that serves several claims at once with each of its units.
//!
//! It grants nothing until a batch is ready. It then opens that many seats, and the ordinary scan of its
//! queue fills them.

use super::Ledger;
use super::statistics::StepTag;
use super::timers::TimerPurpose;
use crate::stats::state::Accumulator;
use crate::support::{PartKey, Slab};

#[derive(Clone)]
pub(crate) struct Batching {
    pub(super) size: u32,
    pub(super) timeout: f64,
    /// When the next batch goes even if it is not full. It is set while a unit is free and someone waits.
    pub deadline: Option<f64>,
    pub(super) timer: u32,
    /// The seats left in the batch that is boarding.
    pub(super) seats: u32,
    /// That batch, once it has a member, with the duration that its first member drew.
    pub(super) boarding: Option<(u32, Option<f64>)>,
    /// The step and the number of members of each batch under way.
    pub(super) batches: Slab<Option<(StepTag, u32)>>,
    boarded: u32,
    pub sizes: Accumulator,
}

impl Batching {
    pub(super) fn new(size: u32, timeout: f64, timer: u32) -> Self {
        Self {
            size,
            timeout,
            deadline: None,
            timer,
            seats: 0,
            boarding: None,
            batches: Slab::default(),
            boarded: 0,
            sizes: Accumulator::default(),
        }
    }

    pub(super) fn usable(&self) -> f64 {
        if self.seats > 0 {
            f64::INFINITY
        } else {
            f64::NEG_INFINITY
        }
    }

    /// Whether `review_batch` has anything to do.
    pub(super) fn is_stale(&self, waiting: usize, idle: f64) -> bool {
        let is_filling = waiting > 0 && idle > 0.0;
        self.boarding.is_some()
            || is_filling != self.deadline.is_some()
            || is_filling && waiting >= self.size as usize
    }

    /// Returns the batch, and whether this is its only member.
    pub(super) fn board(&mut self, step: StepTag) -> (u32, bool) {
        let (batch, _) =
            *(self.boarding).get_or_insert_with(|| (self.batches.insert((step, 0)), None));
        let members = self.batches.entry_mut(batch).map_or(0, |(first, members)| {
            if *members == 0 {
                *first = step;
            }
            *members += 1;
            *members
        });
        (self.seats, self.boarded) = (self.seats.saturating_sub(1), self.boarded + 1);
        (batch, members == 1)
    }

    /// Returns the batch's step, and how many units its member gives back: 1 for the last.
    pub(super) fn leave(&mut self, batch: u32) -> (StepTag, i64) {
        let Some((step, members)) = self.batches.entry_mut(batch) else {
            return (StepTag::IDLE, 0);
        };
        *members -= 1;
        let (step, is_empty) = (*step, *members == 0);
        // A batch of no duration is empty between its members, each of whom then takes the unit anew.
        if is_empty && self.boarding.is_none_or(|(boarding, _)| boarding != batch) {
            self.batches.remove(batch);
        }
        (step, is_empty.into())
    }

    /// The duration of the batch that is boarding, which is the first that a member drew.
    fn share_duration(&mut self, drawn: f64) -> f64 {
        (self.boarding.as_mut()).map_or(drawn, |(_, duration)| *duration.get_or_insert(drawn))
    }
}

impl Ledger {
    pub fn serve_in_batches(&mut self, key: PartKey, size: u32, timeout: f64) {
        self.track(key);
        let timer = self.add_timer(key, TimerPurpose::Batch);
        let stock = self.stocks.get_mut(key);
        stock.tracking.get_or_insert_default().batching = Some(Batching::new(size, timeout, timer));
        stock.update_usable();
    }

    /// Closes a batch that has boarded, opens one that is ready, and sets the timer for the next.
    /// `is_scanned` says that nobody else in the queue can board.
    pub fn review_batch(&mut self, key: PartKey, is_scanned: bool, now: f64) {
        let stock = self.stocks.get_mut(key);
        let (waiting, is_free) = (stock.admitted, stock.idle() > 0.0);
        let Some(batching) = stock.batching_mut() else {
            return;
        };
        if let Some((batch, _)) = batching.boarding {
            if batching.seats > 0 && !is_scanned {
                return;
            }
            if matches!(batching.batches.entry(batch), Some((_, 0))) {
                batching.batches.remove(batch);
            }
            batching
                .sizes
                .add(std::mem::take(&mut batching.boarded).into(), 1.0);
            (batching.boarding, batching.deadline) = (None, None);
        }
        let former = batching.deadline;
        batching.deadline = (waiting > 0 && is_free).then(|| {
            former.unwrap_or(crate::support::decimal::time_after(
                now,
                batching.timeout,
                false,
            ))
        });
        let is_ready =
            (batching.deadline).is_some_and(|end| end < now || waiting >= batching.size as usize);
        batching.seats = if is_ready { batching.size } else { 0 };
        let timer = batching.timer;
        stock.update_usable();
        self.retime(timer);
    }

    /// The duration of an action that has just been granted: its own, unless it has joined a batch.
    #[inline]
    pub fn share_duration(&mut self, id: super::ClaimId, drawn: f64) -> f64 {
        self.claims[id].request.stocks().fold(drawn, |drawn, key| {
            (self.stocks.get_mut(key).batching_mut())
                .map_or(drawn, |batching| batching.share_duration(drawn))
        })
    }

    /// When the timer of a batch that is filling is due.
    pub fn batch_due(&self, key: PartKey) -> f64 {
        let filling = self
            .stocks
            .get(key)
            .batching()
            .filter(|batching| batching.seats == 0);
        filling
            .and_then(|batching| batching.deadline)
            .unwrap_or(f64::INFINITY)
    }

    /// Lets the next batch go with as many as have come.
    pub fn end_batch_wait(&mut self, key: PartKey) {
        let stock = self.stocks.get_mut(key);
        if let Some(batching) = stock.batching_mut() {
            (batching.deadline, batching.seats) = (Some(f64::NEG_INFINITY), batching.size);
        }
        stock.update_usable();
        self.request_scan(key);
    }
}
