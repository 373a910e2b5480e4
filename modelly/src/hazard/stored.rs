use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use super::pool::{Bin, Member};
use super::{Clock, Place, Pool, RateTable};
use crate::random::Rng;
use crate::stored::{Loaded, damaged, ensure};

#[derive(Serialize, Deserialize)]
struct StoredTable {
    rows: Vec<(f64, f64)>,
    period: Option<f64>,
    has_no_start: bool,
}

impl Serialize for RateTable {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let steps = self.0.as_ref().map_err(ser::Error::custom)?;
        let stored = StoredTable {
            rows: steps.rows.to_vec(),
            period: steps.period,
            has_no_start: steps.period.is_some(),
        };
        stored.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for RateTable {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let stored = StoredTable::deserialize(deserializer)?;
        let table = (stored.period.into_iter()).fold(Self::new(stored.rows), Self::repeating);
        let steps = table.0.map_err(de::Error::custom)?;

        Ok(Self(Ok(steps)))
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct StoredClock {
    rng: Rng,
    reached: f64,
    /// The time of the next candidate if it has been drawn, and the rates that it was drawn for.
    next: Option<(f64, Vec<f64>)>,
}

impl Clock {
    pub fn store(&self) -> StoredClock {
        StoredClock {
            rng: self.rng.clone(),
            reached: self.reached,
            next: self.next.map(|time| (time, self.rates.clone())),
        }
    }

    /// The rates have been worked out anew.
    pub fn restore(&mut self, stored: StoredClock, now: f64) -> Loaded {
        // This adds them up.
        self.next = None;
        self.next(self.rates.len(), now);
        let next = stored.next.filter(|(_, rates)| *rates == self.rates);
        (self.rng, self.reached) = (stored.rng, stored.reached);
        self.next = next.map(|(time, _)| time);
        let is_due = |time| time >= now && (time == f64::INFINITY || !self.is_silent());
        let is_sound = self.next.is_none_or(is_due) && self.reached < f64::INFINITY;
        ensure(is_sound, "a rate event is out of time")
    }
}

/// Hosts of like rates, in the order in which they are drawn from.
#[derive(Serialize, Deserialize)]
pub(crate) struct StoredBin {
    ceiling: f64,
    members: Vec<(u32, f64)>,
    /// The random bits of the next picks, the first first.
    ahead: Option<[u64; 8]>,
}

impl Pool {
    pub fn store(&self) -> Vec<StoredBin> {
        let store = |bin: &Bin| StoredBin {
            ceiling: bin.ceiling,
            members: (bin.members.iter().map(|one| (one.slot, one.rate))).collect(),
            ahead: bin.ahead.map(|mut ahead| {
                let first = bin.turn % ahead.len();
                ahead.rotate_left(first);
                ahead
            }),
        };
        self.bins.iter().map(store).collect()
    }

    pub fn load(stored: Vec<StoredBin>) -> Loaded<Self> {
        let load = |StoredBin {
                        ceiling,
                        members,
                        ahead,
                    }| {
            let exponent = Bin::exponent(ceiling);
            let fits = |&(_, rate): &(u32, f64)| rate <= ceiling && Bin::exponent(rate) == exponent;
            let is_sound = ceiling > 0.0 && ceiling.is_finite() && members.iter().all(fits);
            let members = members
                .into_iter()
                .map(|(slot, rate)| Member { slot, rate });
            ensure(is_sound, "a rate is out of range").map(|()| Bin {
                exponent,
                ceiling,
                members: members.collect(),
                ahead,
                turn: 0,
            })
        };
        u16::try_from(stored.len()).map_err(|_| damaged("rates are too many"))?;
        let bins = stored.into_iter().map(load).collect::<Loaded<_>>()?;
        Ok(Self { bins })
    }

    /// The slot and the place of each host.
    pub fn members(&self) -> impl Iterator<Item = (u32, Place)> {
        self.bins.iter().zip(0..).flat_map(|(each, bin)| {
            let members = each.members.iter().zip(0..);
            members.map(move |(member, index)| (member.slot, Place::new(bin, index)))
        })
    }
}
