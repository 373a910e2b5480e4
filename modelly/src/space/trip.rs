//! Actions that travel. A trip is a straight line from where the agent stands. The agent is moved only
//! when the trip ends or is interrupted, so a space stores nothing about it.

use super::state::Destination;
use crate::declare::Host;
use crate::error::ErrorKind;
use crate::random::{BadParameter, Check};
use crate::support::PartKey;
use crate::world::Live;

impl<H: Host> Live<'_, H> {
    pub(crate) fn travel_time(&self, to: Destination, speed: f64) -> Result<f64, ErrorKind> {
        let check = Check("travels");
        check.positive("speed", speed)?;
        let (spaces, slot) = (&self.world.parts.spaces, self.slot);
        let distance = match to {
            Destination::Cell(key, to) => spaces.grids.get(key).distance(slot, to),
            Destination::Plane(key, to) => spaces.bins().get(key).distance(slot, to),
            Destination::Volume(key, to) => spaces.bins().get(key).distance(slot, to),
        };
        let time = distance.ok_or(BadParameter {
            of: check.0,
            name: "distance",
            value: f64::NAN,
            expected: "known: the traveller and its destination must both be in the space",
        })? / speed;
        check.finite("distance / speed", time)?;
        Ok(time)
    }

    /// Moves the agent a `share` of the way, or as far short of that as there is room. True if it is
    /// then at the destination.
    pub(crate) fn travel(&mut self, to: Destination, share: f64) -> bool {
        match to {
            Destination::Cell(key, to) => {
                let grid = self.world.parts.spaces.grids.get(key);
                let Some(cell) = grid.halt(self.slot, to, share) else {
                    return false;
                };
                let has_arrived = grid.lattice().resolve(to) == Ok(cell);
                self.world.set_cell(key, self.slot, Some(cell));
                has_arrived
            }
            Destination::Plane(key, to) => self.glide(key, to, share),
            Destination::Volume(key, to) => self.glide(key, to, share),
        }
    }

    fn glide<const D: usize>(&mut self, key: PartKey, to: [f64; D], share: f64) -> bool {
        let bins = self.world.parts.spaces.bins().get(key);
        let position = bins.halt(self.slot, to, share);
        self.world.set_position(key, self.slot, position);
        position.is_some() && share == 1.0
    }
}
