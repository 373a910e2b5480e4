//! Visiting the agents of a type in random order, and drawing one of them at random.

use super::{Live, Population, World};
use crate::declare::{Agent, Host};
use crate::random::{below, shuffle};
use crate::support::prefetch;

impl<'w, H: Host> Live<'w, H> {
    #[inline]
    pub(super) fn visit_shuffled<A: Agent<Model = H::Model>>(
        self,
        mut visit: impl FnMut(&mut Live<'_, A>),
    ) {
        /// A population smaller than this fits in the cache, and is not worth prefetching.
        const MANY: usize = 1 << 15;

        let Live { world, stream, .. } = self;
        let mut order = living(world.population::<A>());
        shuffle(world.streams.get(stream), &mut order);

        for (turn, &slot) in order.iter().enumerate() {
            if order.len() >= MANY {
                warm::<A>(world, &order[turn..]);
            }
            // No slot is freed while a handle exists, so an agent spawned meanwhile cannot take a
            // turn.
            if world.population::<A>().slot(slot).exists() {
                visit(&mut Live {
                    world,
                    slot,
                    stream,
                });
            }
        }
    }

    #[expect(clippy::cast_possible_truncation, reason = "slots fit a u32")]
    pub(super) fn draw_agent<A: Agent<Model = H::Model>>(self) -> Option<Live<'w, A>> {
        let Live { world, stream, .. } = self;
        let (population, rng) = (A::population(&world.populations), world.streams.get(stream));
        if population.count == 0 {
            return None;
        }
        let slot = if let Some(listed) = population.survivors() {
            listed[below(rng, listed.len() as u32) as usize]
        } else {
            let mut draws = std::iter::repeat_with(|| below(rng, population.slots.len() as u32));
            draws.find(|&slot| population.slot(slot).exists())?
        };
        Some(Live {
            world,
            slot,
            stream,
        })
    }
}

/// The slots of the agents that exist.
#[inline]
#[expect(clippy::cast_possible_truncation, reason = "slots fit a u32")]
fn living<A: Agent>(population: &Population<A>) -> Vec<u32> {
    if population.count == population.slots.len() {
        return (0..population.count as u32).collect();
    }
    if let Some(listed) = population.survivors() {
        return listed.to_vec();
    }
    let (mut living, mut count) = (vec![0; population.count + 1], 0);
    // This avoids a branch, since the processor cannot predict which slots are free.
    for (slot, state) in (0..).zip(population.slots.iter()) {
        living[count] = slot;
        count += usize::from(state.exists());
    }
    living.truncate(count);
    living
}

/// Prefetches what the coming turns will read. It is a pipeline, since each stage finds its addresses
/// in the memory that the stage before it fetched.
#[inline(never)]
fn warm<A: Agent>(world: &World<A::Model>, coming: &[u32]) {
    /// How many turns lie between stages, to give each fetch time to arrive.
    const LEAD: usize = 8;

    if coming.len() > 4 * LEAD {
        let (population, turns) = (
            world.population::<A>(),
            [1, 2, 3, 4].map(|stage| coming[stage * LEAD]),
        );
        population.warm(turns[1], false);
        let warm_slot = |slot: u32| prefetch(population.slots.get(slot as usize));
        world.parts.spaces.warm(A::KIND, turns, warm_slot);
    }
}
