//! Sorts claims into classes, so that claims that are alike share a line.

use std::collections::VecDeque;
use std::sync::Arc;

use super::claim::Class;
use super::{Claim, Matcher};
use crate::support::PartKey;

/// How many recent signatures are remembered. A claim that matches none of them gets a new class, which
/// costs time but changes no result.
const REMEMBERED: usize = 64;

/// What claims must have in common to share a class.
#[derive(Clone)]
struct Signature {
    class: Class,
    amounts: Vec<(PartKey, f64)>,
    /// The needs that pick their units.
    picks: Vec<(PartKey, f64, Arc<dyn Matcher>)>,
    kept: Vec<PartKey>,
    preempts: bool,
    /// This is set only where priority affects whether or when a claim can be served.
    priority: Option<f64>,
}

#[derive(Clone, Default)]
pub(super) struct Classes {
    recent: VecDeque<Signature>,
    issued: u64,
}

impl Classes {
    /// A class of its own, for a claim that no other can stand for, such as one that names partners.
    pub fn unique(&mut self) -> Class {
        self.issue(true)
    }

    /// The class of a claim whose agent keeps units of the stocks in `kept`. `is_ranked` says that its
    /// queues disagree on whether priority counts.
    pub fn of(
        &mut self,
        claim: &Claim,
        kept: Vec<PartKey>,
        lets_pass: bool,
        is_ranked: bool,
    ) -> Class {
        let shares = claim.request.shares();
        let picks = claim.request.needs().iter();
        let picks =
            picks.filter_map(|need| Some((need.stock, need.amount, need.matcher.as_ref()?)));
        let preempts = claim.preempts && lets_pass;
        let priority = (preempts || is_ranked && lets_pass).then_some(claim.priority);
        let picks_alike = |other: &Signature| {
            let mut own = picks.clone();
            other.picks.iter().all(|(stock, amount, matcher)| {
                own.next().is_some_and(|own| {
                    (own.0, own.1) == (*stock, *amount) && matcher.accepts_like(&**own.2)
                })
            }) && own.next().is_none()
        };
        let is_alike = |other: &&Signature| {
            picks_alike(other)
                && (
                    other.class.lets_pass,
                    other.preempts,
                    other.priority,
                    &other.kept,
                ) == (lets_pass, preempts, priority, &kept)
                && other.amounts.len() == shares.len()
                && other
                    .amounts
                    .iter()
                    .zip(shares)
                    .all(|(&(stock, amount), share)| {
                        // Amounts may differ in a blocking line, whose head blocks the rest anyway.
                        // They must match for a kept stock, since a keeper may pass a head short of it.
                        stock == share.stock
                            && (amount == share.amount || !lets_pass && !kept.contains(&stock))
                    })
        };
        if let Some(known) = self.recent.iter().find(is_alike) {
            return known.class;
        }
        let class = self.issue(lets_pass);
        let amounts = shares
            .iter()
            .map(|share| (share.stock, share.amount))
            .collect();
        let picks = picks
            .map(|(stock, amount, matcher)| (stock, amount, Arc::clone(matcher)))
            .collect();
        self.recent.truncate(REMEMBERED - 1);
        self.recent.push_front(Signature {
            class,
            amounts,
            picks,
            kept,
            preempts,
            priority,
        });
        class
    }

    fn issue(&mut self, lets_pass: bool) -> Class {
        self.issued += 1;
        Class {
            number: self.issued,
            lets_pass,
        }
    }
}
