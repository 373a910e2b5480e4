//! Checks that are too costly for every event. They are made as a run ends, and now and then in a
//! long one.

use std::fmt::Write;
use std::panic::Location;

use super::outcome::describe;
use crate::declare::Model;
use crate::error::{Error, ErrorKind};
use crate::support::PartKey;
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

    fn check_for_deadlock(&mut self, caller: &'static Location<'static>) {
        const MOST_NAMED: usize = 10;

        let stuck = self.parts.ledger.deadlocked();
        if stuck.is_empty() {
            return;
        }
        let ledger = &self.parts.ledger;
        let names = |keys: &mut dyn Iterator<Item = PartKey>| {
            let mut names: Vec<_> = keys
                .map(|key| format!("`{}`", ledger.stocks.name(key)))
                .collect();
            names.dedup();
            names.join(" and ")
        };
        // A few of each predicament are enough to show the cycle.
        let mut predicaments = Vec::new();
        let mut cases = Vec::new();
        for (id, lacking) in &stuck {
            let claim = &ledger.claims[*id];
            let (Some(agent), action) = describe(self, claim.party) else {
                continue;
            };
            let kept = names(
                &mut ledger.commitments[&claim.party]
                    .kept
                    .iter()
                    .map(|&(key, ..)| key),
            );
            let awaited = names(&mut lacking.iter().copied());
            let predicament = format!("keeps {kept} and has waited for {awaited} in `{action}`");
            let alike = predicaments
                .iter()
                .filter(|other| **other == predicament)
                .count();
            if alike < 2 && cases.len() < MOST_NAMED {
                cases.push(format!("{agent} {predicament} since time {}", claim.since));
                predicaments.push(predicament);
            }
        }
        let mut agents = cases.join(", ");
        if stuck.len() > cases.len() {
            _ = write!(agents, ", and {} more", stuck.len() - cases.len());
        }
        self.report(Error::new(
            ErrorKind::Deadlock { agents },
            self.now(),
            None,
            caller,
        ));
    }
}
