use rand::RngExt;

use crate::random::{Rng, Stream, Streams, unit_exponential};

/// Seeded results depend on it, through rounding.
const BLOCK: usize = 4;

/// Draws when the next `rate:` event is, and of which type.
#[derive(Clone)]
pub(crate) struct RateSampler {
    /// By type of event: the kinds of its host and of itself, and its total rate.
    owners: Vec<(u16, u8)>,
    pub(super) rates: Vec<f64>,
    /// The running sums of `rates`, as of the draw of `next`.
    sums: Vec<f64>,
    /// None when a rate has changed. Waits are memoryless, so a draw can be made again.
    pub(super) next: Option<f64>,
    /// The time of the last candidate, which may be ahead of the clock if it was rejected.
    pub(super) reached: f64,
    pub rng: Rng,
}

impl RateSampler {
    pub(super) const STREAM: Stream = Stream::named("modelly").child("rate events");

    pub fn new(streams: &Streams) -> Self {
        Self {
            owners: Vec::new(),
            rates: Vec::new(),
            sums: Vec::new(),
            next: None,
            reached: f64::NEG_INFINITY,
            rng: streams.apart(Self::STREAM),
        }
    }

    pub fn reseed(&mut self, streams: &Streams) {
        (self.rng, self.next) = (streams.apart(Self::STREAM), None);
    }

    /// Adds a type of event, and returns its position.
    pub fn register(&mut self, host: u16, event: u8) -> usize {
        self.owners.push((host, event));
        self.rates.push(0.0);
        self.sums.push(0.0);
        self.rates.len() - 1
    }

    #[inline(always)]
    pub fn set(&mut self, position: usize, rate: f64) {
        if std::mem::replace(&mut self.rates[position], rate) != rate {
            self.next = None;
        }
    }

    pub fn rate(&self, position: usize) -> f64 {
        self.rates[position]
    }

    pub fn is_silent(&self) -> bool {
        self.rates.iter().all(|&rate| rate == 0.0)
    }

    /// The time of the next candidate; infinite if there will be none.
    ///
    /// `types` is the number registered. As a constant, it has the loops here and in `take` unrolled.
    #[inline(always)]
    pub fn next(&mut self, types: usize, now: f64) -> f64 {
        if let Some(next) = self.next {
            return next;
        }
        let total = self.add_up(types);
        let from = if now < self.reached {
            self.reached
        } else {
            now
        };
        *self.next.insert(if total > 0.0 {
            from + unit_exponential(&mut self.rng) / total
        } else {
            f64::INFINITY
        })
    }

    /// Adds in blocks, whose additions need not wait for each other's. Adding to -0 costs nothing.
    #[inline(always)]
    pub(super) fn add_up(&mut self, types: usize) -> f64 {
        let mut total = -0.0;
        let blocks = self.sums[..types].chunks_mut(BLOCK);
        for (sums, rates) in blocks.zip(self.rates[..types].chunks(BLOCK)) {
            let (before, mut within) = (total, -0.0);
            for (sum, rate) in sums.iter_mut().zip(rates) {
                within += rate;
                total = before + within;
                *sum = total;
            }
        }
        total
    }

    /// Takes the candidate at `time`, and draws its type.
    #[inline(always)]
    pub fn take(&mut self, types: usize, time: f64) -> (u16, u8) {
        (self.next, self.reached) = (None, time);
        let sums = &self.sums[..types];
        // In (0, total], so a type with no rate is never the first to reach it.
        let mark = sums[types - 1] * (1.0 - self.rng.random::<f64>());
        // Counting without a branch would only put off the misprediction until the event's dispatch.
        let earlier = sums[..types - 1].iter().take_while(|&&sum| sum < mark);
        self.owners[earlier.count()]
    }
}
