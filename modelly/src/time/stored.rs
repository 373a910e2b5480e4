use std::any::Any;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::recurrence::Interval;
use super::{Every, Origin, Priority, Rank, Recurrence, Ticket};
use crate::decimal::Progression;
use crate::hazard::RateTable;
use crate::random::{Distribution, Empirical};
use crate::stored::{Loaded, damaged, ensure};

impl Ticket {
    pub(crate) fn place(self) -> Rank {
        match self.rank() {
            3 => Rank::Last,
            _ => self.priority().into(),
        }
    }
}

#[derive(PartialEq, Serialize, Deserialize)]
pub(crate) struct StoredPlan {
    interval: StoredInterval,
    start: Option<f64>,
    end: f64,
    count: u64,
    priority: Priority,
}

#[derive(PartialEq, Serialize, Deserialize)]
enum StoredInterval {
    Fixed(f64),
    Distribution(Distribution),
    Empirical(Empirical),
    /// Of a type of the model's own.
    Code,
    Poisson(RateTable),
    Listed(Vec<f64>),
}

#[derive(Serialize, Deserialize)]
pub(crate) struct StoredRecurrence {
    pub plan: StoredPlan,
    /// How many of any listed times have passed.
    passed: usize,
    grid: Option<Progression>,
    firings: u64,
    paused: bool,
    pub stream: u32,
}

impl Recurrence {
    pub fn store(&self) -> StoredRecurrence {
        let mut passed = 0;
        let interval = match &self.plan.interval {
            Interval::Fixed(interval) => StoredInterval::Fixed(*interval),
            Interval::Drawn(interval) => {
                let interval: &dyn Any = &**interval;
                let named = interval
                    .downcast_ref()
                    .copied()
                    .map(StoredInterval::Distribution);
                let listed = || {
                    interval
                        .downcast_ref()
                        .cloned()
                        .map(StoredInterval::Empirical)
                };
                named.or_else(listed).unwrap_or(StoredInterval::Code)
            }
            Interval::Poisson(rates) => StoredInterval::Poisson(rates.clone()),
            Interval::Listed(times, count) => {
                passed = *count;
                StoredInterval::Listed(times.to_vec())
            }
        };
        let Every {
            start,
            end,
            count,
            priority,
            ..
        } = self.plan;
        StoredRecurrence {
            plan: StoredPlan {
                interval,
                start,
                end,
                count,
                priority,
            },
            passed,
            grid: self.ticks.clone(),
            firings: self.firings,
            paused: self.paused,
            stream: self.stream,
        }
    }

    /// `twin` is the same schedule as the loading program set it up, if it has code.
    pub fn load(stored: StoredRecurrence, twin: Option<&Self>, origin: Origin) -> Loaded<Self> {
        let StoredPlan {
            interval,
            start,
            end,
            count,
            priority,
        } = stored.plan;
        let interval = match interval {
            StoredInterval::Fixed(interval) => Interval::Fixed(interval),
            StoredInterval::Distribution(interval) => Interval::Drawn(Arc::new(interval)),
            StoredInterval::Empirical(interval) => Interval::Drawn(Arc::new(interval)),
            StoredInterval::Code => {
                let twin = twin.ok_or_else(|| damaged("an interval is missing"))?;
                twin.plan.interval.clone()
            }
            StoredInterval::Poisson(rates) => Interval::Poisson(rates),
            StoredInterval::Listed(times) => {
                // One that was paused in its last firing has none left.
                let left = times.len().checked_sub(stored.passed);
                ensure(
                    left.is_some_and(|left| left > 0 || stored.paused),
                    "a schedule has overrun",
                )?;
                Interval::Listed(times.into(), stored.passed)
            }
        };
        let plan = Every {
            interval,
            start,
            end,
            count,
            priority,
        };
        let origin = twin.map_or(origin, |twin| twin.origin);
        let fresh = Self::new(plan, stored.stream, origin, f64::NEG_INFINITY);
        Ok(Self {
            ticks: stored.grid,
            firings: stored.firings,
            paused: stored.paused,
            ..fresh.map_err(|bad| damaged(&bad.to_string()))?
        })
    }
}
