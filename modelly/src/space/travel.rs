use std::panic::Location;

use super::{Continuous, Grid};
use crate::action::{Action, Declared};
use crate::data::Fields;
use crate::geometry::{Cell, length};
use crate::random::{BadParameter, Check, Delay, Rng};
use crate::world::{Agent, Live, Outline};

/// The action of going to a place in a straight line. List it with the space's type:
/// `#[agent(actions(Travel<Continuous<Ship>>))]`.
///
/// It takes the distance divided by the speed. The traveller counts as being where it set out
/// until it arrives or is interrupted, and then stands where its progress puts it: on a grid in the
/// nearest cell, or the last before that with room.
///
/// A trip that is resumed goes on from there, and fails its requirement if the traveller has moved
/// since. It fails at its end if the cell has no room, or the traveller has left the space. A bad
/// speed or destination, or a traveller that is not in the space, is an error at the start.
///
/// ```
/// use modelly::prelude::*;
///
/// #[model(agents(Ship))]
/// struct Ocean {
///     sea: Continuous<Ship>,
/// }
///
/// #[agent(actions(Travel<Continuous<Ship>>))]
/// struct Ship;
///
/// let mut sim = Simulation::new(Ocean { sea: Continuous::bounded([100.0, 100.0]) }, 1);
/// let sea = sim.model().sea;
/// let mut ship = sim.spawn(Ship);
/// sea.place(&mut ship, [0.0, 0.0]);
/// ship.start_action(Travel::new(sea, [30.0, 40.0], 5.0));
/// let id = ship.id();
///
/// sim.run_until(5.0)?;
/// sim.get_mut(id).unwrap().cancel_action();
/// assert_eq!(sea.position_of(&sim, id), Some([15.0, 20.0]));
/// # Ok::<(), modelly::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
#[cfg_attr(feature = "checkpoints", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(
    feature = "checkpoints",
    serde(
        bound = "S: serde::Serialize + serde::de::DeserializeOwned, S::Place: serde::Serialize + serde::de::DeserializeOwned"
    )
)]
pub struct Travel<S: Terrain> {
    space: S,
    to: S::Place,
    speed: f64,
    priority: f64,
    /// Where the trip began, and where its latest attempt ended.
    from: Option<S::Place>,
    halt: Option<S::Place>,
}

impl<S: Terrain> Travel<S> {
    /// A trip to a cell or a position, at so many cells or units of length per unit of time.
    pub fn new(space: S, to: S::Place, speed: f64) -> Self {
        Self {
            space,
            to,
            speed,
            priority: 0.0,
            from: None,
            halt: None,
        }
    }

    /// The same trip at a priority other than 0.
    pub fn with_priority(self, priority: f64) -> Self {
        Self { priority, ..self }
    }

    /// Where it leads.
    pub fn destination(&self) -> S::Place {
        self.to
    }

    fn time(&self, agent: &Live<'_, S::Agent>) -> Result<f64, BadParameter> {
        Check("Travel").positive("speed", self.speed)?;
        let distance = self
            .space
            .locate(agent)
            .and_then(|from| self.space.span(from, self.to));
        let distance = distance.ok_or(BadParameter {
            of: "Travel",
            name: "distance",
            value: f64::NAN,
            expected: "known: the traveller and its destination must both be in the space",
        })?;
        Ok(distance / self.speed)
    }
}

impl<S: Terrain> Fields for Travel<S> {
    type All = Self;

    fn all(&self) -> &Self {
        self
    }

    fn from_all(all: Self) -> Self {
        all
    }
}

/// A duration that may have been refused.
struct Checked(Result<f64, BadParameter>);

impl Delay for Checked {
    fn sample(&self, _: &mut Rng) -> Result<f64, BadParameter> {
        self.0
    }
}

#[diagnostic::do_not_recommend]
impl<S: Terrain> Declared<S::Agent> for Travel<S> {
    const NAME: &'static str = "Travel";
    const OUTLINE: Outline = Outline {
        claims: false,
        has_condition: false,
        has_patience: false,
        may_filter: false,
        releases: false,
        successors: &[],
        location: Location::caller(),
    };

    fn duration(&self, agent: &Live<'_, S::Agent>) -> impl Delay {
        Checked(self.time(agent))
    }

    fn priority(&self, _: &Live<'_, S::Agent>) -> f64 {
        self.priority
    }

    fn can_start(&self, agent: &Live<'_, S::Agent>) -> bool {
        self.from.is_none() || (self.halt.is_some() && self.space.locate(agent) == self.halt)
    }

    fn can_complete(&self, agent: &Live<'_, S::Agent>) -> bool {
        self.space.locate(agent).is_some() && self.space.has_room(agent, self.to)
    }
}

impl<S: Terrain> Action<S::Agent> for Travel<S> {
    fn on_start(&mut self, agent: &mut Live<'_, S::Agent>) {
        self.from = self.from.or(self.space.locate(agent));
    }

    fn on_complete(&mut self, agent: &mut Live<'_, S::Agent>) {
        self.space.put(agent, self.to);
    }

    fn on_interrupt(&mut self, agent: &mut Live<'_, S::Agent>, progress: f64) {
        if let (Some(from), Some(_)) = (self.from, self.space.locate(agent))
            && let Some(place) = self.space.stop(agent, from, self.to, progress)
        {
            self.space.put(agent, place);
        }
        self.halt = self.space.locate(agent);
    }
}

/// A space that can be travelled through: a [`Grid`] or a [`Continuous`] one.
pub trait Terrain: Copy {
    /// The type of the agents in it.
    type Agent: Agent;
    /// A cell or a position.
    type Place: Copy + PartialEq + std::fmt::Debug;

    #[doc(hidden)]
    fn locate(self, agent: &Live<'_, Self::Agent>) -> Option<Self::Place>;

    /// The distance, if the space has the destination.
    #[doc(hidden)]
    fn span(self, from: Self::Place, to: Self::Place) -> Option<f64>;

    #[doc(hidden)]
    fn has_room(self, agent: &Live<'_, Self::Agent>, place: Self::Place) -> bool;

    /// Where an agent can stand after a `share` of the way.
    #[doc(hidden)]
    fn stop(
        self,
        agent: &Live<'_, Self::Agent>,
        from: Self::Place,
        to: Self::Place,
        share: f64,
    ) -> Option<Self::Place>;

    #[doc(hidden)]
    fn put(self, agent: &mut Live<'_, Self::Agent>, place: Self::Place);
}

impl<A: Agent> Terrain for Grid<A> {
    type Agent = A;
    type Place = Cell;

    fn locate(self, agent: &Live<'_, A>) -> Option<Cell> {
        self.cell(agent)
    }

    fn span(self, from: Cell, to: Cell) -> Option<f64> {
        let offset = self.lattice.offset(from, self.lattice.resolve(to).ok()?);
        Some(length(offset.map(f64::from)))
    }

    fn has_room(self, agent: &Live<'_, A>, cell: Cell) -> bool {
        self.admit(agent, cell).is_ok()
    }

    fn stop(self, agent: &Live<'_, A>, from: Cell, to: Cell, share: f64) -> Option<Cell> {
        let (step, to) = (self.span(from, to)?.recip(), self.lattice.resolve(to).ok()?);
        let back = |&share: &f64| (share > 0.0).then(|| (share - step).max(0.0));
        std::iter::successors(Some(share), back)
            .map(|share| self.lattice.between(from, to, share))
            .find(|&cell| self.has_room(agent, cell))
    }

    fn put(self, agent: &mut Live<'_, A>, cell: Cell) {
        self.place(agent, cell);
    }
}

impl<A: Agent, const D: usize> Terrain for Continuous<A, D> {
    type Agent = A;
    type Place = [f64; D];

    fn locate(self, agent: &Live<'_, A>) -> Option<[f64; D]> {
        self.position(agent)
    }

    fn span(self, from: [f64; D], to: [f64; D]) -> Option<f64> {
        self.contains(to).then(|| self.distance(from, to))
    }

    fn has_room(self, _: &Live<'_, A>, _: [f64; D]) -> bool {
        true
    }

    fn stop(self, _: &Live<'_, A>, from: [f64; D], to: [f64; D], share: f64) -> Option<[f64; D]> {
        Some(
            self.extent
                .between(from, self.extent.resolve(to).ok()?, share),
        )
    }

    fn put(self, agent: &mut Live<'_, A>, position: [f64; D]) {
        self.place(agent, position);
    }
}
