//! Scheduled events, and all that is due.

use std::collections::VecDeque;
use std::num::NonZeroU32;

use serde::{Deserialize, Serialize};

use super::{StoredDistribution, StoredEmpirical, StoredMixture, StoredPriority, StoredRateTable};
use crate::checkpoint::data::Blob;

#[derive(Serialize, Deserialize)]
pub(crate) struct StoredEvent {
    pub serial: u64,
    pub owner: u32,
    pub priority: StoredPriority,
    /// None while it is paused.
    pub time: Option<f64>,
    /// Its kind and its data; none for a closure.
    pub event: Option<(u8, Blob)>,
    pub recurrence: Option<Box<StoredRecurrence>>,
    /// If it has code: its place in the order of such, and the line that scheduled it.
    pub code: Option<(NonZeroU32, String)>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct StoredRecurrence {
    pub plan: StoredPlan,
    /// How many of any listed times have passed.
    pub passed: usize,
    pub ticks: Option<StoredProgression>,
    pub firings: u64,
    pub paused: bool,
    /// The names of the streams for its intervals and for making arrivals.
    pub streams: [u64; 2],
}

#[derive(PartialEq, Serialize, Deserialize)]
pub(crate) struct StoredPlan {
    pub interval: StoredInterval,
    pub start: Option<f64>,
    pub end: f64,
    pub count: u64,
    pub priority: StoredPriority,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub(crate) enum StoredInterval {
    Fixed(f64),
    Distribution(StoredDistribution),
    Empirical(StoredEmpirical),
    /// Of a type of the model's own.
    Code,
    Poisson(StoredRateTable),
    Listed(Vec<f64>),
    Mixture(StoredMixture),
}

/// The latest tick was at `(origin + ticks * step) / units`.
#[derive(Serialize, Deserialize)]
pub(crate) struct StoredProgression {
    pub origin: f64,
    pub step: f64,
    pub units: f64,
    pub ticks: f64,
}

/// Which of the latest scheduled events were cancelled.
#[derive(Serialize, Deserialize)]
pub(crate) struct StoredOutcomes {
    pub issued: u64,
    /// A bit for each serial number, from 64 times `forgotten_words` on.
    pub cancelled: VecDeque<u64>,
    pub forgotten_words: u64,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct StoredPending {
    pub time: f64,
    pub rank: StoredRank,
    pub target: StoredTarget,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum StoredRank {
    Of(StoredPriority),
    /// After every priority, as the end of patience is.
    Last,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct StoredTarget {
    /// The position of the host, or else of the scheduled event or the resource.
    pub index: u32,
    pub kind: u16,
    pub due: StoredDue,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum StoredDue {
    /// An action ends, or the patience of one that waits.
    Completion,
    Wake,
    Scheduled,
    Condition(u8),
    /// A level crosses, a deadline passes or a table's next row begins, for this conditional event.
    Review(u8),
    Shift,
    Timer,
    Upkeep,
}
