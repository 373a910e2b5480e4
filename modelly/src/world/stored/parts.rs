use std::any::{Any, TypeId};

use serde::{Deserialize, Serialize};

use crate::data::Blob;
use crate::geometry::{Bins, Occupancy, StoredBins, StoredGrid};
use crate::graph::{Adjacency, StoredGraph};
use crate::stats::{Series, Stepwise};
use crate::stored::{Loaded, Names, damaged, ensure, unfit};
use crate::table::{PartKey, Table};
use crate::waiting::{Desk, Item, Party, StoredDesk};
use crate::world::catalogue::{Codec, Codecs};
use crate::world::spaces::Spaces;
use crate::world::{Catalogue, Home, Parts};

/// A handle knows its part by its position among those of its sort.
#[derive(Serialize, Deserialize)]
pub(crate) struct StoredParts {
    desk: StoredDesk,
    /// By stock, the type of any items.
    items: Vec<Option<TypeName>>,
    counters: Vec<(String, Series)>,
    tallies: Vec<(String, Series)>,
    time_weighted: Vec<(String, Stepwise)>,
    layers: Vec<(String, TypeName, Blob)>,
    /// Each with its name, and the kind of its agents.
    spaces: Vec<(String, u16, StoredSpace)>,
}

#[derive(Serialize, Deserialize)]
enum StoredSpace {
    Grid(StoredGrid),
    Network(StoredGraph, TypeName, Blob),
    Plane(StoredBins<2>),
    Volume(StoredBins<3>),
}

/// The first field that holds such contents. Rust's own names for types differ between builds.
#[derive(Serialize, Deserialize)]
struct TypeName(String, String);

impl<E> Codecs<E> {
    fn for_type(&self, contents: TypeId, part: &str) -> Result<&Codec<E>, String> {
        let codec = self.0.iter().find(|codec| codec.contents.0 == contents);
        codec.ok_or_else(|| {
            format!(
                "what `{part}` holds must derive serde's traits, and a handle of its type must be a \
                 field of the model, an agent or a `#[derive(Part)]` struct, alone or in a standard \
                 collection"
            )
        })
    }

    fn named(&self, TypeName(owner, name): &TypeName) -> Loaded<&Codec<E>> {
        let codec = self.0.iter().find(|codec| codec.field == (owner, name));
        codec.ok_or_else(|| unfit(format!("what `{owner}.{name}` holds cannot be loaded")))
    }

    fn save(&self, contents: &dyn Any, part: &str) -> Result<(TypeName, Blob), String> {
        let codec = self.for_type(contents.type_id(), part)?;
        Ok((codec.name(), (codec.save)(contents)?))
    }

    fn load(&self, name: &TypeName, blob: &Blob) -> Loaded<E> {
        (self.named(name)?.load)(blob).map_err(unfit)
    }
}

impl<E> Codec<E> {
    fn name(&self) -> TypeName {
        TypeName(self.field.0.to_owned(), self.field.1.to_owned())
    }
}

impl<T> Table<T> {
    fn named(&self) -> impl Iterator<Item = (String, &T)> {
        self.iter().map(|(_, name, state)| (name.to_owned(), state))
    }

    fn rows(&self) -> Vec<(String, T)>
    where
        T: Clone,
    {
        self.named()
            .map(|(name, state)| (name, state.clone()))
            .collect()
    }

    fn of_rows(rows: Vec<(String, T)>) -> Self {
        let mut table = Self::default();
        for (name, state) in rows {
            table.add(&name, state);
        }
        table
    }
}

impl StoredParts {
    pub fn new(parts: &Parts, types: &Catalogue, names: &Names) -> Result<Self, String> {
        let items = parts.desk.stocks.named().map(|(name, stock)| {
            let codec = stock
                .item
                .map(|(item, _)| types.items.for_type(item, &name));
            Ok(codec.transpose()?.map(Codec::name))
        });
        let items = items.collect::<Result<_, String>>()?;
        let save =
            |item: &Item| (types.items.for_type((**item).type_id(), "a store")?.save)(&**item);
        let layers = parts.spaces.layers.named().map(|(name, values)| {
            let (contents, blob) = types.layers.save(&**values, &name)?;
            Ok((name, contents, blob))
        });
        let spaces = parts.spaces.homes.iter().map(|&(kind, home)| {
            let (name, space) = StoredSpace::new(&parts.spaces, home, types)?;
            Ok((name.to_owned(), kind, space))
        });
        Ok(Self {
            desk: parts.desk.store(&save, names)?,
            items,
            counters: parts.counters.rows(),
            tallies: parts.tallies.rows(),
            time_weighted: parts.time_weighted.rows(),
            layers: layers.collect::<Result<_, String>>()?,
            spaces: spaces.collect::<Result<_, String>>()?,
        })
    }

    pub fn load(
        self,
        types: &Catalogue,
        names: &Names,
        exists: &dyn Fn(Party) -> bool,
    ) -> Loaded<Parts> {
        let items = self.items.iter().map(|name| {
            name.as_ref()
                .map(|name| types.items.named(name))
                .transpose()
        });
        let items = items.collect::<Loaded<Vec<_>>>()?;
        let load = |key: PartKey, blob: &Blob| {
            let codec = items.get(key.index as usize).copied().flatten();
            (codec.ok_or_else(|| damaged("an item has no type"))?.load)(blob).map_err(unfit)
        };
        let mut parts = Parts {
            desk: Desk::load(self.desk, &load, names)?,
            counters: Table::of_rows(self.counters),
            tallies: Table::of_rows(self.tallies),
            time_weighted: Table::of_rows(self.time_weighted),
            ..Parts::default()
        };
        for (stock, codec) in parts.desk.stocks.states_mut().zip(items) {
            stock.item = codec.map(|codec| codec.contents);
        }
        for (name, contents, blob) in &self.layers {
            parts
                .spaces
                .layers
                .add(name, types.layers.load(contents, blob)?);
        }
        for (name, kind, space) in self.spaces {
            let home = space.load(&name, &mut parts.spaces, types, |slot| {
                exists(Party { kind, slot })
            })?;
            parts.spaces.homes.push((kind, home));
        }
        Ok(parts)
    }
}

impl StoredSpace {
    fn new<'a>(
        spaces: &'a Spaces,
        home: Home,
        types: &Catalogue,
    ) -> Result<(&'a str, Self), String> {
        Ok(match home {
            Home::Grid(key) => (
                spaces.grids.name(key),
                Self::Grid(spaces.grids.get(key).store()),
            ),
            Home::Plane(key) => (
                spaces.planes.name(key),
                Self::Plane(spaces.planes.get(key).store()),
            ),
            Home::Volume(key) => (
                spaces.volumes.name(key),
                Self::Volume(spaces.volumes.get(key).store()),
            ),
            Home::Network(key) => {
                let (name, (graph, data)) =
                    (spaces.networks.name(key), spaces.networks.get(key).store());
                let (contents, blob) = types.edges.save(data, name)?;
                (name, Self::Network(graph, contents, blob))
            }
        })
    }

    fn load(
        self,
        name: &str,
        spaces: &mut Spaces,
        types: &Catalogue,
        exists: impl Fn(u32) -> bool,
    ) -> Loaded<Home> {
        Ok(match self {
            Self::Grid(grid) => Home::Grid(spaces.grids.add(name, Occupancy::load(grid, exists)?)),
            Self::Plane(bins) => Home::Plane(spaces.planes.add(name, Bins::load(&bins, exists)?)),
            Self::Volume(bins) => {
                Home::Volume(spaces.volumes.add(name, Bins::load(&bins, exists)?))
            }
            Self::Network(graph, contents, blob) => {
                let graph = Adjacency::load(graph, types.edges.load(&contents, &blob)?)?;
                Home::Network(spaces.networks.add(name, graph))
            }
        })
    }
}

impl Spaces {
    /// Checks that only agents that exist are anywhere.
    pub fn audit(&self, exists: impl Fn(Party) -> bool) -> Loaded {
        let are_alive = |&(kind, home): &(u16, Home)| {
            let exists = |slot| exists(Party { kind, slot });
            match home {
                Home::Grid(key) => self
                    .grids
                    .get(key)
                    .occupants()
                    .all(|(slot, _)| exists(slot)),
                Home::Network(key) => self.networks.get(key).linked().all(exists),
                Home::Plane(key) => self.planes.get(key).slots().all(exists),
                Home::Volume(key) => self.volumes.get(key).slots().all(exists),
            }
        };
        ensure(self.homes.iter().all(are_alive), "a space holds nobody")
    }
}
