//! Moving agents and changing edges, and telling the conditions that read them.

use std::panic::Location;

use super::state::{Aspect, Cell, Course, Home, Marks};
use crate::condition::state::Source;
use crate::declare::Model;
use crate::error::{Error, ErrorKind};
use crate::support::{AgentKey, PartKey};
use crate::world::World;

impl<M: Model> World<M> {
    /// Asks for the conditions that read these sources to be reviewed after this event.
    #[inline(always)]
    pub(crate) fn announce<const N: usize>(&mut self, sources: impl FnOnce() -> [Source; N]) {
        if !self.subscriptions.is_empty() {
            self.announce_each(&sources());
        }
    }

    #[inline(never)]
    fn announce_each(&mut self, sources: &[Source]) {
        for &source in sources {
            self.subscriptions.notify(source);
        }
        self.unreviewed = true;
    }

    /// Moves an agent to a cell that has room, or off the grid.
    #[inline(always)]
    pub(crate) fn set_cell(&mut self, key: PartKey, slot: u32, cell: Option<Cell>) {
        let grid = self.parts.spaces.grids.get_mut(key);
        let left = grid.put(slot, cell);
        if grid.marks.raised() != 0 {
            self.follow_move(key, slot, [left, cell]);
        }
    }

    /// Brings up to date whatever depends on who is in a grid's cells.
    #[inline(never)]
    pub(crate) fn follow_move(
        &mut self,
        key: PartKey,
        slot: u32,
        cells @ [left, entered]: [Option<Cell>; 2],
    ) {
        if let Some(tags) = self.parts.tags.grids.get_mut(key).get_mut() {
            tags.put(slot, entered);
        }
        let grid = self.parts.spaces.grids.get_mut(key);
        let (marks, lattice) = (grid.marks.raised(), grid.lattice());
        if marks & Marks::INDEXED != 0 {
            self.parts.spaces.note_move(key, slot, cells);
        }
        if marks & Marks::FOLLOWED != 0
            && let (Some(left), Some(entered)) = (left.or(entered), entered.or(left))
        {
            self.announce_move(key, slot, cells);
            let occupants = |cell| Aspect::Occupants.of(key, lattice.index(cell));
            self.announce(|| {
                [
                    Aspect::Cell.of(key, slot),
                    occupants(left),
                    occupants(entered),
                ]
            });
        }
    }

    /// Puts an agent on a course from a resolved position, or takes it out of the space.
    #[inline(never)]
    pub(crate) fn set_course<const D: usize>(
        &mut self,
        key: PartKey,
        slot: u32,
        course: Option<Course<D>>,
    ) {
        let points = self.parts.spaces.points_mut::<D>().get_mut(key);
        let (left, slack, margin) = (points.anchor(slot), points.slack(), points.margin());
        points.put(slot, course);
        if points.marks.raised() == 0 {
            return;
        }
        for anchor in left.into_iter().chain(course.map(|course| course.anchor)) {
            for tile in points.tiles_at(anchor) {
                self.subscriptions.notify(Aspect::Tile.of(key, tile));
            }
        }
        if points.margin() > margin {
            self.subscriptions.notify(Aspect::Slack.of(key, 1));
        }
        if points.slack() > slack {
            self.subscriptions.notify(Aspect::Slack.of(key, 0));
        }
        self.announce(|| [Aspect::Position.of(key, slot)]);
    }

    pub(crate) fn announce_edge(&mut self, key: PartKey, from: u32, to: u32) {
        let edges = |slot| Aspect::Edges.of(key, slot);
        self.announce(|| [edges(from), edges(to), Aspect::AnyEdge.of(key, 0)]);
    }

    pub(crate) fn isolate(&mut self, key: PartKey, slot: u32) {
        let network = self.parts.spaces.networks.get_mut(key);
        network.isolate(slot, |end| {
            self.subscriptions.notify(Aspect::Edges.of(key, end));
        });
        self.announce_edge(key, slot, slot);
    }

    /// Takes a removed agent out of every space.
    #[inline]
    pub(crate) fn leave_spaces(&mut self, kind: u16, slot: u32) {
        for index in 0..self.parts.spaces.homes.len() {
            match self.parts.spaces.homes[index] {
                (of, _) if of != kind => {}
                (_, Home::Grid(key)) => self.set_cell(key, slot, None),
                (_, home) => self.leave(home, slot),
            }
        }
        if !self.parts.spaces.whereabouts.is_empty() {
            self.forget_whereabouts(AgentKey { kind, slot });
        }
    }

    #[inline(never)]
    pub(crate) fn leave(&mut self, home: Home, slot: u32) {
        match home {
            Home::Grid(key) => self.set_cell(key, slot, None),
            Home::Network(key) => {
                self.isolate(key, slot);
                self.close_node(key, slot);
            }
            Home::Plane(key) => self.set_course::<2>(key, slot, None),
            Home::Volume(key) => self.set_course::<3>(key, slot, None),
        }
    }

    #[inline(never)]
    fn forget_whereabouts(&mut self, agent: AgentKey) {
        let all = (agent, Home::Grid(PartKey::at(0)))..=(agent, Home::Volume(PartKey::LOOSE));
        while let Some((&(_, home), _)) = self.parts.spaces.whereabouts.range(all.clone()).next() {
            self.parts.spaces.whereabouts.remove(&(agent, home));
            if let Home::Network(key) = home {
                self.announce(|| [Aspect::Node.of(key, agent.slot)]);
            }
        }
    }

    #[cold]
    pub(crate) fn misread(&self, cause: ErrorKind, location: &'static Location<'static>) {
        self.report(Error::new(cause, self.now(), None, location));
    }
}
