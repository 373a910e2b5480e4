//! Changing two agents at once.

use super::{Id, Live, World};
use crate::declare::{Agent, Model};

impl<M: Model> World<M> {
    /// Both agents exist, and they are not the same one.
    pub(super) fn change_pair<A: Agent<Model = M>, B: Agent<Model = M>, T>(
        &mut self,
        (one, other): (Id<A>, Id<B>),
        change: impl FnOnce(&mut A, &mut B) -> T,
    ) -> T {
        // A mutable deref is what tells conditions and spaces of a change.
        let _: &mut A = &mut Live::new(self, one.slot);
        // A census follows one change at a time, so the first agent is out of it meanwhile.
        let mut first =
            A::population_mut(&mut self.populations).lend(one.slot, &mut self.subscriptions);
        let result = change(&mut first, &mut Live::new(self, other.slot));
        A::population_mut(&mut self.populations).take_back(
            one.slot,
            first,
            &mut self.subscriptions,
        );
        result
    }
}
