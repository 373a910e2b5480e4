//! TODO

mod census;
mod instance;
mod level;
mod rates;
mod subscriptions;

pub use census::Census;
pub(crate) use instance::{EventState, Instance, Status, Watch};
pub use level::Level;
pub(crate) use rates::RateSampler;
pub(crate) use subscriptions::Reader;
pub use subscriptions::{Source, Subscriptions};
