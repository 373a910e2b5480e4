use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::occupancy::Vacancies;
use super::{Bins, Cell, Extent, Lattice, Occupancy};
use crate::stored::{Loaded, damaged, ensure};

impl<const D: usize> Serialize for Extent<D> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (&self.size[..], self.wraps).serialize(serializer)
    }
}

impl<'de, const D: usize> Deserialize<'de> for Extent<D> {
    fn deserialize<R: Deserializer<'de>>(deserializer: R) -> Result<Self, R::Error> {
        let (size, wraps): (Vec<f64>, bool) = Deserialize::deserialize(deserializer)?;
        let size = size
            .try_into()
            .map_err(|_| R::Error::custom("the space has other dimensions"))?;
        Self { size, wraps }.check().map_err(R::Error::custom)
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct StoredGrid {
    lattice: Lattice,
    exclusive: bool,
    /// Within a cell, the latest to arrive comes first.
    occupants: Vec<(u32, Cell)>,
    /// The empty cells in the order in which they are drawn from, once they are listed.
    vacancies: Option<Vec<u32>>,
}

impl Occupancy {
    pub fn occupants(&self) -> impl Iterator<Item = (u32, Cell)> {
        let within = move |cell| {
            self.at(cell)
                .map(move |slot| (slot, self.lattice.cell(cell)))
        };
        (0..self.lattice.cells()).flat_map(within)
    }

    pub fn store(&self) -> StoredGrid {
        StoredGrid {
            lattice: self.lattice,
            exclusive: self.exclusive,
            occupants: self.occupants().collect(),
            vacancies: self.vacancies.as_ref().map(|empty| empty.cells.clone()),
        }
    }

    pub fn load(stored: StoredGrid, exists: impl Fn(u32) -> bool) -> Loaded<Self> {
        let lattice = (stored.lattice.check()).map_err(|bad| damaged(&bad.to_string()))?;
        let mut grid = Self::new(lattice, stored.exclusive);
        for &(slot, cell) in stored.occupants.iter().rev() {
            let has_room = || grid.blocker(lattice.index(cell), slot).is_none();
            let fits = exists(slot) && lattice.contains(cell) && has_room();
            ensure(fits, "an agent is out of place")?;
            grid.put(slot, Some(cell));
        }
        if let Some(cells) = stored.vacancies {
            let is_empty = |&cell: &u32| cell < lattice.cells() && grid.at(cell).next().is_none();
            let are_all = cells.len() + stored.occupants.len() >= lattice.cells() as usize;
            ensure(
                are_all && cells.iter().all(is_empty),
                "an empty cell is not",
            )?;
            grid.vacancies = Some(Vacancies::of(lattice, cells));
        }
        Ok(grid)
    }
}

/// Neighbours are found bin by bin, so their order depends on how the space is cut.
#[derive(Serialize, Deserialize)]
pub(crate) struct StoredBins<const D: usize> {
    extent: Extent<D>,
    bins: usize,
    slots: Vec<u32>,
    coordinates: Vec<f64>,
}

impl<const D: usize> Bins<D> {
    pub fn slots(&self) -> impl Iterator<Item = u32> {
        self.contents.iter().flatten().map(|point| point.slot)
    }

    pub fn store(&self) -> StoredBins<D> {
        let points = self.contents.iter().flatten();
        StoredBins {
            extent: self.extent,
            bins: self.contents.len(),
            slots: self.slots().collect(),
            coordinates: points.flat_map(|point| point.position).collect(),
        }
    }

    pub fn load(stored: &StoredBins<D>, exists: impl Fn(u32) -> bool) -> Loaded<Self> {
        let (positions, _) = stored.coordinates.as_chunks();
        let fits = stored.bins.is_power_of_two() && stored.bins / 2 <= positions.len();
        ensure(
            fits && positions.len() == stored.slots.len(),
            "a space is miscut",
        )?;
        let mut bins = Self::new(stored.extent);
        bins.cut(stored.bins);
        for (&slot, &position) in stored.slots.iter().zip(positions) {
            let fits = exists(slot) && stored.extent.resolve(position) == Ok(position);
            ensure(fits, "an agent is out of place")?;
            bins.put(slot, position);
        }
        Ok(bins)
    }
}
