//! Sorting claims into classes whose members stand or fall together.

use std::collections::VecDeque;
use std::sync::Arc;

use super::claim::Class;
use super::{Claim, Matcher};
use crate::support::PartKey;

/// A claim unlike any of this many recent kinds gets a class of its own. That costs time, but
/// changes no result.
const REMEMBERED: usize = 64;

#[derive(Clone)]
struct Signature {
    class: Class,
    amounts: Vec<(PartKey, f64)>,
    /// The needs that pick their units.
    picks: Vec<(PartKey, f64, Arc<dyn Matcher>)>,
    kept: Vec<PartKey>,
    preempts: bool,
    /// Where it bears on whether a claim can be served.
    priority: Option<f64>,
}

#[derive(Clone, Default)]
pub(super) struct Classes {
    recent: VecDeque<Signature>,
    issued: u64,
}

impl Classes {
    /// A class that no other claim has, for one that depends on who is asking or is asked.
    pub fn unique(&mut self) -> Class {
        self.issue(true)
    }

    /// The class of a claim whose agent keeps units of these stocks. `is_ranked` says that its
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
                        // In a line that blocks, the head's amount decides for all, unless they may
                        // pass it for lacking what they keep.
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
