use rand::RngExt;

use crate::random::{Rng, Stream, Streams, unit_exponential};

/// Draws when the next `rate:` event is, and of which type.
#[derive(Clone)]
pub(crate) struct Clock {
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

impl Clock {
    const STREAM: Stream = Stream::named("modelly").child("rate events");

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

    pub fn is_silent(&self) -> bool {
        self.rates.iter().all(|&rate| rate == 0.0)
    }

    /// The time of the next candidate; infinite if there will be none.
    ///
    /// `types` is the number registered. As a constant, it has the loops here and in `take` unrolled.
    #[inline(always)]
    pub fn next(&mut self, types: usize, now: f64) -> f64 {
        *self.next.get_or_insert_with(
            #[inline(always)]
            || {
                let mut total = 0.0;
                for (sum, rate) in self.sums[..types].iter_mut().zip(&self.rates[..types]) {
                    total += rate;
                    *sum = total;
                }
                let from = if now < self.reached {
                    self.reached
                } else {
                    now
                };
                if total > 0.0 {
                    from + unit_exponential(&mut self.rng) / total
                } else {
                    f64::INFINITY
                }
            },
        )
    }

    /// Takes the candidate at `time`, and draws its type.
    #[inline(always)]
    pub fn take(&mut self, types: usize, time: f64) -> (u16, u8) {
        (self.next, self.reached) = (None, time);
        // In (0, total], so a type with no rate is never the first to reach it.
        let sums = &self.sums[..types];
        let mark = sums[types - 1] * (1.0 - self.rng.random::<f64>());
        self.owners[sums.iter().filter(|&&sum| sum < mark).count()]
    }
}
