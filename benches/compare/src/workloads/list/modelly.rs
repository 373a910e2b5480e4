use modelly::__private::{EventList, Key};
use modelly::Priority;

use super::Queue;

pub struct List(EventList<u64>);

impl Default for List {
    fn default() -> Self {
        Self(EventList::new(0.0))
    }
}

impl Queue for List {
    #[inline]
    fn push(&mut self, time: f64, event: u64) {
        self.0.push(time, Priority::Default, event);
    }

    #[inline]
    fn cancel(&mut self, is_live: impl Fn(u64) -> bool) {
        if self.0.cancel() {
            self.0.purge(|entry| is_live(entry.target));
        }
    }

    #[inline]
    fn pop(&mut self, until: f64, is_live: impl Fn(u64) -> bool) -> Option<(f64, u64)> {
        while let Some(entry) = self.0.pop(Key::of(until), |_| {}) {
            if is_live(entry.target) {
                self.0.advance(entry.key.time());
                return Some((self.0.now(), entry.target));
            }
            self.0.discard();
        }
        self.0.advance(until);
        None
    }
}
