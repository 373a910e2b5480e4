//! The statistics that a model keeps in its fields. [`Simulation::warm_up`](crate::Simulation::warm_up)
//! resets them all.

mod counter;
mod tally;
mod time_weighted;

pub use counter::Counter;
pub use tally::Tally;
pub use time_weighted::TimeWeighted;

/// The builder methods that cut a statistic into periods.
macro_rules! by_period {
    () => {
        /// Keeps each period of this length apart too, counting from time 0.
        pub fn by_period(self, length: f64) -> Self {
            let periods = Some($crate::stats::Periods {
                length,
                cycle: None,
            });
            Self { periods, ..self }
        }

        /// As [`by_period`](Self::by_period), but after `cycle` periods the first comes round again:
        /// the 48 half hours of any day.
        pub fn by_period_of_cycle(self, length: f64, cycle: u32) -> Self {
            let cycle = Some(cycle);
            let periods = Some($crate::stats::Periods { length, cycle });
            Self { periods, ..self }
        }
    };
}

use by_period;
