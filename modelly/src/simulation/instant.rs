/// Tells events that set each other off for ever from an instant at which much happens.

#[derive(Clone)]
pub(super) struct InstantGuard {
    time: f64,
    /// The count of events at which to consult the guard next.
    pub due: u64,
    /// The count at which it first saw this instant.
    began: u64,
    limit: Option<u64>,
}

impl InstantGuard {
    /// The guard is consulted this often, which costs the events between nothing.
    const STRIDE: u64 = 1 << 12;

    pub fn new() -> Self {
        Self {
            time: f64::NAN,
            due: 0,
            began: 0,
            limit: None,
        }
    }

    /// The number of events at this instant, if it is too many. The `limit` is asked for
    /// once, since an endless instant may also spawn without end.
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
