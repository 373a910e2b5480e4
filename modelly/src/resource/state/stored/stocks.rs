use super::ItemCodec;
use crate::checkpoint::format::ensure;
use crate::checkpoint::format::{
    Loaded, Stored, StoredStock, StoredStockStatistics, StoredUnitContent, StoredUnserved,
    UnitHints, damaged,
};
use crate::resource::state::batches::Batching;
use crate::resource::state::statistics::{StepTag, StepTime, StockStatistics};
use crate::resource::state::units::{Unit, UnitContent, UnitSet};
use crate::resource::state::{Ledger, Stock, StockKind};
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
            overtime,
            breakdowns,
            steps,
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
            priorities: (self.units.iter())
                .filter(|(_, unit)| unit.priority != 0.0)
                .map(|(index, unit)| (index, unit.priority))
                .collect(),
            handed_over: self
                .tracking
                .as_ref()
                .map_or(0, |tracking| tracking.handed_over),
            machines: (self.tracking.as_ref())
                .and_then(|tracking| Some(tracking.machines.as_ref()?.store())),
            batching: self.batching().map(Batching::store),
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
                overtime,
                breakdowns,
                steps: steps
                    .iter()
                    .map(|time| (time.step.0, time.offset))
                    .collect(),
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
                overtime: figures.overtime,
                breakdowns: figures.breakdowns,
                steps: (figures.steps.into_iter())
                    .map(|(step, offset)| StepTime {
                        step: StepTag(step),
                        units: 0.0,
                        offset,
                    })
                    .collect(),
            },
            ..Stock::new(kind, discipline, stored.capacity, stored.most, 0.0)
        };
        let key = match kind {
            StockKind::Room(contents) => {
                let is_next = contents.index as usize + 1 == self.stocks.states().len()
                    && self.stocks.has(contents);
                ensure(is_next, "the room of a store is not beside its contents")?;
                self.stocks
                    .add_beside(self.stocks.key(contents.index), &stored.name, stock)
            }
            StockKind::Contents(_) => self.stocks.add(&stored.name, stock),
            _ => self.add_stock(&stored.name, stock),
        };
        if let Some(tracking) = &mut self.stocks.get_mut(key).tracking {
            tracking.handed_over = stored.handed_over;
        }
        stored
            .machines
            .map(|machines| self.load_machines(key, machines))
            .transpose()?;
        stored
            .batching
            .map(|batching| self.load_batching(key, batching))
            .transpose()?;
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
            let mut unit = Unit::new(content, 0.0);
            unit.free = free.map(|since| (since, since));
            Ok(unit)
        };
        let units = stored
            .units
            .into_iter()
            .map(|unit| unit.map(load).transpose());
        let mut units: Vec<_> = units.collect::<Loaded<_>>()?;
        for (index, priority) in stored.priorities {
            let unit = units.get_mut(index as usize).and_then(Option::as_mut);
            unit.ok_or_else(|| damaged("a unit is unknown"))?.priority = priority;
        }
        self.stocks.get_mut(key).units = UnitSet::load(units, hints);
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
        for (idle, stamp) in units
            .all
            .iter_mut()
            .filter_map(|unit| unit.as_mut()?.free.as_mut())
        {
            *stamp = changed.next().unwrap_or(*idle);
        }
        units.link_up();
        units
    }
}
