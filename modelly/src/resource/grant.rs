//! Deciding who gets what: the rules of queues, matching and pre-emption, over the books in `waiting`.
//!
//! It runs after each event, and reaches agents only through [`Dispatch`](crate::world::Dispatch).

mod assessment;
mod joint;
mod matching;
mod precedence;
mod serving;
mod shifts;
