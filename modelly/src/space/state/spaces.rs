//! The tables that hold every space, and the aspects of a space that a condition can subscribe to.

use std::any::Any;

use super::{Adjacency, Bins, Cell, Occupancy};
use crate::condition::state::Source;
use crate::support::{PartKey, PartTable};

#[derive(Clone, Default)]
pub(crate) struct Spaces {
    pub grids: PartTable<Occupancy>,
    /// Each is a `Vec` of the layer's values, row by row.
    pub layers: PartTable<Box<dyn Values>>,
    pub networks: PartTable<Adjacency>,
    pub(crate) planes: PartTable<Bins<2>>,
    pub(crate) volumes: PartTable<Bins<3>>,
    /// Each space that holds agents, with their kind.
    pub homes: Vec<(u16, Home)>,
}

#[derive(Clone, Copy)]
pub(crate) enum Home {
    Grid(PartKey),
    Network(PartKey),
    Plane(PartKey),
    Volume(PartKey),
}

/// Where an action that `travels` leads.
#[derive(Clone, Copy)]
#[doc(hidden)]
pub enum Destination {
    Cell(PartKey, Cell),
    Plane(PartKey, [f64; 2]),
    Volume(PartKey, [f64; 3]),
}

pub(crate) trait Values: Any + Send {
    fn duplicate(&self) -> Box<dyn Values>;
}

impl<T: Copy + Send + 'static> Values for Vec<T> {
    fn duplicate(&self) -> Box<dyn Values> {
        Box::new(self.clone())
    }
}

impl Clone for Box<dyn Values> {
    fn clone(&self) -> Self {
        (**self).duplicate()
    }
}

/// What a condition can read of a space.
#[derive(Clone, Copy)]
pub(crate) enum Aspect {
    /// The cell of one agent.
    Cell,
    /// Who is in one cell.
    Occupants,
    /// One cell of a layer.
    Value,
    AnyValue,
    /// The edges of one agent.
    Edges,
    AnyEdge,
    /// The position of one agent.
    Position,
    /// The points in one bin.
    Bin,
    /// How a continuous space is cut into bins.
    Binning,
}

impl Aspect {
    #[inline]
    pub fn of(self, space: PartKey, index: u32) -> Source {
        Source::space(self as u8, space.index, index)
    }
}

impl Spaces {
    /// The table of continuous spaces with `D` dimensions. The choice and the downcast compile away.
    #[inline(always)]
    pub fn bins<const D: usize>(&self) -> &PartTable<Bins<D>> {
        let table: &dyn Any = if D == 2 { &self.planes } else { &self.volumes };
        table
            .downcast_ref()
            .expect("there are two or three dimensions")
    }

    #[inline(always)]
    pub fn bins_mut<const D: usize>(&mut self) -> &mut PartTable<Bins<D>> {
        let table: &mut dyn Any = if D == 2 {
            &mut self.planes
        } else {
            &mut self.volumes
        };
        table
            .downcast_mut()
            .expect("there are two or three dimensions")
    }

    /// Marks an agent's tag unknown in every grid, before its counted fields change.
    #[inline]
    pub fn expect_change(&self, kind: u16, slot: u32) {
        for &(of, home) in &self.homes {
            if let Home::Grid(key) = home
                && of == kind
                && let Some(tags) = self.grids.get(key).tags()
            {
                tags.forget(slot);
            }
        }
    }

    /// Prefetches the surroundings of the agents in `turns`, whose turns are coming in that order.
    #[inline]
    pub fn warm(&self, kind: u16, turns: [u32; 4], warm_slot: impl Fn(u32) + Copy) {
        let [_, later_turns @ ..] = turns;
        for &(_, home) in self.homes.iter().filter(|&&(of, _)| of == kind) {
            match home {
                Home::Grid(key) => self.grids.get(key).warm(later_turns, warm_slot),
                Home::Network(key) => self.networks.get(key).warm(later_turns[0]),
                Home::Plane(key) => self.planes.get(key).warm(turns, warm_slot),
                Home::Volume(key) => self.volumes.get(key).warm(turns, warm_slot),
            }
        }
    }
}
