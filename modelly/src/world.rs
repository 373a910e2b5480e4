//! What a simulation stores, the handles that reach it, and the traits that the macros implement.
//!
//! The rules that change this state are in the modules below, each of which adds methods to [`Live`].

mod activity;
mod agenda;
mod agent_ref;
mod context;
mod declarations;
mod dispatch;
mod fates;
mod id;
mod instance;
mod live;
mod population;
mod record;
mod state;
mod view;

pub(crate) use activity::{Activity, Deferred, Kept, Task, Wake};
pub use agenda::{Booking, Payload};
pub use agent_ref::AgentRef;
pub use context::{Access, Context};
pub use declarations::{
    ActionOf, ActionSet, Agent, BehaviourHooks, EventOf, EventSet, Hook, Host, Member, Model,
    Repeat, Rule, Timing,
};
pub use dispatch::{Command, Dispatch, Due, Target};
pub use id::Id;
pub(crate) use instance::{Instance, Status};
pub use live::Live;
pub use population::Population;
pub(crate) use population::{Presence, Purpose};
pub(crate) use record::Record;
pub use record::{ActionRecord, ActionRef, ActionState, Ended, Failure, Interrupted};
pub use state::World;
pub use view::{Doing, View};
