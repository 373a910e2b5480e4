//! The event list alone against `BinaryHeap`, on times that are not smooth. The unit is a push.

pub mod heap;
pub mod modelly;

use rand::{RngExt, SeedableRng};
use rand_distr::Exp1;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::SEED;
use crate::side::Outcome;

const PUSHES: u64 = 5_000_000;

/// A queue of numbered events in order of time, then of insertion.
pub trait Queue: Default {
    fn push(&mut self, time: f64, event: u64);

    /// Notes that an event was cancelled; `is_live` knows which.
    fn cancel(&mut self, is_live: impl Fn(u64) -> bool);

    /// The first live event up to `until`. Without one, the clock moves to `until`.
    fn pop(&mut self, until: f64, is_live: impl Fn(u64) -> bool) -> Option<(f64, u64)>;
}

/// Checks the order of what a queue gives back.
struct Driver<Q> {
    queue: Q,
    rng: Xoshiro256PlusPlus,
    pushed: u64,
    /// Pushed, and neither popped nor cancelled.
    pending: u64,
    last: (f64, u64),
    out_of_order: u64,
}

impl<Q: Queue> Driver<Q> {
    fn new() -> Self {
        Self {
            queue: Q::default(),
            rng: Xoshiro256PlusPlus::seed_from_u64(SEED),
            pushed: 0,
            pending: 0,
            last: (0.0, 0),
            out_of_order: 0,
        }
    }

    #[inline]
    fn push(&mut self, time: f64) {
        self.pushed += 1;
        self.pending += 1;
        self.queue.push(time, self.pushed);
    }

    #[inline]
    fn pop(&mut self, until: f64, is_live: impl Fn(u64) -> bool) -> Option<f64> {
        let popped = self.queue.pop(until, is_live)?;
        self.out_of_order += u64::from(popped <= self.last);
        self.pending -= 1;
        self.last = popped;
        Some(popped.0)
    }

    /// Keeps `pending` events in the queue, each replaced as it comes out.
    fn hold(mut self, pending: u32, delay: impl Fn(&mut Xoshiro256PlusPlus) -> f64) -> Outcome {
        for _ in 0..pending {
            let time = delay(&mut self.rng);
            self.push(time);
        }
        while self.pushed < PUSHES {
            let now = self.pop(f64::MAX, |_| true).expect("events are pending");
            let time = now + delay(&mut self.rng);
            self.push(time);
        }
        self.outcome(|_| true)
    }

    /// The answer is the number of events that came out of order, or never came out.
    fn outcome(mut self, is_live: impl Fn(u64) -> bool) -> Outcome {
        while self.pop(f64::MAX, &is_live).is_some() {}
        Outcome {
            units: self.pushed,
            answer: (self.out_of_order + self.pending) as f64,
            expected: 0.0,
            standard_error: 0.0,
        }
    }
}

fn exponential(rng: &mut Xoshiro256PlusPlus) -> f64 {
    rng.sample(Exp1)
}

/// A million events at each instant.
pub fn burst<Q: Queue>() -> Outcome {
    Driver::<Q>::new().hold(1_000_000, |_| 1.0)
}

/// Whole delays from 1 to 10.
pub fn ticks<Q: Queue>() -> Outcome {
    Driver::<Q>::new().hold(1_000, |rng| rng.random_range(1..=10).into())
}

/// Delays over twelve orders of magnitude.
pub fn spread<Q: Queue>() -> Outcome {
    Driver::<Q>::new().hold(1_000, |rng| 10_f64.powf(rng.random_range(-6.0..6.0)))
}

/// One event far beyond the others.
pub fn far<Q: Queue>() -> Outcome {
    let mut driver = Driver::<Q>::new();
    driver.push(1e15);
    driver.hold(20, exponential)
}

/// Only two events pending.
pub fn two<Q: Queue>() -> Outcome {
    Driver::<Q>::new().hold(2, exponential)
}

/// All but one event in a hundred are cancelled.
pub fn cancelled<Q: Queue>() -> Outcome {
    const LIVE: u64 = 1_000;
    let is_live = |event: u64| event.is_multiple_of(100);
    let (mut driver, mut now) = (Driver::<Q>::new(), 0.0);
    while driver.pushed < PUSHES {
        let time = now + exponential(&mut driver.rng);
        driver.push(time);
        if !is_live(driver.pushed) {
            driver.pending -= 1;
            driver.queue.cancel(is_live);
        } else if driver.pending > LIVE {
            now = driver.pop(f64::MAX, is_live).expect("events are pending");
        }
    }
    driver.outcome(is_live)
}

/// The run is stopped at every step, and fed one event.
pub fn fed<Q: Queue>() -> Outcome {
    let (mut driver, mut now) = (Driver::<Q>::new(), 0.0);
    while driver.pushed < PUSHES {
        let time = now + exponential(&mut driver.rng);
        driver.push(time);
        now += 0.001;
        while driver.pop(now, |_| true).is_some() {}
    }
    driver.outcome(|_| true)
}
