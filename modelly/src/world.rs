//! What a simulation stores, the handles that reach it, and the traits that the macros implement.
//!
//! The rules that change this state are in later modules, which add methods to [`Live`].

mod activity;
mod agenda;
mod agent_ref;
mod catalogue;
pub mod checks;
#[doc(hidden)]
pub mod clashes;
mod closure;
mod context;
mod declarations;
mod dispatch;
mod fates;
mod fields;
mod id;
mod instance;
mod live;
mod logging;
mod look;
mod parts;
mod population;
mod purposes;
mod record;
mod routes;
mod rule;
mod selection;
mod spaces;
mod state;
#[cfg(feature = "checkpoints")]
mod stored;
mod survivors;
mod suspended;
mod turns;
mod untracked;
mod view;

pub use activity::Incoming;
pub(crate) use activity::{Activity, Deferred, Seniority, Task, Wake};
pub use agenda::{Booking, Payload};
pub use agent_ref::AgentRef;
pub use catalogue::{Catalogue, FieldName, Holder};
pub use closure::Closure;
pub use context::{Access, Context};
pub use declarations::{
    ActionOf, ActionSet, Agent, BehaviourHooks, EventOf, EventSet, ForHost, Hook, Host, HostTable,
    Member, Model, Outline, Turn,
};
pub use dispatch::{Command, Dispatch, Due, Pathways, Standing, Summons, Target};
pub use fields::{Censuses, CopyProbe, Counted, Lend, NotCopy, Watchable, Watched};
pub use id::Id;
pub(crate) use instance::{EventState, Instance, Status, Watch};
pub use live::Live;
pub use look::Look;
pub use parts::{NotAPart, Part, PartProbe, Parts};
pub use population::Population;
pub(crate) use population::{Presence, Slot};
pub(crate) use purposes::Purpose;
pub use record::{ActionRecord, ActionRef, ActionState, Ended, Failure, Interrupted, Record};
pub(crate) use rule::WAIT;
pub use rule::{Needs, Repeat, Rule, Timing};
pub use selection::{Found, Select, Selection};
pub use spaces::Destination;
pub(crate) use spaces::{Aspect, Home};
pub(crate) use state::Chain;
pub use state::World;
#[cfg(feature = "checkpoints")]
pub(crate) use stored::SavedHost;
pub(crate) use suspended::Suspended;
pub use untracked::IsWatched;
pub(crate) use view::Notes;
pub use view::{Doing, Trackable, View, check_trackable};
