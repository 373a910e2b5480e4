//! The handle of a layer, which holds a value for each cell of a grid.

use std::any::Any;

use super::Grid;
use super::state::{Aspect, Cell, Lattice};
use crate::checkpoint::data::{Probed, Saved};
use crate::declare::{Catalogue, FieldName, Holder};
use crate::support::{PartKey, typed_handle};
use crate::world::{Context, Look, Part, Parts};
use std::fmt::Arguments;

/// A value in each cell of a grid, such as the height of the grass.
///
/// A cell outside a bounded layer ends the run with an error: writing it changes nothing, and
/// reading it gives the initial value.
///
/// ```
/// use modelly::prelude::*;
///
/// #[model(agents(Sheep))]
/// struct Pasture {
///     grid: Grid<Sheep>,
///     grass: Layer<f64>,
/// }
///
/// #[agent]
/// struct Sheep;
///
/// let grid = Grid::torus(20, 20);
/// let mut sim = Simulation::new(Pasture { grid, grass: Layer::over(grid, 1.0) }, 1);
/// let grass = sim.model().grass;
/// grass.set(&mut sim, [3, 4], 0.0);
/// grass.update(&mut sim, |_, height| height + 0.5);
/// assert_eq!(grass.get(&sim, [3, 4]), 0.5);
/// ```
#[must_use]
pub struct Layer<T> {
    key: PartKey,
    lattice: Lattice,
    initial: T,
}

typed_handle!(Layer [T: Copy] [T]);

impl<T: Copy + Send + Sync + 'static> Layer<T> {
    const FOREIGN: &str = "a handle is used with the simulation that it joined";

    /// A layer of the same shape as a grid, with one value everywhere.
    pub fn over<A>(grid: Grid<A>, initial: T) -> Self {
        Self {
            key: PartKey::LOOSE,
            lattice: grid.lattice,
            initial,
        }
    }

    /// The value in a cell.
    #[inline(always)]
    #[track_caller]
    pub fn get(self, look: &impl Look, cell: Cell) -> T {
        let Some(cell) = look.look().or_misread(self.lattice.resolve(cell)) else {
            return self.initial;
        };
        let index = self.lattice.index(cell);
        look.depend_on(Aspect::Value.of(self.key, index));
        self.state(&look.look().parts)[index as usize]
    }

    /// Every value, row by row.
    #[track_caller]
    pub fn values(self, look: &impl Look) -> &[T] {
        look.depend_on(Aspect::AnyValue.of(self.key, 0));
        self.state(&look.look().parts)
    }

    /// Changes the value in a cell.
    #[inline]
    #[track_caller]
    pub fn set(self, context: &mut impl Context, cell: Cell, value: T) {
        let mut live = context.live();
        if let Some(cell) = live.or_blame(self.lattice.resolve(cell)) {
            let (key, index) = (self.key, self.lattice.index(cell));
            self.state_mut(&mut live.world.parts)[index as usize] = value;
            live.world
                .announce(|| [Aspect::Value.of(key, index), Aspect::AnyValue.of(key, 0)]);
        }
    }

    /// Gives each cell the value that `change` makes of the cell and its present one.
    #[inline]
    #[track_caller]
    pub fn update(self, context: &mut impl Context, mut change: impl FnMut(Cell, T) -> T) {
        let world = context.live().world;
        // This is one flat loop, so that it can be vectorised if `change` ignores the cell.
        let (width, mut cell) = (self.lattice.width.cast_signed(), [0, 0]);
        for value in self.state_mut(&mut world.parts) {
            *value = change(cell, *value);
            let [x, y] = cell;
            cell = if x + 1 < width {
                [x + 1, y]
            } else {
                [0, y + 1]
            };
        }
        if !world.subscriptions.is_empty() {
            for index in 0..self.lattice.cells() {
                world
                    .subscriptions
                    .notify(Aspect::Value.of(self.key, index));
            }
            world.announce(|| [Aspect::AnyValue.of(self.key, 0)]);
        }
    }

    #[inline]
    #[track_caller]
    fn state(self, parts: &Parts) -> &[T] {
        let values: &dyn Any = &**parts.spaces.layers.get(self.key);
        values.downcast_ref::<Vec<T>>().expect(Self::FOREIGN)
    }

    #[inline]
    #[track_caller]
    fn state_mut(self, parts: &mut Parts) -> &mut [T] {
        let values: &mut dyn Any = &mut **parts.spaces.layers.get_mut(self.key);
        values.downcast_mut::<Vec<T>>().expect(Self::FOREIGN)
    }
}

impl<T: Copy + Send + Sync + 'static> Holder for Layer<T> {
    type Contents = Vec<T>;

    fn add_codec(catalogue: &mut Catalogue, field: FieldName)
    where
        Vec<T>: Saved<Probed>,
    {
        (catalogue.layers).add::<Vec<T>>(field, |values| Box::new(values));
    }
}

impl<T: Copy + Send + Sync + 'static> Part for Layer<T> {
    fn join(&mut self, parts: &mut Parts, name: Arguments<'_>) {
        if parts.is_for_agent() {
            return;
        }
        let name = &name.to_string();
        self.lattice = parts
            .or_fault(self.lattice.check())
            .unwrap_or(Lattice::POINT);
        let values = vec![self.initial; self.lattice.cells() as usize];
        self.key = parts.spaces.layers.add(name, Box::new(values));
    }
}

#[cfg(feature = "checkpoints")]
mod stored {
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

    use super::Layer;
    use crate::checkpoint::format::{Stored, StoredLayer};

    impl<T: Serialize> Serialize for Layer<T> {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            let (key, lattice, initial) = (self.key.store(), self.lattice.store(), &self.initial);
            StoredLayer {
                key,
                lattice,
                initial,
            }
            .serialize(serializer)
        }
    }

    impl<'de, T: Deserialize<'de>> Deserialize<'de> for Layer<T> {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            let StoredLayer {
                key,
                lattice,
                initial,
            } = Deserialize::deserialize(deserializer)?;
            let (key, lattice) = Stored::load((key, lattice)).map_err(de::Error::custom)?;
            Ok(Self {
                key,
                lattice,
                initial,
            })
        }
    }
}
