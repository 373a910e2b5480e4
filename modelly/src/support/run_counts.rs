//! What simulations tell the experiment that is running them.
//!
//! A model need not hand its simulations to the experiment, so the counts pass through a thread-local.

use std::cell::Cell;

/// The counts of all the simulations of this thread's run.
#[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
pub(crate) struct RunCounts {
    /// How often the wake guard has left an agent idle.
    pub stalls: u64,
    /// This rises by one as a warm-up begins and again as it ends, so it is odd during a warm-up.
    pub phase: u64,
}

thread_local! {
    static COUNTS: Cell<RunCounts> = const { Cell::new(RunCounts::ZERO) };
}

impl RunCounts {
    pub const ZERO: Self = Self {
        stalls: 0,
        phase: 0,
    };

    #[inline]
    pub fn get() -> Self {
        COUNTS.get()
    }

    pub fn change(change: impl FnOnce(&mut Self)) {
        let mut counts = COUNTS.get();
        change(&mut counts);
        COUNTS.set(counts);
    }

    pub fn note_warm_up(is_under_way: bool) {
        Self::change(|counts| counts.phase += u64::from((counts.phase % 2 == 1) != is_under_way));
    }

    /// Whether what was recorded in an earlier `phase` belongs to a warm-up. All that comes before the
    /// first warm-up is part of it, since the statistics forget that too.
    pub fn was_warm_up(self, phase: u64) -> bool {
        phase % 2 == 1 || (phase == 0 && self.phase > 0)
    }
}
