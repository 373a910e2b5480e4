//! Checks that the ledger's stocks, claims and commitments agree with each other.

use super::{Claim, Ledger, Stage, Stock, StockKind, UnitContent};
use crate::checkpoint::format::{Loaded, ensure};
use crate::support::{AgentKey, PartKey};

/// The counts that one stock should have, worked out from the claims and commitments.
#[derive(Clone, Default)]
struct Totals {
    waiting: usize,
    preempting: usize,

    used: f64,
    members: usize,
    loans: usize,
}

impl Ledger {
    pub fn audit(&self, exists: impl Fn(AgentKey) -> bool) -> Loaded {
        ensure(self.jobs.is_empty(), "a claim is undecided")?;
        ensure(
            self.blocked_queues.iter().all(|&key| self.stocks.has(key)),
            "a resource is unknown",
        )?;
        let mut totals = vec![Totals::default(); self.stocks.states().len()];
        for (_, claim) in self.claims.iter() {
            let partners = claim
                .request
                .partners()
                .iter()
                .filter(|_| claim.is_waiting());
            let mut agents = partners
                .map(|partner| partner.agent)
                .chain(claim.request.joined().iter().copied());
            ensure(
                exists(claim.agent) && agents.all(&exists),
                "a claim names nobody",
            )?;
            self.audit_claim(claim, &mut totals)?;
        }
        for (agent, commitments) in self.all_commitments() {
            ensure(exists(agent), "nobody has these commitments")?;
            for loan in &commitments.loans {
                let stock = self.stocks.get(loan.stock);
                let is_free = stock.kind == StockKind::Pool
                    && loan.unit.is_none_or(|unit| stock.units.is_free(unit));
                let is_listed = stock
                    .tracking
                    .as_ref()
                    .is_none_or(|all| all.holders.get(&loan.rank()) == Some(&(agent, loan.units)));
                ensure(!is_free && is_listed, "a resource does not know its holder")?;
                totals[loan.stock.index as usize].loans += 1;
                if stock.batching().is_none() {
                    totals[loan.stock.index as usize].used += f64::from(loan.units);
                }
            }
            for &(key, unit) in &commitments.teams {
                let unit = self
                    .stocks
                    .has(key)
                    .then(|| self.stocks.get(key).units.get(unit));
                let is_listed = unit.flatten().is_some_and(|unit| {
                    matches!(unit.content, UnitContent::Member(member) if member.agent == agent)
                        && unit.free.is_some() == commitments.available
                });
                ensure(is_listed, "a team does not know its member")?;
                totals[key.index as usize].members += 1;
            }
        }
        let mut stocks = self.stocks.iter().zip(&totals);
        stocks.try_for_each(|((key, _, stock), totals)| self.audit_stock(key, stock, totals))
    }

    fn audit_claim(&self, claim: &Claim, totals: &mut [Totals]) -> Loaded {
        ensure(
            claim.stage != Stage::New && claim.serial <= self.stamps.0,
            "a claim is undecided",
        )?;
        if claim.is_waiting() {
            for key in claim.request.stocks() {
                totals[key.index as usize].waiting += 1;
                totals[key.index as usize].preempting += usize::from(claim.preempts);
            }
            return ensure(
                !claim.has_loans && claim.request.joined().is_empty(),
                "a waiter holds a unit",
            );
        }
        for share in claim.request.shares() {
            if self.stocks.get(share.stock).tracking.is_none() {
                totals[share.stock.index as usize].used += f64::from(share.used);
            }
        }
        Ok(())
    }

    fn audit_stock(&self, key: PartKey, stock: &Stock, totals: &Totals) -> Loaded {
        let counts = (
            stock.waiting(),
            stock.admitted,
            stock.preempting,
            stock
                .tracking
                .as_ref()
                .map_or(totals.loans, |all| all.holders.len()),
        );
        let expected = (
            totals.waiting,
            totals.waiting,
            totals.preempting,
            totals.loans,
        );
        let batches = stock
            .batching()
            .map_or(0, |batching| batching.batches.occupied());
        ensure(
            counts == expected && stock.used() == totals.used + batches as f64,
            "a resource is miscounted",
        )?;

        let units = &stock.units;
        let present = units.all.iter().flatten().count();

        let free = units.iter().filter(|(_, unit)| unit.free.is_some()).count();
        ensure(
            units.all.is_sound(Option::is_none)
                && free == units.free_count()
                && free == units.free().count(),
            "a unit is lost",
        )?;

        let kind_of = |key: PartKey| self.stocks.has(key).then(|| self.stocks.get(key).kind);
        let is_sound = match stock.kind {
            StockKind::Servers => present == 0,
            StockKind::Contents(room) => {
                let is_counted = stock.item.is_none() || stock.capacity() == present as f64;
                kind_of(room) == Some(StockKind::Room(key)) && is_counted
            }
            StockKind::Room(contents) => kind_of(contents) == Some(StockKind::Contents(key)),
            StockKind::Pool => stock.capacity() == present as f64,
            StockKind::Team => stock.capacity() == present as f64 && present == totals.members,
        };
        ensure(
            is_sound && stock.capacity() >= 0.0,
            "a resource's capacity is wrong",
        )
    }
}
