//! From a model to an answer: parameters, replications, sweeps, recorded data and a report.
//!
//! Write the model as a function of its [`Parameters`] and a [`Run`], and hand it to an
//! [`Experiment`]. Its [`main`](Experiment::main) is a whole command line, and its
//! [`run`](Experiment::run) the same as a library call.
//!
//! ```
//! use modelly::prelude::*;
//!
//! /// A shop with a queue.
//! #[parameters]
//! struct Staffing {
//!     /// Tills that are open.
//!     #[parameter(default = 1, range = 1..=4)]
//!     tills: u32,
//! }
//!
//! #[model(agents(Customer))]
//! struct Shop {
//!     tills: Resource,
//! }
//!
//! #[agent(actions(Pay), starts = Pay)]
//! struct Customer;
//!
//! #[action(agent = Customer, uses = tills, duration = exponential_mean(0.8), then = leave)]
//! struct Pay;
//!
//! fn day(staffing: &Staffing, run: &Run) -> modelly::Result<()> {
//!     let tills = Resource::new(staffing.tills);
//!     let mut sim = run.observe(Simulation::new(Shop { tills }, run.seed()));
//!     sim.arrivals(every(exponential_mean(1.0)), |_| Customer);
//!     sim.run_until(480.0)?;
//!     run.metric("wait", sim.model().tills.usage(&sim).waits.mean());
//!     Ok(())
//! }
//!
//! let results = Experiment::new(day).replications(50).sweep("tills", "1, 2").run()?;
//! let change = results.scenarios()[1].difference("wait").unwrap();
//! assert!(change.high() < 0.0, "a second till changes the wait by {change}");
//! # Ok::<(), modelly::experiment::Error>(())
//! ```

mod arguments;
mod builder;
mod command;
mod design;
mod field;
mod file;
mod parameter;
mod progress;
mod runner;
mod slurm;
mod sweep;

pub use builder::Experiment;
#[doc(hidden)]
pub use field::{Field, Kind};
pub use parameter::{Parameter, Parameters};
pub use runner::merge;

#[doc(hidden)]
pub use crate::output::Value;
pub use crate::output::{
    Column, Drawable, Error, Estimate, FailedRun, Format, Observed, Results, Row, Run, Scenario,
    Scene, Table,
};
