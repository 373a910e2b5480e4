//! Who reads what, and how many agents are in each state. Nothing here knows an agent's type.

mod census;
mod subscriptions;

pub use census::Census;
pub use subscriptions::Subscriptions;
pub(crate) use subscriptions::{Chain, Reader, Source};
