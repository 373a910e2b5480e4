//! The agents that a query of a grid finds.

use crate::declare::Agent;
use crate::space::state::Occupants;
use crate::space::{Neighbour, Sees};
use crate::world::Roster;

pub(super) struct Nearby<'w, A: Agent, L> {
    pub look: &'w L,
    pub roster: Roster<'w, A>,
    pub slots: Occupants<'w>,
    /// Whether a condition that is asking has subscribed to the whole neighbourhood already.
    pub is_followed: bool,
}

impl<A: Agent, L> Clone for Nearby<'_, A, L> {
    fn clone(&self) -> Self {
        Self {
            slots: self.slots.clone(),
            ..*self
        }
    }
}

impl<'w, A: Agent, L: Sees<A>> Nearby<'w, A, L> {
    #[inline(always)]
    fn finder(&self) -> impl Fn(u32) -> Neighbour<'w, A> + use<'w, A, L> {
        let Self {
            look,
            roster,
            is_followed,
            ..
        } = *self;
        #[inline(always)]
        move |slot| {
            if L::FOLLOWS && !is_followed {
                Neighbour::new(look, slot, ())
            } else {
                Neighbour::unfollowed(roster, slot, ())
            }
        }
    }

    #[inline(always)]
    fn fold_any<B>(self, folded: B, mut visit: impl FnMut(B, Neighbour<'w, A>) -> B) -> B {
        let find = self.finder();
        self.slots.fold(
            folded,
            #[inline(always)]
            |folded, slot| visit(folded, find(slot)),
        )
    }

    #[inline(never)]
    fn fold_apart<B>(self, folded: B, visit: impl FnMut(B, Neighbour<'w, A>) -> B) -> B {
        self.fold_any(folded, visit)
    }
}

impl<'w, A: Agent, L: Sees<A>> Iterator for Nearby<'w, A, L> {
    type Item = Neighbour<'w, A>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        self.slots.next().map(self.finder())
    }

    /// A condition is compiled in several places, and its loop is inlined in each only if it is small. So all
    /// but its commonest case is kept apart.
    #[inline(always)]
    fn fold<B, F: FnMut(B, Self::Item) -> B>(self, mut folded: B, mut visit: F) -> B {
        if !L::FOLLOWS {
            return self.fold_any(folded, visit);
        }
        let Some(links) = self.slots.adjacent.filter(|_| self.is_followed) else {
            return self.clone().fold_apart(folded, visit);
        };
        for link in links {
            if let Some(slot) = link.checked_sub(1) {
                folded = visit(folded, Neighbour::unfollowed(self.roster, slot, ()));
            }
        }
        folded
    }
}
