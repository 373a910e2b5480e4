//! Scenarios that branch from one warm-up.

use std::any::Any;
use std::cell::RefCell;
use std::collections::VecDeque;

use super::Run;
use crate::error::Result;
use crate::simulation::{Forkable, Simulation};
use crate::support::RunCounts;

/// How many different warm-ups of one replication a thread keeps.
const KEPT: usize = 4;

type WarmUp<K, M> = fn(&K, u64) -> Result<Simulation<M>>;

struct Warm<K, M: Forkable> {
    maker: WarmUp<K, M>,
    key: K,
    sim: Simulation<M>,
}

thread_local! {
    /// Each [`Warm`] with its seed. By thread, since a simulation need not be `Sync`.
    static WARM: RefCell<VecDeque<(u64, Box<dyn Any>)>> = RefCell::default();
}

impl Run {
    /// A fork of the simulation that `warm_up` makes from `key` and this replication's seed. Scenarios
    /// with equal keys share one warm-up, and each replication has its own.
    ///
    /// `key` is whatever the warm-up needs of the parameters. It can capture nothing else, so sharing
    /// changes no result. A [`Table`](super::Table) goes into the model afterwards.
    ///
    /// # Errors
    /// Those of `warm_up`, and of [`Simulation::fork`].
    #[track_caller]
    pub fn branch<K: PartialEq + 'static, M: Forkable>(
        &self,
        key: K,
        warm_up: fn(&K, u64) -> Result<Simulation<M>>,
    ) -> Result<Simulation<M>> {
        let mut kept = WARM.take();
        kept.retain(|(seed, _)| *seed == self.seed());
        let mut alike = kept
            .iter()
            .filter_map(|(_, warm)| warm.downcast_ref::<Warm<K, M>>());
        let found = alike.find(|warm| std::ptr::fn_addr_eq(warm.maker, warm_up) && warm.key == key);
        let fork = if let Some(warm) = found {
            warm.sim.fork()
        } else {
            kept.truncate(KEPT - 1);
            // The run's counts must not depend on whether it is the one that does the warm-up.
            let before = RunCounts::get();
            let sim = warm_up(&key, self.seed());
            RunCounts::change(|counts| *counts = before);
            let sim = sim?;
            let fork = sim.fork();
            kept.push_front((
                self.seed(),
                Box::new(Warm {
                    maker: warm_up,
                    key,
                    sim,
                }),
            ));
            fork
        };
        WARM.set(kept);
        fork.inspect(|fork| RunCounts::change(|counts| counts.stalls += fork.world.stalls))
    }

    /// Whether this thread's runs branch, so that it had better do whole replications.
    pub(crate) fn thread_branches() -> bool {
        WARM.with_borrow(|kept| !kept.is_empty())
    }
}
