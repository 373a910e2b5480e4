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
//! - A **simple claim** asks for an amount of one stock, with no `waits_for`, `requires` or `preempts`.
//!   A rule with a `SIMPLE` parameter is compiled a second time for these, without its loops.
//! - A **loan** records who holds units, and on what terms. The servers that an action `uses` are only
//!   counted, unless their stock is **tracked** because a holder can be put out.
//! - An agent is **owed** a loan that was taken from it, and that it is to queue for again.
//! - A **class** is a set of claims of which none may be served while the first cannot be.
//! - A **line** holds the claims of one class in one stock's queue, and only its head is examined. A
//!   head that cannot be served also blocks later claims in other lines, unless its class `lets_pass`.
//! - A **job** is a decision put off until the current event is over. After a change to a stock,
//!   `request_scan` queues the job that looks through its queue.
//! - An agent's **commitments** are what the ledger records of it apart from its claim, such as the
//!   loans that it has, its teams and the joint action that it is in.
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
mod batches;
mod claim;
mod classes;
mod commitments;
mod cooperation;
mod deadlock;
mod labels;
mod ledger;
mod lending;
mod loan;
mod machines;
mod matcher;
mod ownership;
mod queue;
mod request;
mod statistics;
mod stock;
#[cfg(feature = "checkpoints")]
mod stored;
mod timers;
mod transfers;
mod units;

pub use claim::ClaimId;
pub(crate) use claim::{Claim, ClaimTerms, Stage};
pub(crate) use commitments::Receipt;
pub(crate) use labels::Labels;
pub(crate) use ledger::{Job, Ledger};
pub(crate) use loan::{Loan, Tenure, Yielding};
pub(crate) use matcher::{Criteria, Matcher};
pub(crate) use queue::Order;
pub(crate) use request::{Need, Parcel};
pub use request::{Request, Verb};
pub(crate) use statistics::{StepName, StepTag};
pub(crate) use stock::{Discipline, Stock, StockKind};
#[cfg(feature = "checkpoints")]
pub(crate) use stored::ItemCodec;
pub(crate) use timers::TimerPurpose;
pub(crate) use transfers::whole;
pub(crate) use units::{AnyItem, UnitContent};
