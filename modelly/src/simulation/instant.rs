//! Detecting an endless chain of events at one instant.

/// Tells events that set each other off for ever from an instant that is merely busy.
#[derive(Clone)]
pub(super) struct InstantGuard {
    time: f64,
    /// The count of events at which to consult the guard next.
    pub due: u64,
    /// The count of events when the guard first saw this instant.
    began: u64,
    limit: Option<u64>,
}

impl InstantGuard {
    /// The guard is consulted once in this many events, so the others pay for only one comparison.
    const STRIDE: u64 = 1 << 12;

    pub fn new() -> Self {
        Self {
            time: f64::NAN,
            due: 0,
            began: 0,
            limit: None,
        }
    }

    /// Returns the number of events at this instant, if that is too many. `limit` is called once per
    /// instant, since an endless one that spawns agents would otherwise keep raising it.
    pub fn overrun(&mut self, now: f64, events: u64, limit: impl FnOnce() -> u64) -> Option<u64> {
        self.due = events + Self::STRIDE;
        if now != self.time {
            (self.time, self.began, self.limit) = (now, events, None);
            return None;
        }
        let limit = *self.limit.get_or_insert_with(limit);
        let spent = events - self.began;
        (spent > limit).then(|| {
            *self = Self::new();
            spent
        })
    }
}
