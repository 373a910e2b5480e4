//! TODO

mod catalogue;
pub mod checks;
#[doc(hidden)]
pub mod clashes;
mod closure;
mod fields;
mod rule;
mod traits;
mod untracked;

pub use catalogue::{Catalogue, FieldName, Holder};
#[cfg(feature = "checkpoints")]
pub(crate) use catalogue::{Codec, Codecs};
pub use closure::Closure;
pub use fields::{Censuses, CopyProbe, Counted, Lend, NotCopy, Watchable, Watched};
pub(crate) use rule::WAIT;
pub use rule::{HostFeatures, Repeat, Rule, Timing};
#[cfg(feature = "checkpoints")]
pub use traits::SavedHost;
pub use traits::{
    ActionOf, ActionSet, Agent, BehaviourHooks, EventOf, EventSet, ForHost, Hook, Host, HostTable,
    Member, Model, Outline, Trigger,
};
pub use untracked::IsWatched;
