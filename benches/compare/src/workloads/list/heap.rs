use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::binary_heap::PeekMut;

use super::Queue;

/// A time's bits above the event's number: times here are positive, so they sort as their bits do.
/// Cancelled events are skipped as they come out.
#[derive(Default)]
pub struct Heap(BinaryHeap<Reverse<u128>>);

impl Queue for Heap {
    #[inline]
    fn push(&mut self, time: f64, event: u64) {
        self.0.push(Reverse(
            u128::from(time.to_bits()) << 64 | u128::from(event),
        ));
    }

    fn cancel(&mut self, _: impl Fn(u64) -> bool) {}

    #[inline]
    #[expect(clippy::cast_possible_truncation)]
    fn pop(&mut self, until: f64, is_live: impl Fn(u64) -> bool) -> Option<(f64, u64)> {
        loop {
            let first = self.0.peek_mut()?;
            let (time, event) = (f64::from_bits((first.0 >> 64) as u64), first.0 as u64);
            if time > until {
                return None;
            }
            PeekMut::pop(first);
            if is_live(event) {
                return Some((time, event));
            }
        }
    }
}
