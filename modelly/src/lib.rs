//! Modelly

mod action;
mod cache;
mod condition;
mod error;
mod event;
mod hazard;
mod level;
mod meter;
mod random;
mod simulation;
mod stats;
mod time;
mod tracking;
mod world;

pub use rand;

pub use crate::action::{Action, Behaviour, Startable};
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
pub use crate::simulation::{Ending, Outcome, Simulation, Upcoming};
pub use crate::stats::Summary;
pub use crate::time::{Every, Priority, When, after, at, every};
pub use crate::world::{
    ActionOf, ActionRecord, ActionRef, ActionState, Agent, AgentRef, Context, Counted, Doing,
    Ended, EventOf, Failure, Host, Id, Interrupted, Live, Model, Part, View,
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
        Action, ActionRef, ActionState, Behaviour, Context, Counter, Distribution, Ended, Event,
        EventHandle, Failure, Id, Interrupted, Level, Live, Part, Priority, RateTable,
        ScheduleHandle, Simulation, Tally, TimeWeighted, View, action, after, agent, at,
        conditional_event, constant, empirical, every, exponential_mean, exponential_rate, gamma,
        lognormal, model, normal, triangular, uniform, weibull, weighted,
    };
}

/// For generated code. It may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use modelly_macros::conditional_event;

    pub use crate::action::{ActionProbe, BehaviourProbe, Declared, Incoming, NoHooks};
    pub use crate::random::Number;
    pub use crate::simulation::Hosts;
    pub use crate::time::{EventList, Key};
    pub use crate::tracking::{Census, Subscriptions};
    pub use crate::world::{
        ActionSet, BehaviourHooks, Censuses, CopyProbe, Dispatch, EventSet, Hook, IsWatched, Lend,
        Member, Needs, NotAPart, NotCopy, PartProbe, Parts, Population, Repeat, Rule, Timing,
        Trackable, Watchable, Watched, check_trackable,
    };
}
