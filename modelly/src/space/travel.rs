//! The spaces that an action can travel through, and where a traveller has got to.

use super::state::{Cell, Destination};
use super::{Continuous, Grid};
use crate::action::state::Task;
use crate::declare::{ActionSet, Agent};
use crate::world::{Context, Id};

/// What `travels` can name.
#[diagnostic::on_unimplemented(
    message = "a `{A}` cannot travel through `{Self}`",
    label = "expected a `Grid<{A}>` or a `Continuous<{A}>`",
    note = "nobody stands on a `Network`: take the nodes of its `shortest_path`, and give each edge an action with that edge's `duration`"
)]
#[doc(hidden)]
pub trait Terrain<A> {
    type Place;

    fn destination(self, place: Self::Place) -> Destination;
}

#[diagnostic::do_not_recommend]
impl<A: Agent> Terrain<A> for Grid<A> {
    type Place = Cell;

    #[inline]
    fn destination(self, cell: Cell) -> Destination {
        Destination::Cell(self.key, cell)
    }
}

#[diagnostic::do_not_recommend]
impl<A: Agent, const D: usize> Terrain<A> for Continuous<A, D> {
    type Place = [f64; D];

    #[inline]
    fn destination(self, position: [f64; D]) -> Destination {
        match position[..] {
            [x, y] => Destination::Plane(self.key, [x, y]),
            [x, y, z] => Destination::Volume(self.key, [x, y, z]),
            _ => unreachable!("a space has two or three dimensions"),
        }
    }
}

impl<A: Agent> Grid<A> {
    /// As [`cell_of`](Self::cell_of), but one whose action `travels` is where it would stand if it
    /// were interrupted now. That changes with time alone, so a condition cannot ask.
    #[track_caller]
    pub fn cell_now(self, context: &impl Context<Model = A::Model>, id: Id<A>) -> Option<Cell> {
        match trip(context, id) {
            Some((Destination::Cell(key, to), share)) if key == self.key => {
                self.state(context.world()).halt(id.slot, to, share)
            }
            _ => self.cell_of(context, id),
        }
    }
}

impl<A: Agent, const D: usize> Continuous<A, D> {
    /// As [`position_of`](Self::position_of), but one whose action `travels` is where it would stand
    /// if it were interrupted now. That changes with time alone, so a condition cannot ask.
    #[track_caller]
    pub fn position_now(
        self,
        context: &impl Context<Model = A::Model>,
        id: Id<A>,
    ) -> Option<[f64; D]> {
        let halt = |to: &[f64], share| {
            let bins = self.state(context.world());
            bins.halt(id.slot, to.try_into().ok()?, share)
        };
        let on_the_way = match trip(context, id) {
            Some((Destination::Plane(key, to), share)) if key == self.key => halt(&to, share),
            Some((Destination::Volume(key, to), share)) if key == self.key => halt(&to, share),
            _ => None,
        };
        on_the_way.or(self.position_of(context, id))
    }
}

/// Where an agent is travelling, and the share of the way that it has gone since it last set out.
fn trip<A: Agent>(
    context: &impl Context<Model = A::Model>,
    id: Id<A>,
) -> Option<(Destination, f64)> {
    let population = context.world().population::<A>();
    let activity = (population.contains(id)).then(|| population.activity(id.slot))?;
    let Task::Running(data) = &activity.task else {
        return None;
    };
    let share = activity.record.share_of_attempt(context.now());
    Some((data.destination(context)?, share))
}
