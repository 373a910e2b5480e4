//! Agent-based and discrete-event simulation in continuous time.
//!
//! A model declares its shared state with [`#[model]`](macro@model), its agents with
//! [`#[agent]`](macro@agent), what they spend time on with [`#[action]`](macro@action), and what
//! befalls them with [`conditional_event!`]. A [`Simulation`] runs it.
//!
//! ```
//! use modelly::prelude::*;
//!
//! #[model(agents(Patient))]
//! struct Clinic {
//!     nurses: Resource,
//! }
//!
//! #[agent(actions(Triage, Dress), starts = Triage)]
//! struct Patient;
//!
//! #[action(agent = Patient, uses = nurses, duration = exponential_mean(4.0),
//!          patience = 30.0, if_reneged = leave, then = [(Dress, 0.3), (leave, 0.7)])]
//! struct Triage;
//!
//! #[action(agent = Patient, uses = nurses, duration = lognormal(10.0, 3.0), then = leave)]
//! struct Dress;
//!
//! let mut sim = Simulation::new(Clinic { nurses: Resource::new(2) }, 42);
//! sim.arrivals(every(exponential_mean(5.0)), |_| Patient);
//! sim.run_until(10_000.0)?;
//!
//! let usage = sim.model().nurses.usage(&sim);
//! println!("nurses were busy {:.0}% of the time", 100.0 * usage.utilisation);
//! # Ok::<(), modelly::Error>(())
//! ```
//!
//! # Where to look
//!
//! - Every hook is given a [`Live`], its agent's handle, which starts and interrupts actions and
//!   schedules events. The hooks are those of [`Action`], [`Behaviour`] and [`Event`].
//! - [`Context`] is what a handle and the simulation can both do: read the clock, reach the model and
//!   the agents, and draw random numbers.
//! - A condition is given a [`View`], and is looked at again when anything that it read changes.
//! - Actions wait for a [`Resource`], [`Store`], [`Container`], [`Pool`] or [`Team`].
//! - [`Counter`], [`Tally`] and [`TimeWeighted`] keep statistics.
//! - Misuse inside a hook does not panic: the run ends with an [`Error`] that says when and where.
//!
//! The manual is in the repository's `docs` folder.

mod action;
#[cfg(feature = "csv")]
mod arrival_log;
mod cache;
mod condition;
mod error;
mod event;
mod grant;
mod hazard;
mod level;
mod meter;
mod random;
mod resource;
mod simulation;
mod stats;
mod table;
mod time;
mod trace;
mod tracking;
mod waiting;
mod world;

pub use rand;

pub use crate::action::{Action, Behaviour, Startable, state_diagram};
#[cfg(feature = "csv")]
pub use crate::arrival_log::{ArrivalLog, LogError, LogFormat};
pub use crate::condition::{Conditional, Timed};
pub use crate::error::{AgentName, Error, ErrorKind, Result};
pub use crate::event::{Event, EventHandle, EventStatus, ScheduleHandle, Timetable};
pub use crate::hazard::{Rate, RateTable, ScaledTable};
pub use crate::level::Level;
pub use crate::meter::{Counter, Tally, TimeWeighted};
pub use crate::random::{
    BadParameter, Delay, Distribution, Empirical, FromRand, Rng, Stream, constant, empirical,
    exponential_mean, exponential_rate, from_rand, gamma, lognormal, normal, triangular, uniform,
    weibull, weighted,
};
pub use crate::resource::{
    Amount, Container, Item, Keeps, Pick, Pool, Puts, Releases, Resource, Store, Takes, Team,
    Units, Usage, Uses, With,
};
pub use crate::simulation::{Ending, Outcome, Simulation, Upcoming, Waiter};
pub use crate::stats::Summary;
pub use crate::time::{Every, Priority, When, after, at, at_times, every, poisson};
pub use crate::trace::{Trace, TraceEntry, TraceKind, TraceLog};
pub use crate::world::{
    ActionOf, ActionRecord, ActionRef, ActionState, Agent, AgentRef, Context, Counted, Doing,
    Ended, EventOf, Failure, Host, Id, Interrupted, Live, Look, Model, Part, View,
};
pub use modelly_macros::{Part, action, agent, model};

/// Conditional
#[macro_export]
macro_rules! conditional_event {
    ($($events:tt)*) => {
        $crate::__private::conditional_event! { $crate; $($events)* }
    };
}

/// What nearly every model needs.
pub mod prelude {
    pub use crate::{
        Action, ActionRef, ActionState, Behaviour, Container, Context, Counter, Distribution,
        Ended, Event, EventHandle, Failure, Id, Interrupted, Level, Live, Part, Pool, Priority,
        RateTable, Resource, ScheduleHandle, Simulation, Store, Tally, Team, TimeWeighted, View,
        action, after, agent, at, at_times, conditional_event, constant, empirical, every,
        exponential_mean, exponential_rate, gamma, lognormal, model, normal, poisson, triangular,
        uniform, weibull, weighted,
    };
}

/// For generated code. It may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use modelly_macros::conditional_event;

    pub use crate::action::{ActionProbe, BehaviourProbe, Declared, NoHooks};
    pub use crate::random::Number;
    pub use crate::simulation::Hosts;
    pub use crate::time::{EventList, Key};
    pub use crate::tracking::{Census, Subscriptions};
    pub use crate::waiting::Request;
    pub use crate::world::checks::*;
    pub use crate::world::{
        ActionSet, BehaviourHooks, Censuses, CopyProbe, Dispatch, EventSet, Hook, Incoming,
        IsWatched, Lend, Member, Needs, NotAPart, NotCopy, Outline, PartProbe, Parts, Population,
        Repeat, Rule, Timing, Trackable, Turn, Watchable, Watched, check_trackable,
    };
}
