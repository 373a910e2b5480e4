//! Checks that are too costly for every event. They are made as a run ends, and now and then in a
//! long one.

use std::panic::Location;

use crate::declare::Model;
use crate::world::World;

impl<M: Model> World<M> {
    /// Reports any deadlock, and any condition that has gone stale.
    pub(super) fn check_progress(&mut self, caller: &'static Location<'static>) {
        self.check_for_deadlock(caller);
        if M::HAS_SHARED_STATE {
            for kind in 0..M::HOSTS {
                M::with_host(kind, |host| host.check_conditions(self));
            }
        }
    }
}
