//! The statistics that a model keeps in its fields. [`Simulation::warm_up`](crate::Simulation::warm_up)
//! resets them all.

mod counter;
pub(crate) mod state;
mod tally;
mod time_weighted;

pub use counter::Counter;
pub use tally::Tally;
pub use time_weighted::TimeWeighted;

/// The builder methods that cut a statistic into periods.
macro_rules! by_period {
    () => {
        /// Keeps each period of this length apart too, counting from time 0.
        pub fn by_period(mut self, length: f64) -> Self {
            self.periods.get_or_insert_default().length = length;
            self
        }

        /// As [`by_period`](Self::by_period), but after `cycle` periods the first comes round again:
        /// the 48 half hours of any day.
        pub fn by_period_of_cycle(mut self, length: f64, cycle: u32) -> Self {
            self.periods.get_or_insert_default().cycle = Some(cycle);
            self.by_period(length)
        }

        /// Counts the periods from this time in place of 0, as for a day that starts at 08:00.
        pub fn periods_from(mut self, origin: f64) -> Self {
            self.periods.get_or_insert_default().origin = origin;
            self
        }
    };
}

use by_period;
