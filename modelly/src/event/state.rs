//! The data behind scheduled events: each host type's agenda of bookings, and the cancel log.

mod agenda;
mod cancel_log;

pub(crate) use agenda::Agenda;
#[cfg(feature = "checkpoints")]
pub(crate) use agenda::AgendaItem;
pub use agenda::{Booking, Payload};
pub(crate) use cancel_log::CancelLog;
