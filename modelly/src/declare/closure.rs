//! Closures that a model schedules.

use std::num::NonZeroU32;
use std::panic::Location;
use std::sync::Arc;

use super::Host;
use crate::time::{Firing, Origin};
use crate::world::Live;

/// A scheduled closure. It is a `Fn` and keeps no state, so forks share it and a checkpoint need only
/// identify it.
pub struct Closure<H: Host>(Arc<Scheduled<ClosureFn<H>>>);

type ClosureFn<H> = dyn Fn(&mut Live<'_, H>, Firing) + Send + Sync;

struct Scheduled<F: ?Sized> {
    #[cfg_attr(not(feature = "checkpoints"), expect(dead_code))]
    origin: Origin,
    call: F,
}

impl<H: Host> Closure<H> {
    #[inline]
    pub(crate) fn call(&self, host: &mut Live<'_, H>, firing: Firing) {
        (self.0.call)(host, firing);
    }

    #[cfg(feature = "checkpoints")]
    pub(crate) fn origin(&self) -> Origin {
        self.0.origin
    }
}

impl<H: Host> Clone for Closure<H> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<H: Host> Live<'_, H> {
    #[inline]
    #[track_caller]
    pub(crate) fn closure(
        &mut self,
        call: impl Fn(&mut Live<'_, H>, Firing) + Send + Sync + 'static,
    ) -> Closure<H> {
        let origin = self.origin();
        Closure(Arc::new(Scheduled { origin, call }))
    }

    /// Records where code is being scheduled. Outside a hook it also numbers that code, so that loading
    /// a checkpoint can match it with the same code in a fresh set-up.
    #[inline]
    #[track_caller]
    pub(crate) fn origin(&mut self) -> Origin {
        let is_set_up = self.world.depth == 0;
        self.world.set_up_code += u64::from(is_set_up);
        let number = u32::try_from(self.world.set_up_code).ok();
        Origin {
            location: Location::caller(),
            number: number.filter(|_| is_set_up).and_then(NonZeroU32::new),
        }
    }
}
