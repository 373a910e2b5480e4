//! Sorting claims into classes whose members stand or fall together.

use std::collections::VecDeque;
use std::sync::Arc;

use super::queue::Class;
use super::{Claim, Matcher};
use crate::table::PartKey;

/// A claim unlike any of this many recent kinds gets a class of its own. That costs time, but
/// changes no result.
const REMEMBERED: usize = 64;

/// A stock, an amount, and how units are picked.
type Asked = (PartKey, f64, Option<Arc<dyn Matcher>>);

#[derive(Clone)]
struct Signature {
    class: Class,
    needs: Vec<Asked>,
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
        let needs = &claim.request.needs;
        let preempts = claim.preempts && lets_pass;
        let priority = (preempts || is_ranked && lets_pass).then_some(claim.priority);
        let is_alike = |other: &&Signature| {
            (
                other.class.lets_pass,
                other.preempts,
                other.priority,
                &other.kept,
            ) == (lets_pass, preempts, priority, &kept)
                && other.needs.len() == needs.len()
                && other
                    .needs
                    .iter()
                    .zip(needs)
                    .all(|((stock, amount, matcher), need)| {
                        // In a line that blocks, the head's amount decides for all, unless they may
                        // pass it for lacking what they keep.
                        *stock == need.stock
                            && (*amount == need.amount || !lets_pass && !kept.contains(stock))
                            && match (matcher, &need.matcher) {
                                (Some(one), Some(another)) => one.accepts_like(&**another),
                                (one, another) => one.is_none() && another.is_none(),
                            }
                    })
        };
        if let Some(known) = self.recent.iter().find(is_alike) {
            return known.class;
        }
        let class = self.issue(lets_pass);
        let needs = needs
            .iter()
            .map(|need| (need.stock, need.amount, need.matcher.clone()))
            .collect();
        self.recent.truncate(REMEMBERED - 1);
        self.recent.push_front(Signature {
            class,
            needs,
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
