//! The shape of a grid, and the cells that make up a neighbourhood.

use std::ops::Range;

use super::AXES;
use crate::checkpoint::format::{serialize_as_stored, stored_enum, stored_struct};
use crate::error::ErrorKind;
use crate::random::{BadParameter, Check, Rng, below};

/// A cell of a grid, as `[x, y]` from `[0, 0]`.
pub type Cell = [i32; 2];

const KING_MOVES: [[i32; 2]; 8] = [
    [-1, -1],
    [0, -1],
    [1, -1],
    [-1, 0],
    [1, 0],
    [-1, 1],
    [0, 1],
    [1, 1],
];

/// The cells within so many steps of a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Neighbourhood {
    /// A step may be diagonal: 8 cells are one step away.
    Moore(u32),
    /// A step is along an axis: 4 cells are one step away.
    VonNeumann(u32),
    /// Odd rows lie half a cell further along x: 6 cells are one step away. A torus must have an
    /// even height.
    Hexagonal(u32),
}

impl Neighbourhood {
    #[inline]
    pub(crate) fn radius(self) -> u32 {
        let (Self::Moore(radius) | Self::VonNeumann(radius) | Self::Hexagonal(radius)) = self;
        radius
    }

    /// The way to each other cell of the neighbourhood, from a centre in row `y`.
    pub(crate) fn offsets(self, y: i32) -> impl Iterator<Item = [i32; 2]> {
        let radius = self.radius() as i32;
        let rows = (-radius..=radius).flat_map(move |dy| {
            let (left, length) = self.row(radius, y, dy);
            (-left..length - left).map(move |dx| [dx, dy])
        });
        rows.filter(|&offset| offset != [0, 0])
    }

    /// For the row `dy` away from a centre in row `y`: how far left of the centre it starts, and its
    /// length.
    #[inline(always)]
    pub(super) fn row(self, radius: i32, y: i32, dy: i32) -> (i32, i32) {
        match self {
            Self::Moore(_) => (radius, 2 * radius + 1),
            Self::VonNeumann(_) => (radius - dy.abs(), 2 * (radius - dy.abs()) + 1),
            Self::Hexagonal(_) => (radius - dy.abs().midpoint(y & 1), 2 * radius + 1 - dy.abs()),
        }
    }
}

/// The shape of a grid. Cells are numbered row by row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Lattice {
    pub width: u32,
    pub height: u32,
    pub wraps: bool,
}

impl Lattice {
    const MOST_CELLS: u64 = 1 << 28;

    /// Stands in for an invalid shape until the run returns the error.
    pub const POINT: Self = Self {
        width: 1,
        height: 1,
        wraps: true,
    };

    pub fn check(self) -> Result<Self, BadParameter> {
        for (name, side) in ["width", "height"].into_iter().zip(self.sides()) {
            Check("Grid").that(name, side.into(), side > 0, "from 1 to 2^28")?;
        }
        let cells = u64::from(self.width) * u64::from(self.height);
        let fits = cells <= Self::MOST_CELLS;
        Check("Grid").that("width * height", cells as f64, fits, "from 1 to 2^28")?;
        Ok(self)
    }

    #[inline]
    pub fn cells(self) -> u32 {
        self.width * self.height
    }

    #[inline]
    pub fn sides(self) -> [i32; 2] {
        [self.width as i32, self.height as i32]
    }

    #[inline]
    pub fn contains(self, [x, y]: Cell) -> bool {
        (x as u32) < self.width && (y as u32) < self.height
    }

    /// Wraps a cell onto a torus, or checks that it is inside a bounded grid.
    #[inline(always)]
    pub fn resolve(self, cell: Cell) -> Result<Cell, ErrorKind> {
        // The `Result` is built here. If an out-of-line call returned it, every path would pass the
        // cell through memory.
        if self.contains(cell) {
            Ok(cell)
        } else if self.wraps {
            Ok(wrap(cell, self.sides()))
        } else {
            std::hint::cold_path();
            Err(self.outside(cell))
        }
    }

    #[inline(always)]
    fn outside(self, [x, y]: Cell) -> ErrorKind {
        let axis = usize::from((x as u32) < self.width);
        ErrorKind::Outside {
            axis: AXES[axis],
            value: [x, y][axis].into(),
            least: 0.0,
            most: (self.sides()[axis] - 1).into(),
        }
    }

    #[inline]
    pub fn index(self, [x, y]: Cell) -> u32 {
        y as u32 * self.width + x as u32
    }

    #[inline]
    pub fn cell(self, index: u32) -> Cell {
        [(index % self.width) as i32, (index / self.width) as i32]
    }

    #[inline]
    pub fn random_cell(self, rng: &mut Rng) -> Cell {
        [self.width, self.height].map(|side| below(rng, side) as i32)
    }

    /// The shortest way between two cells.
    pub fn offset(self, from: Cell, to: Cell) -> [i32; 2] {
        std::array::from_fn(|axis| {
            let (direct, side) = (to[axis] - from[axis], self.sides()[axis]);
            let round = self.wraps && 2 * direct.abs() > side;
            direct - if round { side * direct.signum() } else { 0 }
        })
    }

    /// The cell at an offset that `offset` gave, or at part of one.
    #[inline(always)]
    pub fn displace(self, [x, y]: Cell, [dx, dy]: [i32; 2]) -> Cell {
        let (cell, [width, height]) = ([x + dx, y + dy], self.sides());
        if self.contains(cell) {
            return cell;
        }
        std::hint::cold_path();
        [fold(cell[0], width), fold(cell[1], height)]
    }

    /// Draws a cell other than `centre` from a Moore neighbourhood, unless an edge clips the square or
    /// it overlaps itself on a torus. This is the fast path for most steps of a random walk.
    #[inline(always)]
    pub fn draw_from_square(
        self,
        centre: Cell,
        reach: Neighbourhood,
        rng: &mut Rng,
    ) -> Option<Cell> {
        let Neighbourhood::Moore(radius @ 1..0x4000) = reach else {
            return None;
        };
        let (side, radius, [x, y]) = (2 * radius + 1, radius as i32, centre);
        let whole = if self.wraps {
            side <= self.width.min(self.height)
        } else {
            self.contains([x - radius, y - radius]) && self.contains([x + radius, y + radius])
        };
        if !whole {
            return None;
        }
        let drawn = below(rng, side * side - 1);
        let offset = if radius == 1 {
            KING_MOVES[drawn as usize]
        } else {
            let drawn = drawn + u32::from(drawn >= side * side / 2);
            [
                (drawn % side) as i32 - radius,
                (drawn / side) as i32 - radius,
            ]
        };
        Some(self.displace(centre, offset))
    }

    /// Checks that the grid can have a neighbourhood of this shape.
    #[inline(always)]
    pub fn allows(self, reach: Neighbourhood) -> Result<(), ErrorKind> {
        if self.wraps && matches!(reach, Neighbourhood::Hexagonal(_)) {
            let even = self.height.is_multiple_of(2);
            ErrorKind::check(
                "height of a hexagonal torus",
                self.height.into(),
                even,
                "even",
            )?;
        }
        Ok(())
    }

    /// Checks that a neighbourhood reaches no further than across the grid.
    pub fn spans(self, reach: Neighbourhood) -> Result<f64, ErrorKind> {
        let fits = reach.radius() <= self.width.max(self.height).min(1 << 10);
        ErrorKind::check(
            "radius",
            reach.radius().into(),
            fits,
            "at most 1024, and the layer's longer side",
        )
    }

    /// The other cells within `reach` of a `centre`, each once.
    #[inline]
    pub fn around(
        self,
        centre: Option<Cell>,
        reach: Neighbourhood,
    ) -> impl Iterator<Item = Cell> + Clone {
        let cells = self.runs(centre, reach).flat_map(move |run| {
            let [x, y] = self.cell(run.start);
            (x..x + run.len() as i32).map(move |x| [x, y])
        });
        cells.filter(move |&cell| Some(cell) != centre)
    }

    /// Checks that the grid allows the neighbourhood, and resolves its centre.
    #[inline(always)]
    pub fn centre(self, cell: Cell, reach: Neighbourhood) -> Result<Cell, ErrorKind> {
        self.allows(reach)?;
        self.resolve(cell)
    }

    /// The numbers of the cells within `reach` of a `centre`, itself included, each once. Without a
    /// centre there are none.
    #[inline(always)]
    pub fn runs(self, centre: Option<Cell>, reach: Neighbourhood) -> CellRuns {
        // No two cells are further apart than this cap, which keeps the sums below from overflowing.
        let radius = reach.radius().min(2 * Self::MOST_CELLS as u32) as i32;
        let height = self.height as i32;
        let (up, down) = match centre {
            None => (0, -1),
            Some(_) if self.wraps => ((height - 1) / 2, height / 2),
            Some([_, y]) => (y, height - 1 - y),
        };
        CellRuns {
            lattice: self,
            centre: centre.unwrap_or([-1, -1]),
            reach,
            radius,
            rows: -radius.min(up)..radius.min(down) + 1,
            wrapped: 0..0,
        }
    }
}

#[inline(never)]
fn wrap([x, y]: Cell, [width, height]: [i32; 2]) -> Cell {
    [x.rem_euclid(width), y.rem_euclid(height)]
}

/// Wraps a coordinate that is less than one side's length outside the grid.
#[inline(always)]
fn fold(coordinate: i32, side: i32) -> i32 {
    // As unsigned numbers, the out-of-range one of each pair is the greater, so `min` needs no branch.
    let (coordinate, side) = (coordinate as u32, side as u32);
    let raised = coordinate.min(coordinate.wrapping_add(side));
    raised.min(raised.wrapping_sub(side)) as i32
}

/// A neighbourhood as runs of consecutive cells: one for each row, or two where it wraps.
#[derive(Clone)]
pub(crate) struct CellRuns {
    lattice: Lattice,
    centre: Cell,
    reach: Neighbourhood,
    radius: i32,
    /// The rows still to come, relative to the centre's row.
    rows: Range<i32>,
    /// The wrapped part of the row just yielded, which comes next.
    wrapped: Range<u32>,
}

impl CellRuns {
    /// The whole neighbourhood has no more cells than this.
    #[inline(always)]
    pub fn most_cells(&self) -> u64 {
        (2 * self.radius as u64 + 1).pow(2)
    }

    /// The first cell and the side of the whole neighbourhood, if it is a square that meets no edge.
    #[inline(always)]
    pub fn square(&self) -> Option<(usize, usize)> {
        let ([x, y], radius, lattice) = (self.centre, self.radius, self.lattice);
        let corner = [x - radius, y - radius];
        let is_square = matches!(self.reach, Neighbourhood::Moore(_))
            && lattice.contains(corner)
            && lattice.contains([x + radius, y + radius]);
        is_square.then(|| (lattice.index(corner) as usize, 2 * radius as usize + 1))
    }

    /// The run of each row, if the neighbourhood meets no edge. With a constant reach, the loop is unrolled.
    #[inline(always)]
    pub fn inner_rows(&self) -> Option<impl Iterator<Item = Range<u32>> + use<>> {
        let Self {
            centre: [x, y],
            radius,
            lattice,
            reach,
            ..
        } = *self;
        let is_inner = lattice.contains([x - radius, y - radius])
            && lattice.contains([x + radius, y + radius]);
        is_inner.then_some(((-radius)..=radius).map(move |row| {
            let (left, count) = reach.row(radius, y, row);
            let first = lattice.index([x - left, y + row]);
            first..first + count as u32
        }))
    }

    /// The columns of one row, before they are clipped or wrapped.
    #[inline(always)]
    fn columns(&self, row: i32) -> Range<i32> {
        let [x, y] = self.centre;
        let (left, count) = self.reach.row(self.radius, y, row);
        x - left..x - left + count
    }
}

impl Iterator for CellRuns {
    type Item = Range<u32>;

    #[inline(always)]
    fn next(&mut self) -> Option<Range<u32>> {
        if !self.wrapped.is_empty() {
            return Some(std::mem::take(&mut self.wrapped));
        }
        let row = self.rows.next()?;
        let Range { start, end } = self.columns(row);
        let ([width, height], mut y) = (self.lattice.sides(), self.centre[1] + row);
        let (mut first, mut last) = (start.max(0), end.min(width));
        if self.lattice.wraps {
            y = fold(y, height);
            let index = |x| self.lattice.index([x, y]);
            if end - start >= width {
                (first, last) = (0, width);
            } else if start < 0 {
                self.wrapped = index(start + width)..index(width);
            } else if end > width {
                self.wrapped = index(0)..index(end - width);
            }
        }
        Some(self.lattice.index([first, y])..self.lattice.index([last, y]))
    }
}

stored_enum! {
    Neighbourhood as StoredNeighbourhood { Moore(radius), VonNeumann(radius), Hexagonal(radius) }
}
serialize_as_stored! { Neighbourhood }
stored_struct! { Lattice as StoredLattice { width, height, wraps } }
