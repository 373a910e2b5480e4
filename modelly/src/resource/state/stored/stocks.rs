use super::ItemCodec;
use crate::checkpoint::format::{
    Loaded, Stored, StoredStock, StoredStockStatistics, StoredUnitContent, StoredUnserved,
    UnitHints, damaged,
};
use crate::resource::state::ledger::Ledger;
use crate::resource::state::stock::{Stock, StockKind, StockStatistics};
use crate::resource::state::units::{Unit, UnitContent, UnitSet};
use crate::time::RateTable;

impl Stock {
    pub(super) fn store(&self, name: &str, codec: &dyn ItemCodec) -> Result<StoredStock, String> {
        let item = self
            .item
            .map(|(item, _)| codec.name_of(item, name))
            .transpose()?;
        let store = |unit: &Unit| {
            let content = match &unit.content {
                UnitContent::Item(item) => StoredUnitContent::Item(codec.save_item(item)?),
                UnitContent::Member(member) => StoredUnitContent::Member(member.store()),
            };
            Ok((content, unit.free.map(|(since, _)| since)))
        };
        let units = self
            .units
            .all
            .iter()
            .map(|unit| unit.as_ref().map(store).transpose());
        let shifts = self.shifts.as_ref().map(|(table, _)| table.store());
        let StockStatistics {
            since,
            level,
            queue,
            staffed,
            waits,
            balked,
            reneged,
            preempted,
            gave_up: (count, total_wait),
        } = self.statistics.clone();
        Ok(StoredStock {
            name: name.to_owned(),
            kind: self.kind.store(),
            discipline: self.discipline.store(),
            capacity: self.capacity(),
            most: self.most,
            lowered_from: self.lowered_from,
            shifts: shifts.transpose().map_err(|bad| bad.to_string())?,
            item,
            units: units.collect::<Result<_, String>>()?,
            statistics: StoredStockStatistics {
                since,
                level: level.store(),
                queue: queue.store(),
                staffed,
                waits: waits.store(),
                balked,
                reneged,
                preempted,
                gave_up: StoredUnserved { count, total_wait },
                waiting_since: Some(self.waiting_since),
            },
        })
    }
}

impl Ledger {
    pub(super) fn load_stock(
        &mut self,
        stored: StoredStock,
        hints: Option<UnitHints>,
        codec: &dyn ItemCodec,
    ) -> Loaded {
        let (kind, discipline) = Stored::load((stored.kind, stored.discipline))?;
        let figures = stored.statistics;
        let stock = Stock {
            item: stored.item.map(|name| codec.type_of(&name)).transpose()?,
            lowered_from: stored.lowered_from,
            shifts: stored
                .shifts
                .map(RateTable::load)
                .transpose()?
                .map(|table| (table, None)),
            statistics: StockStatistics {
                since: figures.since,
                level: Stored::load(figures.level)?,
                queue: Stored::load(figures.queue)?,
                staffed: figures.staffed,
                waits: Stored::load(figures.waits)?,
                balked: figures.balked,
                reneged: figures.reneged,
                preempted: figures.preempted,
                gave_up: (figures.gave_up.count, figures.gave_up.total_wait),
            },
            ..Stock::new(kind, discipline, stored.capacity, stored.most, 0.0)
        };
        let key = match kind {
            StockKind::Room(_) => self.stocks.add_beside(&stored.name, stock),
            _ => self.stocks.add(&stored.name, stock),
        };
        let load = |(content, free): (StoredUnitContent, Option<u64>)| {
            let content = match (content, kind) {
                (StoredUnitContent::Member(member), StockKind::Team) => {
                    UnitContent::Member(Stored::load(member)?)
                }
                (StoredUnitContent::Item(blob), _) => {
                    UnitContent::Item(self.load_item(key, &blob, codec)?)
                }
                _ => return Err(damaged("a unit is of the wrong sort")),
            };
            Ok(Unit {
                content,
                holder: None,
                free: free.map(|since| (since, since)),
            })
        };
        let units = stored
            .units
            .into_iter()
            .map(|unit| unit.map(load).transpose());
        self.stocks.get_mut(key).units = UnitSet::load(units.collect::<Loaded<_>>()?, hints);
        Ok(())
    }
}

impl UnitSet {
    pub(super) fn hints(&self) -> UnitHints {
        UnitHints {
            vacant: self.all.vacant().to_vec(),
            stamp: self.stamp,
            offered: self.offered,
            changed: self
                .iter()
                .filter_map(|(_, unit)| Some(unit.free?.1))
                .collect(),
        }
    }

    fn load(all: Vec<Option<Unit>>, hints: Option<UnitHints>) -> Self {
        let mut units = Self::default();
        for unit in all {
            units.all.put(unit);
        }
        let hints = hints.unwrap_or_default();
        units.all.vacate_dead(Option::is_none, hints.vacant);
        (units.stamp, units.offered) = (hints.stamp, hints.offered);
        let mut changed = hints.changed.into_iter();
        for (index, unit) in (0..).zip(units.all.iter_mut()) {
            if let Some((idle, stamp)) = unit.as_mut().and_then(|unit| unit.free.as_mut()) {
                *stamp = changed.next().unwrap_or(*idle);
                units.by_idleness.insert(*idle, index);
                units.by_change.insert(*stamp, index);
                units.stamp = units.stamp.max(*stamp).max(*idle);
            }
        }
        units
    }
}
