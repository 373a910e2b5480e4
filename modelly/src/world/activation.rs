//! Taking the agents of a type at random.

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
        /// Fewer agents than this stay in the cache.
        const MANY: usize = 1 << 15;

        let Live { world, stream, .. } = self;
        let mut order = living(world.population::<A>());
        shuffle(world.streams.get(stream), &mut order);

        for (turn, &slot) in order.iter().enumerate() {
            if order.len() >= MANY {
                warm::<A>(world, &order[turn..]);
            }
            // No slot is freed while a handle exists, so a newborn cannot take a turn here.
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
    // Without a branch, since which slots are free cannot be predicted.
    for (slot, state) in (0..).zip(population.slots.iter()) {
        living[count] = slot;
        count += usize::from(state.exists());
    }
    living.truncate(count);
    living
}

/// Starts to fetch what the coming turns will read. Each stage needs what the one before fetched.
#[inline(never)]
fn warm<A: Agent>(world: &World<A::Model>, coming: &[u32]) {
    /// How many turns a fetch from memory is given.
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
