//! The ledger: who has claimed what, who holds it, and in what order the others wait. Nothing here knows
//! an agent's type or runs a hook. Whatever needs either is queued as a job for `grant`.
//!
//! # Terms
//!
//! - A **stock** is anything with a capacity and a queue: a resource (whose units are **servers**), a
//!   pool or a team. A store or container is two stocks, its contents and its room.
//! - A **request** is everything that an action must have at once.
//! - A **share** is the total that a request asks of one stock.
//! - A **claim** is a request with its agent, priority and stage. It lasts until the action ends.
//! - A **simple claim** only `uses` the servers of one stock, with no `waits_for`, `requires` or
//!   `preempts`. It can take the fast path.
//! - A **class** is a set of claims of which none may be served while the first cannot be.
//! - A **line** holds the claims of one class in one stock's queue, and only its head is examined. A
//!   head that cannot be served also blocks later claims in other lines, unless its class `lets_pass`.
//! - A **job** is a decision put off until the current event is over. After a change to a stock,
//!   `request_scan` queues the job that looks through its queue.
//! - An agent's **commitments** are what the ledger records of it apart from its claim, such as the
//!   units that it keeps, its teams and the joint action that it is in.
//!
//! # The stages of a claim
//!
//! ```text
//!              uncontested
//!    +-------------------------------------------+
//!    |                                           v
//! Closed --submit--> New --admit--> Queued --> Granted
//!                     |              ^  |
//!                     |         true |  | false     (the action's `waits_for`)
//!                     |              |  v
//!                     +----false--> Parked
//! ```
//!
//! `New`, `Queued` and `Parked` all count as waiting. When its action ends or is postponed, a claim goes
//! back to `Closed` from any stage.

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
