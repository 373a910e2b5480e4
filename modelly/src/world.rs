//! All the state of one simulation, and the handles through which a model's code reaches it.
//!
//! `World` (`storage.rs`) owns the event list, each feature's state, and a `Population` for each type
//! of *host*, which is an agent or the model. A host's *kind* is the number of its type, and its *slot*
//! is its index in the population. The model is kind 0, slot 0. Resources, statistics and spaces are
//! `Parts`.
//!
//! A hook gets a `Live`, which can change anything. A condition gets a `View`, which records what it
//! reads, and an `AgentRef` only reads. Each feature adds its rules to `Live` in its own folder.
//!
//! # Invariants
//!
//! - A slot is freed only when no handle exists, so a removed agent's data outlasts the event.
//! - Slots are reused but agents' numbers are not, so an `Id` never finds a later agent.
//! - A hook's every write to a host passes through `Live::deref_mut`, so no change goes unnoticed.
//! - A misuse is recorded with `World::report`. The event carries on, and the run then returns the
//!   error.
//! - Whatever needs more than a review of conditions after the event sets `World::alert`.
//!
//! # One event
//!
//! 1. A rule calls `World::queue` with a `Target` (`dispatch.rs`), and keeps the ticket that it gets.
//! 2. When the entry is popped, `Model::with_host` finds the `Dispatch` for the target's kind. Its
//!    `fire` checks the ticket, and makes a `Live` for the host.
//! 3. `Live::run_hook` (`live.rs`) runs the model's code, with the random stream for that `StreamRole`.
//! 4. The code's writes and removals are noted in `World::changed` and `World::removed`, which the run
//!    loop works through once the event is over.

mod activation;
mod agent_ref;
mod context;
mod deciding;
mod dispatch;
mod id;
#[cfg(feature = "experiments")]
mod inspection;
mod instances;
mod live;
mod look;
mod pair;
mod parts;
mod population;
mod roster;
mod selection;
mod storage;
#[cfg(feature = "checkpoints")]
mod stored;
mod streams;
mod survivors;
mod together;
mod view;

pub use activation::Visitors;
pub use agent_ref::AgentRef;
pub use context::{Access, Context};
pub use deciding::Deciding;
pub use dispatch::{Availability, Command, Directive, Dispatch, Due, Pathways, Target};
pub use id::Id;
pub use live::Live;
pub use look::Look;
pub use parts::{NotAPart, Part, PartProbe, Parts};
pub use population::Population;
pub(crate) use population::{Presence, Slot};
pub use roster::Roster;
pub use selection::{Found, Select, Selection};
pub(crate) use storage::SuccessorLoop;
pub use storage::World;
pub(crate) use streams::StreamRole;
pub use together::Shareable;

#[cfg(feature = "experiments")]
pub use inspection::AnyPopulation;
pub use view::{Doing, Trackable, View, check_trackable};
pub(crate) use view::{Notes, Reading};
