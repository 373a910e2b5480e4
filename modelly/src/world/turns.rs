//! Taking the agents of a type at random.

use super::{Agent, Host, Live};
use crate::random::{below, shuffle};

impl<'w, H: Host> Live<'w, H> {
    #[inline]
    pub(super) fn visit_shuffled<A: Agent<Model = H::Model>>(
        self,
        mut visit: impl FnMut(&mut Live<'_, A>),
    ) {
        /// Fewer agents than this stay in the cache.
        const MANY: usize = 1 << 15;
        /// How many turns a fetch from memory is given.
        const LEAD: usize = 4;

        let Live { world, stream, .. } = self;
        let population = world.population::<A>();
        let mut order = vec![0; population.count + 1];
        let mut count = 0;
        // Without a branch, since which slots are free cannot be predicted.
        for (slot, state) in (0..).zip(&population.slots) {
            order[count] = slot;
            count += usize::from(state.exists());
        }
        order.truncate(count);
        shuffle(world.streams.get(stream), &mut order);

        for (turn, &slot) in order.iter().enumerate() {
            if count >= MANY
                && let Some(&later) = order.get(turn + 2 * LEAD)
            {
                world.population::<A>().warm(later);
                world.parts.spaces.warm(A::KIND, order[turn + LEAD], later);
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
        let mut draws = std::iter::repeat_with(|| below(rng, population.slots.len() as u32));
        let slot = draws.find(|&slot| population.slot(slot).exists())?;
        Some(Live {
            world,
            slot,
            stream,
        })
    }
}
