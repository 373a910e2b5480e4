use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use super::pool::{Bin, Member};
use super::{Clock, Place, Pool, RateTable};
use crate::random::BadParameter;
use crate::snapshot::{BinHints, ClockHints, Loaded, Stored, StoredRateTable, StoredRng, damaged};

impl RateTable {
    pub(crate) fn store(&self) -> Result<StoredRateTable, BadParameter> {
        let steps = self.0.as_ref().map_err(|bad| *bad)?;
        Ok(StoredRateTable {
            rows: steps.rows.to_vec(),
            period: steps.period,
        })
    }

    pub(crate) fn load(stored: StoredRateTable) -> Loaded<Self> {
        let table = (stored.period.into_iter()).fold(Self::new(stored.rows), Self::repeating);
        table
            .0
            .map(|steps| Self(Ok(steps)))
            .map_err(|bad| damaged(&bad.to_string()))
    }
}

impl Serialize for RateTable {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.store()
            .map_err(ser::Error::custom)?
            .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for RateTable {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::load(Deserialize::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}

impl Clock {
    /// The name and the generator of its random stream.
    pub fn stream(&self) -> (u64, StoredRng) {
        (Self::STREAM.store(), self.rng.clone().store())
    }

    /// Takes its own generator out of a list of streams.
    pub fn take_stream(&mut self, streams: &mut Vec<(u64, StoredRng)>) -> Loaded {
        if let Some((_, state)) = streams
            .extract_if(.., |(name, _)| *name == Self::STREAM.store())
            .next()
        {
            self.rng = Stored::load(state)?;
        }
        Ok(())
    }

    pub fn hints(&self) -> ClockHints {
        ClockHints {
            reached: self.reached,
            next: self.next.map(|time| (time, self.rates.clone())),
        }
    }

    /// Takes up a candidate that was drawn for the same rates as it has now.
    pub fn follow(&mut self, hints: ClockHints, now: f64) {
        if hints.reached < f64::INFINITY {
            self.reached = hints.reached;
        }
        let next = hints
            .next
            .filter(|(_, rates)| *rates == self.rates)
            .map(|(time, _)| time);
        self.next =
            next.filter(|&time| time >= now && (time == f64::INFINITY || !self.is_silent()));
        self.add_up(self.rates.len());
    }
}

impl Pool {
    pub fn hints(&self) -> Vec<BinHints> {
        let hints = |bin: &Bin| BinHints {
            ceiling: bin.ceiling,
            slots: bin.members.iter().map(|member| member.slot).collect(),
            ahead: bin.ahead.map(|mut ahead| {
                let first = bin.turn % ahead.len();
                ahead.rotate_left(first);
                ahead
            }),
        };
        self.bins.iter().map(hints).collect()
    }

    /// The same hosts and rates, arranged as the hints say. None if they do not fit.
    pub fn rearranged(&self, hints: Vec<BinHints>, slots: usize) -> Option<Self> {
        let mut rates = vec![None; slots];
        for member in self.bins.iter().flat_map(|bin| &bin.members) {
            rates[member.slot as usize] = Some(member.rate);
        }
        u16::try_from(hints.len()).ok()?;
        let bins = hints.into_iter().map(
            |BinHints {
                 ceiling,
                 slots,
                 ahead,
             }| {
                let exponent = Bin::exponent(ceiling);
                let members = slots.into_iter().map(|slot| {
                    let rate = rates.get_mut(slot as usize)?.take()?;
                    (rate <= ceiling && Bin::exponent(rate) == exponent)
                        .then_some(Member { slot, rate })
                });
                let members = members.collect::<Option<_>>()?;
                (ceiling > 0.0 && ceiling.is_finite()).then_some(Bin {
                    exponent,
                    ceiling,
                    members,
                    ahead,
                    turn: 0,
                })
            },
        );
        let bins = bins.collect::<Option<_>>()?;
        rates.iter().all(Option::is_none).then_some(Self { bins })
    }

    /// The slot and the place of each host.
    pub fn members(&self) -> impl Iterator<Item = (u32, Place)> {
        self.bins.iter().zip(0..).flat_map(|(each, bin)| {
            let members = each.members.iter().zip(0..);
            members.map(move |(member, index)| (member.slot, Place::new(bin, index)))
        })
    }
}
