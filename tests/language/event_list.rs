//! The event list against a sorted map, used as its contract allows.

use std::collections::BTreeMap;

use modelly::__private::{EventList, Key};
use modelly::Priority;
use modelly::rand::rngs::Xoshiro256PlusPlus;
use modelly::rand::{RngExt, SeedableRng};
use proptest::collection::vec;
use proptest::prelude::{Strategy, any, prop_oneof, proptest};
use proptest::sample::select;

/// How the times of new entries lie ahead of the clock.
#[derive(Clone, Copy, Debug)]
enum Pattern {
    Now,
    /// All at one time, which crowds a bucket that cannot be split.
    Tied(f64),
    /// On a few whole multiples.
    Grid(f64),
    Uniform(f64),
    /// In a narrow band far ahead, which takes many splits to open.
    Cluster(f64),
    /// On neighbouring floats.
    Adjacent(f64),
    AnyMagnitude,
    /// Mostly smooth, which suits the wheel, but often on a tick that others share.
    Ticked(f64),
}

#[derive(Clone, Copy, Debug)]
enum Step {
    Push(usize, Pattern),
    Pop(usize),
    /// Pops and pushes in turn. A long one has the digits and the wheel tuned to its pattern.
    Hold(usize, Pattern),
    /// Pops up to a time that this pattern gives, and moves the clock there.
    RunUntil(Pattern),
    /// Cancels this share of the entries.
    Cancel(f64),
    Purge,
    Iterate,
}

/// The rank comes last, and is that of insertion except after `push_first`.
type Place = (Time, Priority, i64);

/// Ordered without the help of `Key`.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
struct Time(f64);

impl Eq for Time {}

#[expect(clippy::derive_ord_xor_partial_ord, reason = "no time is NaN")]
impl Ord for Time {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        self.partial_cmp(other).unwrap()
    }
}

struct Pair {
    list: EventList<usize>,
    /// Every entry that the list holds, cancelled or not, as its index in `live`.
    sorted: BTreeMap<Place, usize>,
    live: Vec<bool>,
    pending: usize,
    rng: Xoshiro256PlusPlus,
}

impl Pair {
    fn time(&mut self, pattern: Pattern) -> f64 {
        let (now, unit) = (self.list.now(), self.rng.random::<f64>());
        match pattern {
            Pattern::Now => now,
            Pattern::Tied(scale) => now + scale,
            Pattern::Grid(scale) => now + scale * (unit * 5.0).floor(),
            Pattern::Cluster(scale) => now + scale * (1.0 + unit * 1e-7),
            Pattern::Adjacent(scale) => {
                (0..self.rng.random_range(0..70)).fold(now + scale, |time, _| time.next_up())
            }
            Pattern::AnyMagnitude => now + (unit * 80.0 - 60.0).exp2(),
            Pattern::Ticked(scale) if self.rng.random_ratio(1, 4) => {
                (((now / scale).floor() + 1.0 + (unit * 3.0).floor()) * scale).max(now)
            }
            Pattern::Uniform(scale) | Pattern::Ticked(scale) => now + scale * unit,
        }
    }

    fn note(&mut self, time: f64, priority: Priority, first: bool) -> usize {
        let index = self.live.len();
        let rank = i64::try_from(index).unwrap();
        self.sorted.insert(
            (Time(time), priority, if first { -rank } else { rank }),
            index,
        );
        self.live.push(true);
        self.pending += 1;
        index
    }

    fn push(&mut self, pattern: Pattern) {
        let time = self.time(pattern);
        let priorities = [Priority::High, Priority::Default, Priority::Low];
        let priority = priorities[self.rng.random_range(0..3)];
        let index = self.note(time, priority, false);
        assert_eq!(self.list.push(time, priority, index).priority(), priority);
    }

    /// Pops as far as the next live entry, and moves the clock to it.
    fn pop(&mut self, until: f64) -> bool {
        loop {
            let due = self
                .sorted
                .first_entry()
                .filter(|first| first.key().0.0 <= until);
            let expected = due.map(|first| (first.key().0.0, first.remove()));
            let popped = self
                .list
                .pop(Key::of(until), |index| assert!(index < self.live.len()));
            assert_eq!(
                popped.map(|entry| (entry.key.time(), entry.target)),
                expected
            );
            let Some((time, index)) = expected else {
                return false;
            };
            if self.live[index] {
                self.pending -= 1;
                self.list.advance(time);
                return true;
            }
            self.list.discard();
        }
    }

    /// Pops and pushes as a completion does, which may put its wake ahead of what its hook pushed.
    fn hold(&mut self, pattern: Pattern) {
        if !self.pop(f64::INFINITY) {
            return self.push(pattern);
        }
        let now = self.list.now();
        let alone = self
            .sorted
            .first_key_value()
            .is_none_or(|(place, _)| place.0.0 > now);
        assert_eq!(self.list.is_alone(Key::of(now)), alone);
        self.push(pattern);
        if alone && self.rng.random_ratio(1, 16) {
            self.push(Pattern::Now);
            let index = self.note(now, Priority::Low, true);
            self.list.push_first(Priority::Low, index);
        }
    }

    fn cancel(&mut self, share: f64) {
        for index in self.sorted.values().copied().collect::<Vec<_>>() {
            if self.live[index] && self.rng.random_bool(share) {
                self.live[index] = false;
                self.pending -= 1;
                if self.list.cancel() {
                    self.purge();
                }
            }
        }
    }

    fn purge(&mut self) {
        self.list.purge(|entry| self.live[entry.target]);
        self.sorted.retain(|_, index| self.live[*index]);
    }

    fn take(&mut self, step: Step) {
        match step {
            Step::Push(count, pattern) => (0..count).for_each(|_| self.push(pattern)),
            Step::Pop(count) => (0..count).for_each(|_| _ = self.pop(f64::INFINITY)),
            Step::Hold(count, pattern) => (0..count).for_each(|_| self.hold(pattern)),
            Step::RunUntil(pattern) => {
                let until = self.time(pattern);
                while self.pop(until) {}
                self.list.advance(until);
            }
            Step::Cancel(share) => self.cancel(share),
            Step::Purge => self.purge(),
            Step::Iterate => {
                let listed = self.list.iter().map(|entry| entry.target);
                assert!(listed.eq(self.sorted.values().copied()));
            }
        }
        assert_eq!(self.list.pending(), self.pending);
    }
}

fn pattern() -> impl Strategy<Value = Pattern> {
    let patterns = [1e-9, 0.01, 1.0, 3.0, 1e3, 1e9]
        .into_iter()
        .flat_map(|scale| {
            [
                Pattern::Now,
                Pattern::Tied(scale),
                Pattern::Grid(scale),
                Pattern::Uniform(scale),
                Pattern::Cluster(scale),
                Pattern::Adjacent(scale),
                Pattern::AnyMagnitude,
                Pattern::Ticked(scale),
            ]
        });
    select(patterns.collect::<Vec<_>>())
}

fn step() -> impl Strategy<Value = Step> {
    // The sizes lie around a chunk of 32, the longest run of 48, and the slack of 256 for purges.
    let count = || prop_oneof![4 => 1..8_usize, 8 => 25..70_usize, 3 => 200..700_usize, 1 => 2000..5000_usize];
    prop_oneof![
        6 => (count(), pattern()).prop_map(|(count, pattern)| Step::Push(count, pattern)),
        2 => count().prop_map(Step::Pop),
        3 => (count(), pattern()).prop_map(|(count, pattern)| Step::Hold(count, pattern)),
        2 => pattern().prop_map(Step::RunUntil),
        2 => select(&[0.1, 0.9, 1.0][..]).prop_map(Step::Cancel),
        2 => select(&[Step::Purge, Step::Iterate, Step::Iterate][..]),
    ]
}

proptest! {
    #![proptest_config(crate::seeded(400))]

    #[test]
    fn the_list_gives_entries_as_a_sorted_map_does(
        start in select(&[0.0, -0.0, -1e-9, -3.0, -1e3, -1e9, 1.0, 1e15][..]),
        seed in any::<u64>(),
        steps in vec(step(), 1..40),
    ) {
        check(start, seed, steps);
    }

    /// Each change of pace reshapes the wheel, which hands its entries to the other parts.
    #[test]
    fn ties_keep_their_order_while_the_pace_changes(
        seed in any::<u64>(),
        len in 3..200_usize,
        scales in vec(select(&[0.25, 1.0, 4.0][..]), 2..6),
    ) {
        let holds = scales.into_iter().flat_map(|scale| {
            let pattern = Pattern::Ticked(scale);
            [
                Step::Hold(700, pattern),
                Step::Iterate,
                Step::Cancel(0.1),
                Step::Purge,
                Step::RunUntil(Pattern::Uniform(0.1)),
                Step::Push(len / 4, pattern),
            ]
        });
        let fill = Step::Push(len, Pattern::Ticked(1.0));
        check(1e3, seed, [fill].into_iter().chain(holds));
    }
}

fn check(start: f64, seed: u64, steps: impl IntoIterator<Item = Step>) {
    let mut pair = Pair {
        list: EventList::new(start),
        sorted: BTreeMap::new(),
        live: Vec::new(),
        pending: 0,
        rng: Xoshiro256PlusPlus::seed_from_u64(seed),
    };
    for step in steps {
        pair.take(step);
    }
    pair.take(Step::Iterate);
    while pair.pop(f64::INFINITY) {}
    assert_eq!(pair.list.pending(), 0);
}

/// The targets of all that is left, in order.
fn drain(list: &mut EventList<usize>) -> Vec<usize> {
    std::iter::from_fn(|| {
        let entry = list.pop(Key::MAX, |_| {})?;
        list.advance(entry.key.time());
        Some(entry.target)
    })
    .collect()
}

#[test]
fn both_zeros_are_one_instant() {
    let mut list = EventList::new(-1.0);
    for (index, time) in [0.0, -0.0, 0.0].into_iter().enumerate() {
        list.push(time, Priority::Default, index);
    }
    assert_eq!(drain(&mut list), [0, 1, 2]);
}

#[test]
fn a_crowd_just_after_the_end_of_a_run_stays_ahead_of_a_latecomer() {
    let (mut list, crowded) = (EventList::new(0.0), 1.0_f64.next_up());
    for index in 0..100 {
        list.push(crowded, Priority::Default, index);
    }
    assert!(list.pop(Key::of(1.0), |_| {}).is_none());
    list.advance(1.0);
    list.push(crowded, Priority::Default, 100);
    assert_eq!(drain(&mut list), (0..=100).collect::<Vec<_>>());
}

#[test]
fn a_purge_is_due_from_when_a_little_over_half_is_cancelled() {
    let mut list = EventList::new(0.0);
    for index in 0..10_000 {
        list.push(1.0, Priority::Default, index);
    }
    let due: Vec<_> = (0..10_000).map(|_| list.cancel()).collect();
    assert!(!due[..5_000].contains(&true));
    assert!(!due[5_500..].contains(&false));
}

/// Keeps `len` entries `gap` apart for six rounds, and gives the sizes of the batches that are shown
/// in the last. A batch must be the very next entries.
fn batches(len: usize, gap: f64) -> Vec<usize> {
    let time = |index: usize| 1024.0 + index as f64 * gap;
    let mut list = EventList::new(1023.0);
    for index in 0..len {
        list.push(time(index), Priority::Default, index);
    }
    let mut sizes = Vec::new();
    for index in 0..6 * len {
        let mut shown = Vec::new();
        let entry = list.pop(Key::MAX, |target| shown.push(target)).unwrap();
        list.advance(entry.key.time());
        list.push(time(index + len), Priority::Default, index + len);
        assert!(shown.iter().copied().eq(index..index + shown.len()));
        sizes.extend(Some(shown.len()).filter(|&size| size > 0 && index >= 5 * len));
    }
    sizes
}

#[test]
fn a_short_list_shows_nothing_in_advance() {
    assert!(batches(1_000, 0.001).is_empty());
}

#[test]
fn a_middling_list_mostly_shows_the_next_entry() {
    let len = 8_000;
    let mut list = EventList::new(1023.0);
    let time = |index: usize| 1024.0 + index as f64 * 1e-6;
    for index in 0..len {
        list.push(time(index), Priority::Default, index);
    }
    let mut foreseen = 0;
    for index in 0..8 * len {
        let count = |target| foreseen += usize::from(index >= 7 * len && target == index + 1);
        let entry = list.pop(Key::MAX, count).unwrap();
        list.advance(entry.key.time());
        list.push(time(index + len), Priority::Default, index + len);
    }
    assert!(foreseen > len * 3 / 4, "{foreseen}");
}

#[test]
fn a_long_list_settles_on_batches_of_half_a_chunk_at_any_density() {
    // These fill buckets with a power of two, and only 16 is from a third to two thirds of a chunk.
    // The first bucket after a split is spread over lower levels, so this holds for the median.
    for halvings in 20..26 {
        let mut sizes = batches(20_000, 0.5_f64.powi(halvings));
        sizes.sort_unstable();
        assert_eq!(sizes[sizes.len() / 2], 16, "{halvings} halvings");
    }
}
