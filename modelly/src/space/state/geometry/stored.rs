use super::occupancy::Vacancies;
use super::{Bins, Cell, Extent, Lattice, Occupancy};
use crate::checkpoint::format::{
    Loaded, SpaceHints, Stored, StoredExtent, StoredOccupancy, StoredPoints, damaged, ensure,
};

impl<const D: usize> Stored for Extent<D> {
    type As = StoredExtent;

    fn store(self) -> StoredExtent {
        (self.size.to_vec(), self.wraps)
    }

    fn load((size, wraps): StoredExtent) -> Loaded<Self> {
        let size = size
            .try_into()
            .map_err(|_| damaged("a space has other dimensions"))?;
        Self { size, wraps }
            .check()
            .map_err(|bad| damaged(&bad.to_string()))
    }
}

impl Occupancy {
    pub fn occupants(&self) -> impl Iterator<Item = (u32, Cell)> {
        let within = move |cell| {
            self.at(cell)
                .map(move |slot| (slot, self.lattice.cell(cell)))
        };
        (0..self.lattice.cells()).flat_map(within)
    }

    pub fn store(&self) -> (StoredOccupancy, SpaceHints) {
        let stored = StoredOccupancy {
            lattice: self.lattice.store(),
            exclusive: self.exclusive,
            occupants: self.occupants().collect(),
        };
        let vacancies = self.vacancies.as_ref().map(|empty| empty.cells.clone());
        (
            stored,
            vacancies.map_or(SpaceHints::None, SpaceHints::Vacancies),
        )
    }

    pub fn load(
        stored: StoredOccupancy,
        hints: SpaceHints,
        exists: impl Fn(u32) -> bool,
    ) -> Loaded<Self> {
        let lattice =
            (Lattice::load(stored.lattice)?.check()).map_err(|bad| damaged(&bad.to_string()))?;
        let mut grid = Self::new(lattice, stored.exclusive);
        // The latest to arrive in a cell is found first.
        for &(slot, cell) in stored.occupants.iter().rev() {
            let has_room = || grid.blocker(lattice.index(cell), slot).is_none();
            let fits = exists(slot) && lattice.contains(cell) && has_room();
            ensure(fits, "an agent is out of place")?;
            grid.put(slot, Some(cell));
        }
        if let SpaceHints::Vacancies(cells) = hints {
            let is_empty = |&cell: &u32| cell < lattice.cells() && grid.at(cell).next().is_none();
            let are_all = cells.len() + stored.occupants.len() >= lattice.cells() as usize;
            if are_all && cells.iter().all(is_empty) {
                grid.vacancies = Some(Vacancies::of(lattice, cells));
            }
        }
        Ok(grid)
    }
}

impl<const D: usize> Bins<D> {
    pub fn slots(&self) -> impl Iterator<Item = u32> {
        self.contents.iter().flatten().map(|point| point.slot)
    }

    pub fn store(&self) -> (StoredPoints, SpaceHints) {
        let points = self.contents.iter().flatten();
        let stored = StoredPoints {
            extent: self.extent.store(),
            slots: self.slots().collect(),
            coordinates: points.flat_map(|point| point.position).collect(),
        };
        (stored, SpaceHints::Bins(self.contents.len()))
    }

    pub fn load(
        stored: StoredPoints,
        hints: &SpaceHints,
        exists: impl Fn(u32) -> bool,
    ) -> Loaded<Self> {
        let ((positions, _), extent) =
            (stored.coordinates.as_chunks(), Extent::load(stored.extent)?);
        ensure(
            positions.len() == stored.slots.len(),
            "an agent has no position",
        )?;
        let mut bins = Self::new(extent);
        if let SpaceHints::Bins(count) = *hints
            && count.is_power_of_two()
            && count / 2 <= positions.len()
        {
            bins.cut(count);
        }
        for (&slot, &position) in stored.slots.iter().zip(positions) {
            let fits = exists(slot) && extent.resolve(position) == Ok(position);
            ensure(fits, "an agent is out of place")?;
            bins.put(slot, position);
        }
        bins.rebalance();
        Ok(bins)
    }
}
