//! Declaring that the units of a resource or pool break down.

use super::common::change;
use crate::error::ErrorKind;
use crate::random::{Delay, Distribution};
use crate::support::PartKey;
use crate::world::Context;

/// How long a unit lasts from one repair to its next breakdown.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Uptime {
    /// Only time at work counts: while its holder has an action under way, other than one with
    /// `wears = false`.
    Busy(Distribution),
    /// All time counts.
    Calendar(Distribution),
}

macro_rules! breakdown_methods {
    () => {
        /// From now on, each unit breaks down after its own `uptime`, and is out of use for a `repair`
        /// time. Its holder is interrupted, and goes to the front of the queue with the time that it has
        /// left. One that is not `interruptible` finishes first.
        ///
        /// Call it once, while no unit is in use.
        #[track_caller]
        pub fn breaks_down(
            self,
            context: &mut impl $crate::world::Context,
            uptime: $crate::resource::Uptime,
            repair: $crate::random::Distribution,
        ) {
            $crate::resource::handles::breakdowns::declare(context, self.key, uptime, repair);
        }
    };
}

pub(super) use breakdown_methods;

#[track_caller]
pub(super) fn declare(
    context: &mut impl Context,
    key: PartKey,
    uptime: Uptime,
    repair: Distribution,
) {
    let (Uptime::Busy(time) | Uptime::Calendar(time)) = uptime;
    let stock = context.world().parts.ledger.stocks.get(key);
    let refuse = |why| Err(ErrorKind::Unsupported(why));
    let checked = if stock.used() > 0.0 || stock.breaks_down() {
        refuse("call `breaks_down` once, while no unit is in use")
    } else if stock.batching().is_some() {
        refuse("a resource that serves `in_batches` cannot break down")
    } else if stock.most > 1e6 {
        refuse("a resource that breaks down can have at most a million units")
    } else if time.fixed() == Some(0.0) {
        refuse("the uptime is zero, so a unit would never work")
    } else {
        time.check().and(repair.check()).map_err(ErrorKind::from)
    };
    if context.live().or_blame(checked).is_some() {
        let (is_by_calendar, location) = (
            matches!(uptime, Uptime::Calendar(_)),
            std::panic::Location::caller(),
        );
        change(context, key, |ledger, _| {
            ledger.add_breakdowns(key, time, is_by_calendar, repair, location);
        });
    }
}
