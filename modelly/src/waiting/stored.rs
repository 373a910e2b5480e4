//! Stocks, claims and ties are stored. Queues, lines and counts are rebuilt from the claims.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::desk::Stamps;
use super::matcher::Criteria;
use super::stock::Statistics;
use super::ties::Ties;
use super::transfers::units;
use super::units::Units;
use super::{
    Claim, ClaimId, Desk, Discipline, Item, Need, Order, Party, Person, Receipt, Sort, Stage,
    Stock, Thing, Unit, Verb,
};
use crate::data::Blob;
use crate::hazard::RateTable;
use crate::stored::{Loaded, Names, StoredName, damaged, ensure};
use crate::table::PartKey;

#[derive(Serialize, Deserialize)]
pub(crate) struct StoredDesk {
    stocks: Vec<StoredStock>,
    /// In order of arrival.
    claims: Vec<StoredClaim>,
    ties: Vec<StoredTies>,
    held_up: Vec<PartKey>,
    stamps: u64,
}

#[derive(Serialize, Deserialize)]
struct StoredStock {
    name: String,
    sort: Sort,
    discipline: Discipline,
    capacity: f64,
    used: f64,
    most: f64,
    shifts: Option<RateTable>,
    units: Vec<Option<StoredUnit>>,
    /// The places in `units` to fill next, the last first.
    vacant: Vec<u32>,
    stamp: u64,
    offered: u64,
    statistics: Statistics,
}

/// With its two stamps while it is free.
#[derive(Serialize, Deserialize)]
struct StoredUnit(StoredThing, Option<(u64, u64)>);

#[derive(Serialize, Deserialize)]
enum StoredThing {
    Item(Blob),
    Member(Person),
    /// Only in a receipt.
    Unit(u32),
}

#[derive(Serialize, Deserialize)]
#[expect(clippy::struct_excessive_bools, reason = "they are independent")]
struct StoredClaim {
    party: Party,
    stage: StoredStage,
    needs: Vec<StoredNeed>,
    partners: Vec<Person>,
    priority: f64,
    interruptible: bool,
    preempts: bool,
    has_condition: bool,
    has_evicted: bool,
    serial: u64,
    since: f64,
    deadline: f64,
    picks: Vec<(PartKey, u32)>,
    joined: Vec<Party>,
}

#[derive(Serialize, Deserialize)]
enum StoredStage {
    Parked,
    Queued,
    Granted(u64),
}

#[derive(Serialize, Deserialize)]
struct StoredNeed {
    stock: PartKey,
    verb: Verb,
    amount: f64,
    /// If it picks its units, the stamp up to which none matched, and whether code picks them.
    tested: Option<(u64, bool)>,
    item: Option<Blob>,
    /// Its place among the stock's holders, if it is one.
    place: usize,
}

#[derive(Serialize, Deserialize)]
struct StoredTies {
    party: Party,
    kept: Vec<(PartKey, f64, Option<u32>)>,
    receipts: Vec<(PartKey, StoredThing)>,
    teams: Vec<(PartKey, u32)>,
    available: bool,
    called_from: Option<u16>,
    left: Option<StoredName>,
}

type SaveItem<'a> = &'a dyn Fn(&Item) -> Result<Blob, String>;
/// It fails if there is no such stock.
type LoadItem<'a> = &'a dyn Fn(PartKey, &Blob) -> Loaded<Item>;

impl Desk {
    pub fn store(&self, save: SaveItem<'_>, names: &Names) -> Result<StoredDesk, String> {
        let stocks = self.stocks.iter();
        let stocks = stocks.map(|(_, name, stock)| StoredStock::new(name, stock, save));
        let mut claims: Vec<_> = self.claims.iter().map(|(_, claim)| claim).collect();
        claims.sort_unstable_by_key(|claim| claim.serial);
        let claims = claims
            .into_iter()
            .map(|claim| StoredClaim::new(claim, save));
        let ties = self
            .all_ties()
            .map(|(party, ties)| StoredTies::new(party, ties, save, names));
        Ok(StoredDesk {
            stocks: stocks.collect::<Result<_, _>>()?,
            claims: claims.collect::<Result<_, _>>()?,
            ties: ties.collect::<Result<_, _>>()?,
            held_up: self.held_up.clone(),
            stamps: self.stamps.0,
        })
    }

    /// Waiting claims are yet to get their matchers, and then to [`line_up`](Self::line_up).
    pub fn load(stored: StoredDesk, load: LoadItem<'_>, names: &Names) -> Loaded<Self> {
        let mut desk = Self {
            stamps: Stamps(stored.stamps),
            held_up: stored.held_up,
            ..Self::default()
        };
        for (stock, key) in stored.stocks.into_iter().zip(0..) {
            let name = stock.name.clone();
            let stock = stock.load(PartKey::at(key), load)?;
            if matches!(stock.sort, Sort::Room(_)) {
                desk.stocks.add_beside(&name, stock);
            } else {
                desk.stocks.add(&name, stock);
            }
        }
        for ties in stored.ties {
            desk.ties.insert(ties.party, ties.load(load, names)?);
        }
        let mut holders = Vec::new();
        for claim in stored.claims {
            let id = desk.claims.vacancy();
            desk.claims[id] = claim.load(load)?;
            let is_known = |stock| desk.stocks.has(stock);
            ensure(
                desk.claims[id].request.stocks().all(is_known),
                "a resource is unknown",
            )?;
            if desk.claims[id].is_waiting() {
                desk.count_as_waiting(id);
            } else {
                desk.count_as_granted(id, &mut holders)?;
            }
        }
        holders.sort_unstable();
        for (key, _, id) in holders {
            let holders = &mut desk.stocks.get_mut(key).holders;
            // A claim that names a stock twice may be stored with two places, but has one.
            if let Some(share) = desk.claims[id].request.share_mut(key) {
                share.place = u32::try_from(holders.len()).unwrap_or(u32::MAX);
            }
            holders.push(id);
        }
        Ok(desk)
    }

    #[expect(clippy::disallowed_methods, reason = "they are sorted")]
    pub(super) fn all_ties(&self) -> impl Iterator<Item = (Party, &Ties)> {
        let mut all: Vec<_> = self
            .ties
            .iter()
            .map(|(&party, ties)| (party, ties))
            .collect();
        all.sort_unstable_by_key(|(party, _)| (party.kind, party.slot));
        all.into_iter()
    }

    fn count_as_waiting(&mut self, id: ClaimId) {
        let claim = &self.claims[id];
        for key in claim.request.stocks() {
            let stock = self.stocks.get_mut(key);
            stock.waiting += 1;
            stock.waiting_since += claim.since;
            stock.admitted += 1;
            stock.preempting += usize::from(claim.preempts);
        }
        for partner in claim.request.partners() {
            let ties = self.ties.entry(partner.party).or_default();
            (ties.awaited_by).insert(Order::by_priority(claim.priority, claim.serial), id);
            ties.preempting += usize::from(claim.preempts);
        }
    }

    fn count_as_granted(
        &mut self,
        id: ClaimId,
        holders: &mut Vec<(PartKey, u32, ClaimId)>,
    ) -> Loaded {
        let claim = &self.claims[id];
        let held = claim.request.shares().iter().filter(|share| share.used > 0);
        holders.extend(held.map(|share| (share.stock, share.place, id)));
        for &(key, unit) in claim.request.picks() {
            let stock = self.stocks.has(key).then(|| self.stocks.get_mut(key));
            // A member may have left its team since.
            if let Some(stock) = stock.filter(|stock| stock.sort == Sort::Pool) {
                let unit = stock.units.get_mut(unit);
                unit.ok_or_else(|| damaged("a unit is unknown"))?.holder = Some(id);
            }
        }
        for &party in claim.request.joined() {
            self.ties.entry(party).or_default().joined = Some(id);
            self.ties.entry(claim.party).or_default().leads = Some(id);
        }
        Ok(())
    }

    /// Puts each loaded claim that is queued in its lines.
    pub fn line_up(&mut self, has_ties: impl Fn(Party) -> bool) {
        let (stamps, held_up) = (
            std::mem::take(&mut self.stamps),
            std::mem::take(&mut self.held_up),
        );
        for id in (0..).map(ClaimId).take(self.claims.open()) {
            if self.claims[id].is_waiting() {
                self.claims[id].class = self.classify(id, has_ties(self.claims[id].party));
                self.watch_for_deadlock(id);
            }
            if let Stage::Queued(_) = self.claims[id].stage {
                self.claims[id].stage = Stage::Parked;
                self.set_ready(id, true);
            }
        }
        (self.stamps, self.held_up) = (Stamps(stamps.0.max(self.stamps.0)), held_up);
    }
}

impl StoredStock {
    fn new(name: &str, stock: &Stock, save: SaveItem<'_>) -> Result<Self, String> {
        let store = |unit: &Unit| {
            let thing = match &unit.thing {
                Thing::Item(item) => StoredThing::Item(save(item)?),
                Thing::Member(member) => StoredThing::Member(*member),
            };
            Ok(StoredUnit(thing, unit.free))
        };
        let units = stock
            .units
            .all
            .iter()
            .map(|unit| unit.as_ref().map(store).transpose());
        Ok(Self {
            name: name.to_owned(),
            sort: stock.sort,
            discipline: stock.discipline,
            capacity: stock.capacity(),
            used: stock.used(),
            most: stock.most,
            shifts: stock.shifts.as_ref().map(|(table, _)| table.clone()),
            units: units.collect::<Result<_, String>>()?,
            vacant: stock.units.vacant.clone(),
            stamp: stock.units.stamp,
            offered: stock.units.offered,
            statistics: stock.statistics.clone(),
        })
    }

    fn load(self, key: PartKey, load: LoadItem<'_>) -> Loaded<Stock> {
        let used = units(self.used);
        let mut units = Units {
            vacant: self.vacant,
            stamp: self.stamp,
            offered: self.offered,
            ..Units::default()
        };
        for (unit, index) in self.units.into_iter().zip(0..) {
            let Some(StoredUnit(thing, free)) = unit else {
                units.all.push(None);
                continue;
            };
            let thing = match (thing, self.sort) {
                (StoredThing::Member(member), Sort::Team) => Thing::Member(member),
                (StoredThing::Item(blob), _) => Thing::Item(load(key, &blob)?),
                _ => return Err(damaged("a unit is of the wrong sort")),
            };
            if let Some((idle, news)) = free {
                units.by_idleness.insert(idle, index);
                units.by_news.insert(news, index);
            }
            units.all.push(Some(Unit {
                thing,
                holder: None,
                free,
            }));
        }
        Ok(Stock {
            used,
            shifts: self.shifts.map(|table| (table, None)),
            units,
            statistics: self.statistics,
            ..Stock::new(self.sort, self.discipline, self.capacity, self.most, 0.0)
        })
    }
}

impl StoredClaim {
    fn new(claim: &Claim, save: SaveItem<'_>) -> Result<Self, String> {
        let store = |need: &Need| {
            Ok::<_, String>(StoredNeed {
                stock: need.stock,
                verb: need.verb,
                amount: need.amount,
                tested: need
                    .matcher
                    .as_ref()
                    .map(|by| (need.tested, by.filters() || by.prefers())),
                item: need.item.as_ref().map(save).transpose()?,
                place: 0,
            })
        };
        let request = &claim.request;
        let (mut needs, mut others) = (Vec::new(), request.needs().iter());
        // In an order that gives the shares theirs again.
        for share in request.shares() {
            if share.used > 0 {
                let need = Need::new(share.stock, Verb::Use, share.used as f64);
                let place = share.place as usize;
                needs.push(StoredNeed {
                    place,
                    ..store(&need)?
                });
                continue;
            }
            for need in others.by_ref() {
                needs.push(store(need)?);
                if need.stock == share.stock {
                    break;
                }
            }
        }
        for need in others {
            needs.push(store(need)?);
        }
        Ok(Self {
            party: claim.party,
            stage: match claim.stage {
                Stage::Granted(stamp) => StoredStage::Granted(stamp),
                Stage::Parked => StoredStage::Parked,
                _ => StoredStage::Queued,
            },
            needs,
            partners: request.partners().to_vec(),
            priority: claim.priority,
            interruptible: claim.interruptible,
            preempts: claim.preempts,
            has_condition: claim.has_condition,
            has_evicted: claim.has_evicted,
            serial: claim.serial,
            since: claim.since,
            deadline: claim.deadline,
            picks: request.picks().to_vec(),
            joined: request.joined().to_vec(),
        })
    }

    fn load(self, load: LoadItem<'_>) -> Loaded<Claim> {
        let mut claim = Claim {
            party: self.party,
            stage: match self.stage {
                StoredStage::Parked => Stage::Parked,
                StoredStage::Queued => Stage::Queued(0),
                StoredStage::Granted(stamp) => Stage::Granted(stamp),
            },
            priority: self.priority,
            interruptible: self.interruptible,
            preempts: self.preempts,
            has_condition: self.has_condition,
            has_evicted: self.has_evicted,
            serial: self.serial,
            since: self.since,
            deadline: self.deadline,
            ..Claim::default()
        };
        // Any code is asked for again, unless the claim is granted and has no more use for it.
        let stand_in = |is_code: bool| Criteria::<(), ()> {
            key: (),
            filter: is_code.then_some(|(), ()| false),
            cost: None,
        };
        for need in self.needs {
            if need.verb == Verb::Use && need.tested.is_none() {
                claim.request.use_servers(need.stock, units(need.amount));
                if let Some(share) = claim.request.share_mut(need.stock) {
                    share.place = u32::try_from(need.place).unwrap_or(u32::MAX);
                }
                continue;
            }
            claim.request.push(Need {
                matcher: need
                    .tested
                    .map(|(_, is_code)| Arc::new(stand_in(is_code)) as _),
                tested: need.tested.map_or(0, |(stamp, _)| stamp),
                item: need.item.map(|blob| load(need.stock, &blob)).transpose()?,
                ..Need::new(need.stock, need.verb, need.amount)
            });
        }
        if !(self.partners.is_empty() && self.picks.is_empty() && self.joined.is_empty()) {
            let details = claim.request.details_mut();
            (details.partners, details.picks, details.joined) =
                (self.partners, self.picks, self.joined);
        }
        Ok(claim)
    }
}

impl StoredTies {
    fn new(party: Party, ties: &Ties, save: SaveItem<'_>, names: &Names) -> Result<Self, String> {
        let store = |(key, receipt): &(PartKey, Receipt)| {
            let thing = match receipt {
                Receipt::Item(item) => StoredThing::Item(save(item)?),
                Receipt::Member(member) => StoredThing::Member(*member),
                Receipt::Unit(unit) => StoredThing::Unit(*unit),
            };
            Ok((*key, thing))
        };
        Ok(Self {
            party,
            kept: ties.kept.clone(),
            receipts: ties
                .receipts
                .iter()
                .map(store)
                .collect::<Result<_, String>>()?,
            teams: ties.teams.clone(),
            available: ties.available,
            called_from: ties.called_from,
            left: ties.left.map(|agent| names.store(agent)),
        })
    }

    fn load(self, load: LoadItem<'_>, names: &Names) -> Loaded<Ties> {
        let receipts = self.receipts.into_iter().map(|(key, thing)| {
            let receipt = match thing {
                StoredThing::Item(blob) => Receipt::Item(load(key, &blob)?),
                StoredThing::Member(member) => Receipt::Member(member),
                StoredThing::Unit(unit) => Receipt::Unit(unit),
            };
            Ok((key, receipt))
        });
        Ok(Ties {
            kept: self.kept,
            receipts: receipts.collect::<Loaded<_>>()?,
            teams: self.teams,
            available: self.available,
            called_from: self.called_from,
            left: self.left.map(|agent| names.load(agent)).transpose()?,
            ..Ties::default()
        })
    }
}
