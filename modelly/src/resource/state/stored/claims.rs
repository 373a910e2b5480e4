use std::sync::Arc;

use super::ItemCodec;
use crate::checkpoint::format::{
    Loaded, Names, Stored, StoredClaim, StoredCommitments, StoredNeed, StoredStage,
    StoredUnitContent,
};
use crate::resource::state::claim::{Claim, Stage};
use crate::resource::state::commitments::{Commitments, Receipt};
use crate::resource::state::ledger::Ledger;
use crate::resource::state::matcher::Criteria;
use crate::resource::state::request::{Need, Verb};
use crate::resource::state::transfers::units;
use crate::support::{AgentKey, PartKey};

impl Claim {
    pub(super) fn store(&self, codec: &dyn ItemCodec) -> Result<StoredClaim, String> {
        let store = |need: &Need| {
            Ok::<_, String>(StoredNeed {
                stock: need.stock.store(),
                verb: need.verb.store(),
                amount: need.amount,
                is_picked_by_code: need.matcher.as_ref().map(|by| by.filters() || by.prefers()),
                item: need
                    .item
                    .as_ref()
                    .map(|item| codec.save_item(item))
                    .transpose()?,
            })
        };
        // Uses of servers are kept apart from other needs. Here the two are merged, so that the stocks
        // are first named in the order in which the action named them.
        let (mut needs, mut others) = (Vec::new(), self.request.needs().iter());
        for share in self.request.shares() {
            if share.used > 0 {
                needs.push(store(&Need::new(
                    share.stock,
                    Verb::Use,
                    share.used as f64,
                ))?);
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
        Ok(StoredClaim {
            agent: self.agent.store(),
            stage: match self.stage {
                Stage::Granted(stamp) => StoredStage::Granted(stamp),
                Stage::Parked => StoredStage::Parked,
                _ => StoredStage::Queued,
            },
            needs,
            partners: self.request.partners().to_vec().store(),
            preempts: self.preempts,
            serial: self.serial,
            since: self.since,
            deadline: self.deadline,
            picks: self.request.picks().to_vec().store(),
            joined: self.request.joined().to_vec().store(),
        })
    }
}

impl Commitments {
    /// Whether these commitments hold anything that cannot be rebuilt from the claims.
    pub(super) fn outlast_the_action(&self) -> bool {
        let holds = !(self.kept.is_empty() && self.receipts.is_empty() && self.teams.is_empty());
        holds || self.called_from.is_some() || self.left.is_some()
    }

    pub(super) fn store(
        &self,
        agent: AgentKey,
        codec: &dyn ItemCodec,
        names: &Names,
    ) -> Result<StoredCommitments, String> {
        let receipts = self.receipts.iter().map(|(key, receipt)| {
            let content = match receipt {
                Receipt::Item(item) => StoredUnitContent::Item(codec.save_item(item)?),
                Receipt::Member(member) => StoredUnitContent::Member(member.store()),
                Receipt::Unit(unit) => StoredUnitContent::Unit(*unit),
            };
            Ok((key.store(), content))
        });
        Ok(StoredCommitments {
            agent: agent.store(),
            kept: self
                .kept
                .iter()
                .map(|&(key, amount, unit)| (key.store(), amount, unit))
                .collect(),
            receipts: receipts.collect::<Result<_, String>>()?,
            teams: self.teams.clone().store(),
            called_from: self.called_from,
            left: self.left.map(|agent| names.store(agent)),
        })
    }
}

impl Ledger {
    /// `tested` has a hint for each need that is not a use of servers.
    pub(super) fn load_claim(
        &self,
        stored: StoredClaim,
        tested: &mut impl Iterator<Item = u64>,
        codec: &dyn ItemCodec,
    ) -> Loaded<Claim> {
        let mut claim = Claim {
            agent: Stored::load(stored.agent)?,
            stage: match stored.stage {
                StoredStage::Parked => Stage::Parked,
                StoredStage::Queued => Stage::Queued(0),
                StoredStage::Granted(stamp) => Stage::Granted(stamp),
            },
            preempts: stored.preempts,
            serial: stored.serial,
            since: stored.since,
            deadline: stored.deadline,
            ..Claim::default()
        };
        // Filters are not stored. A waiting action is asked for them again, and a granted one needs none.
        let stand_in = |is_code: bool| Criteria::<(), ()> {
            key: (),
            filter: is_code.then_some(|(), ()| false),
            cost: None,
        };
        for need in stored.needs {
            let (stock, verb) = (self.load_key(need.stock)?, Verb::load(need.verb)?);
            if verb == Verb::Use && need.is_picked_by_code.is_none() {
                claim.request.use_servers(stock, units(need.amount));
                continue;
            }
            claim.request.push(Need {
                matcher: need
                    .is_picked_by_code
                    .map(|is_code| Arc::new(stand_in(is_code)) as _),
                tested: tested.next().unwrap_or(0),
                item: need
                    .item
                    .map(|blob| self.load_item(stock, &blob, codec))
                    .transpose()?,
                ..Need::new(stock, verb, need.amount)
            });
        }
        if !(stored.partners.is_empty() && stored.picks.is_empty() && stored.joined.is_empty()) {
            let details = claim.request.details_mut();
            (details.partners, details.joined) = Stored::load((stored.partners, stored.joined))?;
            details.picks = self.load_units(stored.picks)?;
        }
        Ok(claim)
    }

    pub(super) fn load_commitments(
        &self,
        stored: StoredCommitments,
        codec: &dyn ItemCodec,
        names: &Names,
    ) -> Loaded<(AgentKey, Commitments)> {
        let kept = stored
            .kept
            .into_iter()
            .map(|(key, amount, unit)| Ok((self.load_key(key)?, amount, unit)));
        let receipts = stored.receipts.into_iter().map(|(key, content)| {
            let key = self.load_key(key)?;
            let receipt = match content {
                StoredUnitContent::Item(blob) => Receipt::Item(self.load_item(key, &blob, codec)?),
                StoredUnitContent::Member(member) => Receipt::Member(Stored::load(member)?),
                StoredUnitContent::Unit(unit) => Receipt::Unit(unit),
            };
            Ok((key, receipt))
        });
        let commitments = Commitments {
            kept: kept.collect::<Loaded<_>>()?,
            receipts: receipts.collect::<Loaded<_>>()?,
            teams: self.load_units(stored.teams)?,
            called_from: stored.called_from,
            left: stored.left.map(|agent| names.load(agent)).transpose()?,
            ..Commitments::default()
        };
        Ok((Stored::load(stored.agent)?, commitments))
    }

    fn load_units(&self, units: Vec<(u64, u32)>) -> Loaded<Vec<(PartKey, u32)>> {
        units
            .into_iter()
            .map(|(key, unit)| Ok((self.load_key(key)?, unit)))
            .collect()
    }
}
