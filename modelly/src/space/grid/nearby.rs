//! The agents that a query of a grid finds.

use crate::declare::Agent;
use crate::space::state::Occupants;
use crate::space::{Neighbour, Sees};
use crate::world::Roster;

pub(super) struct Nearby<'w, A: Agent, L> {
    pub look: &'w L,
    pub roster: Roster<'w, A>,
    pub slots: NearbySlots<'w>,
}

#[derive(Clone)]
pub(super) enum NearbySlots<'w> {
    /// A condition's commonest query: the slot plus one, or else zero, in each cell next to its host's.
    Adjacent([u32; 8]),
    /// Any others around a condition's host, which it follows already.
    Followed(Occupants<'w>),
    Unfollowed(Occupants<'w>),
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
        let Self { look, roster, .. } = *self;
        let subscribes = L::FOLLOWS && matches!(self.slots, NearbySlots::Unfollowed(_));
        #[inline(always)]
        move |slot| {
            if subscribes {
                Neighbour::new(look, slot, ())
            } else {
                Neighbour::unfollowed(roster, slot, ())
            }
        }
    }
}

impl<'w, A: Agent, L: Sees<A>> Iterator for Nearby<'w, A, L> {
    type Item = Neighbour<'w, A>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let slot = match &mut self.slots {
            NearbySlots::Adjacent(links) => {
                let mut links = links.iter_mut().map(std::mem::take);
                links.find_map(|link| link.checked_sub(1))
            }
            NearbySlots::Followed(slots) | NearbySlots::Unfollowed(slots) => slots.next(),
        };
        slot.map(self.finder())
    }

    /// A condition is compiled in several places, and its loop is inlined in each only if it is small. So all
    /// but its commonest case is kept apart.
    #[inline(always)]
    fn fold<B, F: FnMut(B, Self::Item) -> B>(self, mut folded: B, mut visit: F) -> B {
        let find = self.finder();
        match self.slots {
            NearbySlots::Adjacent(links) if L::FOLLOWS => {
                for link in links {
                    if let Some(slot) = link.checked_sub(1) {
                        folded = visit(folded, Neighbour::unfollowed(self.roster, slot, ()));
                    }
                }
                folded
            }
            NearbySlots::Adjacent(_) => unreachable!("only a condition follows its surroundings"),
            NearbySlots::Followed(slots) | NearbySlots::Unfollowed(slots) => {
                if L::FOLLOWS {
                    return fold_apart(slots, folded, move |folded, slot| {
                        visit(folded, find(slot))
                    });
                }
                slots.fold(
                    folded,
                    #[inline(always)]
                    |folded, slot| visit(folded, find(slot)),
                )
            }
        }
    }
}

#[inline(never)]
fn fold_apart<B>(slots: Occupants<'_>, folded: B, visit: impl FnMut(B, u32) -> B) -> B {
    slots.fold(folded, visit)
}
