//! What a simulation stores, the handles that reach it, and the traits that the macros implement.
//!
//! The rules that change this state are in later modules, which add methods to [`Live`].

mod activation;
mod agent_ref;
mod context;
mod dispatch;
mod id;
mod live;
mod look;
mod parts;
mod population;
mod selection;
mod storage;
#[cfg(feature = "checkpoints")]
mod stored;
mod streams;
mod survivors;
mod view;

pub use agent_ref::AgentRef;
pub use context::{Access, Context};
pub use dispatch::{Availability, Command, Directive, Dispatch, Due, Pathways, Target};
pub use id::Id;
pub use live::Live;
pub use look::Look;
pub use parts::{NotAPart, Part, PartProbe, Parts};
pub use population::Population;
pub(crate) use population::{Presence, Slot};
pub use selection::{Found, Select, Selection};
pub(crate) use storage::SuccessorLoop;
pub use storage::World;
pub(crate) use streams::StreamRole;
pub(crate) use view::Notes;
pub use view::{Doing, Trackable, View, check_trackable};
