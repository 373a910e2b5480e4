//! Resources, statistics and spaces.

use serde::Deserialize;

use super::OldRateTable;
use crate::checkpoint::data::Blob;
use crate::checkpoint::format::{
    StoredAgent, StoredAnyId, StoredClaim, StoredCommitments, StoredDiscipline, StoredExtent,
    StoredGraph, StoredMoments, StoredName, StoredNeed, StoredOccupancy, StoredParts,
    StoredPeriods, StoredPoints, StoredResources, StoredSeries, StoredSpace, StoredStage,
    StoredStepwise, StoredStock, StoredStockKind, StoredStockStatistics, StoredUnitContent,
    StoredUnserved, StoredValues, StoredVerb, TypeName,
};

#[derive(Deserialize)]
pub(super) struct OldParts {
    stocks: Vec<OldStock>,
    claims: Vec<OldClaim>,
    commitments: Vec<OldTies>,
    _held_up: Vec<u32>,
    sequence: u64,
    /// By stock.
    items: Vec<Option<TypeName>>,
    counters: Vec<(String, OldSeries)>,
    tallies: Vec<(String, OldSeries)>,
    /// Each with its value, and the time since which it has had that.
    time_weighted: Vec<(String, f64, f64, OldSeries)>,
    layers: Vec<(String, TypeName, Blob)>,
    spaces: Vec<(String, u16, OldSpace)>,
}

#[expect(clippy::struct_excessive_bools, reason = "they are independent")]
#[derive(Deserialize)]
struct OldStock {
    name: String,
    kind: StoredStockKind,
    by_priority: bool,
    last_first: bool,
    overtaking: bool,
    evicting: bool,
    limit: Option<usize>,
    capacity: f64,
    _used: f64,
    most: f64,
    shifts: Option<OldRateTable>,
    units: Vec<Option<OldUnit>>,
    _vacant: Vec<u32>,
    _stamp: u64,
    _offered: u64,
    since: f64,
    level: OldValues,
    queue: OldValues,
    staffed: f64,
    waits: OldValues,
    balked: u64,
    reneged: u64,
    preempted: u64,
}

/// A free one has the stamps of when it became so, and of its last change.
type OldUnit = (StoredUnitContent, Option<(u64, u64)>);

#[expect(clippy::struct_excessive_bools, reason = "they are independent")]
#[derive(Deserialize)]
struct OldClaim {
    agent: StoredAgent,
    stage: StoredStage,
    needs: Vec<OldNeed>,
    partners: Vec<StoredAnyId>,
    _priority: f64,
    _interruptible: bool,
    preempts: bool,
    _has_condition: bool,
    _has_evicted: bool,
    serial: u64,
    since: f64,
    deadline: f64,
    picks: Vec<(u64, u32)>,
    joined: Vec<StoredAgent>,
}

#[derive(Deserialize)]
struct OldNeed {
    stock: u64,
    verb: StoredVerb,
    amount: f64,
    /// If it picks its units: a stamp, and whether code picks them.
    tested: Option<(u64, bool)>,
    item: Option<Blob>,
    _place: usize,
}

#[derive(Deserialize)]
struct OldTies {
    agent: StoredAgent,
    kept: Vec<(u64, f64, Option<u32>)>,
    receipts: Vec<(u64, StoredUnitContent)>,
    teams: Vec<(u64, u32)>,
    _available: bool,
    called_from: Option<u16>,
    left: Option<StoredName>,
}

#[derive(Deserialize)]
struct OldValues {
    /// The weights of 0, -1, 1, -2, 2 and so on.
    whole: Vec<f64>,
    others: StoredMoments,
    buckets: Vec<(f64, f64)>,
}

#[derive(Deserialize)]
struct OldSeries {
    all: OldValues,
    periods: Option<StoredPeriods>,
    by_period: Vec<(i64, OldValues)>,
}

#[derive(Deserialize)]
enum OldSpace {
    Grid(OldGrid),
    Network(StoredGraph, TypeName, Blob),
    Plane(OldPoints),
    Volume(OldPoints),
}

#[derive(Deserialize)]
struct OldGrid {
    occupancy: StoredOccupancy,
    _vacancies: Option<Vec<u32>>,
}

#[derive(Deserialize)]
struct OldPoints {
    extent: StoredExtent,
    _bins: usize,
    slots: Vec<u32>,
    coordinates: Vec<f64>,
}

fn convert<Old: Into<New>, New>(all: Vec<Old>) -> Vec<New> {
    all.into_iter().map(Into::into).collect()
}

impl From<OldParts> for StoredParts {
    fn from(old: OldParts) -> Self {
        let mut stocks: Vec<StoredStock> = convert(old.stocks);
        for (stock, item) in stocks.iter_mut().zip(old.items) {
            stock.item = item;
        }
        let named = |(name, series): (String, OldSeries)| (name, series.into());
        let time_weighted = old
            .time_weighted
            .into_iter()
            .map(|(name, value, since, series)| {
                (
                    name,
                    StoredStepwise {
                        value,
                        since,
                        series: series.into(),
                    },
                )
            });
        let spaces = old
            .spaces
            .into_iter()
            .map(|(name, kind, space)| (name, kind, space.into()));
        Self {
            resources: StoredResources {
                stocks,
                claims: convert(old.claims),
                commitments: convert(old.commitments),
                sequence: old.sequence,
            },
            counters: old.counters.into_iter().map(named).collect(),
            tallies: old.tallies.into_iter().map(named).collect(),
            time_weighted: time_weighted.collect(),
            layers: old.layers,
            spaces: spaces.collect(),
        }
    }
}

impl From<OldStock> for StoredStock {
    fn from(old: OldStock) -> Self {
        let unit = |(content, free): OldUnit| (content, free.map(|(since, _)| since));
        Self {
            name: old.name,
            kind: old.kind,
            // Its queue goes on in the order that it had, whatever the default is now.
            discipline: StoredDiscipline {
                by_priority: Some(old.by_priority),
                last_first: old.last_first,
                overtaking: old.overtaking,
                evicting: old.evicting,
                limit: old.limit,
            },
            capacity: old.capacity,
            most: old.most,
            lowered_from: old.most.min(f64::from(u32::MAX)),
            shifts: old.shifts.map(Into::into),
            item: None,
            units: old.units.into_iter().map(|old| old.map(unit)).collect(),
            statistics: StoredStockStatistics {
                since: old.since,
                level: old.level.into(),
                queue: old.queue.into(),
                staffed: old.staffed,
                waits: old.waits.into(),
                balked: old.balked,
                reneged: old.reneged,
                preempted: old.preempted,
                gave_up: StoredUnserved::default(),
                waiting_since: None,
            },
        }
    }
}

impl From<OldClaim> for StoredClaim {
    fn from(old: OldClaim) -> Self {
        Self {
            agent: old.agent,
            stage: old.stage,
            needs: convert(old.needs),
            partners: old.partners,
            preempts: old.preempts,
            serial: old.serial,
            since: old.since,
            deadline: old.deadline,
            picks: old.picks,
            joined: old.joined,
        }
    }
}

impl From<OldNeed> for StoredNeed {
    fn from(old: OldNeed) -> Self {
        Self {
            stock: old.stock,
            verb: old.verb,
            amount: old.amount,
            is_picked_by_code: old.tested.map(|(_, is_code)| is_code),
            item: old.item,
        }
    }
}

impl From<OldTies> for StoredCommitments {
    fn from(old: OldTies) -> Self {
        Self {
            agent: old.agent,
            kept: old.kept,
            receipts: old.receipts,
            teams: old.teams,
            called_from: old.called_from,
            left: old.left,
        }
    }
}

impl From<OldValues> for StoredValues {
    fn from(old: OldValues) -> Self {
        let values = (0..).flat_map(|size| [size, -size - 1]).map(f64::from);
        let whole_numbers = values.zip(old.whole).filter(|&(_, weight)| weight > 0.0);
        Self {
            whole_numbers: whole_numbers.collect(),
            others: old.others,
            exact: Vec::new(),
            buckets: old.buckets,
        }
    }
}

impl From<OldSeries> for StoredSeries {
    fn from(old: OldSeries) -> Self {
        let by_period = old
            .by_period
            .into_iter()
            .map(|(period, values)| (period, values.into()));
        Self {
            all: old.all.into(),
            periods: old.periods,
            by_period: by_period.collect(),
        }
    }
}

impl From<OldSpace> for StoredSpace {
    fn from(old: OldSpace) -> Self {
        match old {
            OldSpace::Grid(grid) => Self::Grid(grid.occupancy),
            OldSpace::Network(graph, contents, edges) => Self::Network(graph, contents, edges),
            OldSpace::Plane(old) | OldSpace::Volume(old) => Self::Continuous(StoredPoints {
                extent: old.extent,
                slots: old.slots,
                coordinates: old.coordinates,
            }),
        }
    }
}
