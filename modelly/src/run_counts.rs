//! What simulations tell the experiment that is running them.
//!
//! A model need not hand its simulations to the experiment, so the two meet through their thread.

use std::cell::Cell;

/// The counts of all the simulations of this thread's run.
#[derive(Clone, Copy)]
pub(crate) struct RunCounts {
    /// How often the wake guard has left an agent idle.
    pub stalls: u64,
    /// This rises by one as a warm-up begins, and again as it ends.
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

    /// Whether what was recorded in an earlier `phase` belongs to a warm-up. All that comes before the
    /// first warm-up is part of it, since the statistics forget that too.
    pub fn was_warm_up(self, phase: u64) -> bool {
        phase % 2 == 1 || (phase == 0 && self.phase > 0)
    }
}

/// A warm-up is under way until this is dropped.
pub(crate) struct WarmUp(());

impl WarmUp {
    pub fn begin() -> Self {
        RunCounts::change(|counts| counts.phase += 1);
        Self(())
    }
}

impl Drop for WarmUp {
    fn drop(&mut self) {
        RunCounts::change(|counts| counts.phase += 1);
    }
}
