use std::any::Any;

use smallvec::SmallVec;

use crate::cache::prefetch;

/// What an edge of a [`Network`](crate::Network) can carry.
#[diagnostic::on_unimplemented(
    message = "an edge cannot carry `{Self}`",
    label = "must be `Clone`, with no `Cell`, `RefCell` or `Rc` in it"
)]
pub trait EdgeData: Clone + Send + Sync + 'static {}

#[diagnostic::do_not_recommend]
impl<E: Clone + Send + Sync + 'static> EdgeData for E {}

/// Which of a node's edges. Without direction, both mean all.
#[derive(Clone, Copy)]
pub(crate) enum Direction {
    Out,
    In,
}

impl Direction {
    fn opposite(self) -> Self {
        match self {
            Self::Out => Self::In,
            Self::In => Self::Out,
        }
    }
}

/// The other ends of some of a node's edges. Up to 14 lie in the row's own cache line.
#[derive(Clone, Default)]
#[repr(align(64))]
struct Row(SmallVec<[u32; 14]>);

/// A graph without parallel edges. Each edge is listed, with its data, at both ends.
pub(crate) struct Adjacency {
    directed: bool,
    /// One for each node or, with direction, two.
    rows: Vec<Row>,
    /// A `Vec<Vec<E>>` of the same shape as `rows`.
    data: Box<dyn Data>,
    edges: usize,
}

/// What is done with edge data by code that does not know its type.
trait Data: Any + Send {
    fn swap_remove(&mut self, row: usize, rank: usize);
    fn duplicate(&self) -> Box<dyn Data>;
}

impl<E: EdgeData> Data for Vec<Vec<E>> {
    fn swap_remove(&mut self, row: usize, rank: usize) {
        self[row].swap_remove(rank);
    }

    fn duplicate(&self) -> Box<dyn Data> {
        Box::new(self.clone())
    }
}

impl Clone for Adjacency {
    fn clone(&self) -> Self {
        Self {
            rows: self.rows.clone(),
            data: self.data.duplicate(),
            ..*self
        }
    }
}

impl Adjacency {
    const FOREIGN: &str = "a handle is used with the simulation that it joined";

    pub fn new<E: EdgeData>(directed: bool) -> Self {
        Self {
            directed,
            rows: Vec::new(),
            data: Box::new(Vec::<Vec<E>>::new()),
            edges: 0,
        }
    }

    pub fn edges(&self) -> usize {
        self.edges
    }

    #[inline]
    fn row(&self, node: u32, direction: Direction) -> usize {
        if self.directed {
            2 * node as usize + direction as usize
        } else {
            node as usize
        }
    }

    #[inline]
    pub fn ends(&self, node: u32, direction: Direction) -> &[u32] {
        self.rows
            .get(self.row(node, direction))
            .map_or(&[], |row| &row.0)
    }

    /// In the order of `ends`.
    #[inline]
    pub fn data<E: EdgeData>(&self, node: u32, direction: Direction) -> &[E] {
        let data: &dyn Any = &*self.data;
        let data: &Vec<Vec<E>> = data.downcast_ref().expect(Self::FOREIGN);
        data.get(self.row(node, direction))
            .map_or(&[], Vec::as_slice)
    }

    fn rank(&self, node: u32, direction: Direction, end: u32) -> Option<usize> {
        self.ends(node, direction)
            .iter()
            .position(|&each| each == end)
    }

    /// The end of an edge that has fewer, so that an edge to a hub costs no more to find.
    fn nearer(&self, from: u32, to: u32) -> (u32, Direction, u32) {
        if self.ends(from, Direction::Out).len() <= self.ends(to, Direction::In).len() {
            (from, Direction::Out, to)
        } else {
            (to, Direction::In, from)
        }
    }

    pub fn edge<E: EdgeData>(&self, from: u32, to: u32) -> Option<&E> {
        let (node, direction, end) = self.nearer(from, to);
        Some(&self.data(node, direction)[self.rank(node, direction, end)?])
    }

    /// Adds an edge, or replaces its data.
    pub fn connect<E: EdgeData>(&mut self, from: u32, to: u32, value: E) {
        let (node, direction, end) = self.nearer(from, to);
        let is_new = self.rank(node, direction, end).is_none();
        if self.directed || from != to {
            self.write(to, Direction::In, from, value.clone(), is_new);
        }
        self.write(from, Direction::Out, to, value, is_new);
        self.edges += usize::from(is_new);
    }

    fn write<E: EdgeData>(
        &mut self,
        node: u32,
        direction: Direction,
        end: u32,
        value: E,
        is_new: bool,
    ) {
        let row = self.row(node, direction);
        let rank = (!is_new).then(|| self.rank(node, direction, end)).flatten();
        let data: &mut dyn Any = &mut *self.data;
        let data: &mut Vec<Vec<E>> = data.downcast_mut().expect(Self::FOREIGN);
        if row >= self.rows.len() {
            self.rows.resize_with(row + 1, Row::default);
            data.resize_with(row + 1, Vec::new);
        }
        if let Some(rank) = rank {
            data[row][rank] = value;
        } else {
            self.rows[row].0.push(end);
            data[row].push(value);
        }
    }

    /// True if there was such an edge.
    pub fn disconnect(&mut self, from: u32, to: u32) -> bool {
        let rank = self.rank(from, Direction::Out, to);
        rank.map(|rank| self.cut(from, Direction::Out, rank))
            .is_some()
    }

    /// Removes all of a node's edges, and tells `parted` the other end of each.
    pub fn isolate(&mut self, node: u32, mut parted: impl FnMut(u32)) {
        for direction in [Direction::Out, Direction::In] {
            while let Some(last) = self.ends(node, direction).len().checked_sub(1) {
                parted(self.cut(node, direction, last));
            }
        }
    }

    /// Removes an edge at both ends, and returns the other.
    fn cut(&mut self, node: u32, direction: Direction, rank: usize) -> u32 {
        let end = self.erase(self.row(node, direction), rank);
        // A loop without direction was listed once.
        if let Some(rank) = self.rank(end, direction.opposite(), node) {
            self.erase(self.row(end, direction.opposite()), rank);
        }
        self.edges -= 1;
        end
    }

    fn erase(&mut self, row: usize, rank: usize) -> u32 {
        self.data.swap_remove(row, rank);
        self.rows[row].0.swap_remove(rank)
    }

    #[inline]
    pub fn warm(&self, node: u32) {
        prefetch(self.rows.get(self.row(node, Direction::Out)));
    }
}
