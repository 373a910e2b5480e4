//! The books of the one waiting mechanism: who has claimed what, who holds it, and in what order the
//! others wait. Nothing here knows an agent's type or runs a hook; `grant` decides, and this records.

#[cfg(feature = "checkpoints")]
mod audit;
mod claim;
mod classes;
mod commitments;
mod cooperation;
mod deadlock;
mod fast_path;
mod ledger;
mod matcher;
mod queue;
mod request;
mod stock;
#[cfg(feature = "checkpoints")]
mod stored;
mod transfers;
mod units;

pub use claim::ClaimId;
pub(crate) use claim::{Claim, Stage};
pub(crate) use commitments::Receipt;
pub(crate) use ledger::{Job, Ledger};
pub(crate) use matcher::{Criteria, Matcher};
pub(crate) use queue::Order;
pub(crate) use request::Need;
pub use request::{Request, Verb};
pub(crate) use stock::{Discipline, Stock, StockKind};
#[cfg(feature = "checkpoints")]
pub(crate) use stored::ItemCodec;
pub(crate) use transfers::whole;
pub(crate) use units::{AnyItem, Unit, UnitContent};
