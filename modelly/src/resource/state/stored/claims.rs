use std::sync::Arc;

use super::ItemCodec;
use crate::checkpoint::format::StoredLoan;
use crate::checkpoint::format::{
    Loaded, Names, Stored, StoredClaim, StoredCommitments, StoredNeed, StoredStage,
    StoredUnitContent,
};
use crate::resource::state::claim::{Claim, Stage};
use crate::resource::state::commitments::{Commitments, Receipt};
use crate::resource::state::ledger::Ledger;
use crate::resource::state::matcher::Criteria;
use crate::resource::state::request::{Need, Verb};
use crate::resource::state::{Loan, Parcel, Tenure, whole};
use crate::support::{AgentKey, PartKey};

impl Claim {
    pub(super) fn store(&self, codec: &dyn ItemCodec) -> Result<StoredClaim, String> {
        let (request, mut needs) = (&self.request, Vec::new());
        let parcels = request
            .details
            .as_ref()
            .map_or(&[][..], |details| &details.parcels);
        let need = |stock: PartKey, verb: Verb, amount| StoredNeed {
            stock: stock.store(),
            verb: verb.store(),
            amount,
            is_picked_by_code: None,
            or_fewer: false,
        };
        // The stocks are first named in the order in which the action named them, and so are the picks.
        let mut picks = request
            .needs()
            .iter()
            .filter(|pick| pick.owed.is_none())
            .peekable();
        for (position, share) in request.shares().iter().enumerate() {
            let amounts = [
                (Verb::Use, share.used.into()),
                (Verb::Hold, share.held.into()),
                (Verb::Keep, share.kept.into()),
                (Verb::Consume, share.consumed),
            ];
            let amounts = amounts.into_iter().filter(|&(_, amount)| amount > 0.0);
            needs.extend(amounts.map(|(verb, amount)| need(share.stock, verb, amount)));
            let is_named = |pick: &&Need| {
                request
                    .stocks()
                    .take(position + 1)
                    .any(|key| key == pick.stock)
            };
            while let Some(pick) = picks.next_if(is_named) {
                needs.push(StoredNeed {
                    is_picked_by_code: Some(pick.matcher.is_some()),
                    or_fewer: pick.or_fewer,
                    ..need(pick.stock, pick.verb, pick.count.into())
                });
            }
        }
        let parcels = parcels.iter().map(|parcel| {
            Ok((
                parcel.room.store(),
                codec.save_item(&parcel.item)?,
                parcel.priority,
            ))
        });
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
            goes_first: self.goes_first,
            parcels: parcels.collect::<Result<_, String>>()?,
            joined: self.request.joined().to_vec().store(),
        })
    }
}

impl Commitments {
    /// Whether these commitments hold anything that cannot be rebuilt from the claims.
    pub(super) fn outlast_the_action(&self) -> bool {
        let holds = !(self.loans.is_empty()
            && self.owed.is_empty()
            && self.receipts.is_empty()
            && self.teams.is_empty());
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
            loans: self.loans.clone().store(),
            owed: self.owed.clone().store(),
            receipts: receipts.collect::<Result<_, String>>()?,
            teams: self.teams.clone().store(),
            called_from: self.called_from,
            left: self.left.map(|agent| names.store(agent)),
        })
    }
}

impl Ledger {
    /// `tested` has a hint for each need for particular units.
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
            goes_first: stored.goes_first,
            ..Claim::default()
        };
        // Filters are not stored. A waiting action is asked for them again, and a granted one needs none.
        let stand_in = || Criteria::<(), ()> {
            key: (),
            filter: Some(|(), ()| false),
            cost: None,
        };
        for need in stored.needs {
            let (stock, verb) = (self.load_key(need.stock)?, Verb::load(need.verb)?);
            match need.is_picked_by_code {
                None => claim.request.ask(stock, verb, need.amount),
                Some(is_code) => claim.request.pick(Need {
                    matcher: is_code.then(|| Arc::new(stand_in()) as _),
                    tested: tested.next().unwrap_or(0),
                    or_fewer: need.or_fewer,
                    ..Need::new(
                        stock,
                        verb,
                        u32::try_from(whole(need.amount)).unwrap_or(u32::MAX),
                    )
                }),
            }
        }
        for (room, item, priority) in stored.parcels {
            let room = self.load_key(room)?;
            let item = self.load_item(room, &item, codec)?;
            claim.request.details_mut().parcels.push(Parcel {
                room,
                item,
                priority,
            });
        }
        if !(stored.partners.is_empty() && stored.joined.is_empty()) {
            let details = claim.request.details_mut();
            (details.partners, details.joined) = Stored::load((stored.partners, stored.joined))?;
        }
        claim.is_owed = claim.is_waiting() && !self.owed(claim.agent).is_empty();
        if claim.is_owed {
            self.ask_for_owed(claim.agent, &mut claim.request);
        }
        claim.has_loans = self
            .loans(claim.agent)
            .iter()
            .any(|loan| loan.tenure == Tenure::Action);
        Ok(claim)
    }

    pub(super) fn load_commitments(
        &self,
        stored: StoredCommitments,
        codec: &dyn ItemCodec,
        names: &Names,
    ) -> Loaded<(AgentKey, Commitments)> {
        let loans = |stored: Vec<StoredLoan>| {
            let loans = stored.into_iter().map(|loan| {
                Ok(Loan {
                    stock: self.load_key(loan.stock)?,
                    ..Loan::load(loan)?
                })
            });
            loans.collect::<Loaded<_>>()
        };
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
            loans: loans(stored.loans)?,
            owed: loans(stored.owed)?,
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
