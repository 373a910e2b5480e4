//! The moments of the whole numbers that have been recorded.
//!
//! Running sums would slow every addition, so the moments are worked out from the weights. The few
//! nearest zero, the *head*, are summed each time. The rest, the *tail*, are merged up a binary tree of
//! fixed shape. Whether its nodes are kept or worked out afresh, the result is the same to the last bit,
//! so it does not depend on when a statistic was read or saved.

use super::moments::Moments;
use super::weights::{Weights, index_of, value_at};

/// A leaf covers this many indices.
const LEAF: usize = 8;

/// The head has this many indices. Most counts never leave it, and so need no tree.
const HEAD: usize = 8 * LEAF;

/// The moments of everything, given those of the tail and of the values that are not whole. `extra` is one
/// more value and its weight.
pub(super) fn combine(
    weights: &Weights,
    mut others: Moments,
    tail: Moments,
    extra: Option<(f64, f64)>,
) -> Moments {
    let mut head = [0.0; HEAD];
    let mut end = weights.copy_whole_into(&mut head);
    if let Some((value, weight)) = extra {
        match index_of(value).filter(|&index| index < HEAD) {
            Some(index) => (head[index], end) = (head[index] + weight, end.max(index + 1)),
            None => others.add(value, weight),
        }
    }
    for (index, &weight) in head[..end].iter().enumerate() {
        if weight > 0.0 {
            others.add(value_at(index), weight);
        }
    }
    others.merge(tail)
}

/// The moments of the tail, worked out afresh.
pub(super) fn tail_of(weights: &Weights) -> Moments {
    subtree(
        &weights
            .whole_in(HEAD..weights.end().max(HEAD))
            .collect::<Vec<_>>(),
    )
}

/// The lowest node that covers these weights. Those above it add only empty halves, which change nothing.
fn subtree(weights: &[(usize, f64)]) -> Moments {
    if let [(first, _), .., (last, _)] = *weights
        && first ^ last >= LEAF
    {
        let level = (first ^ last).ilog2();
        let middle = weights.partition_point(|&(index, _)| index >> level == first >> level);
        subtree(&weights[..middle]).merge(subtree(&weights[middle..]))
    } else {
        leaf(weights.iter().copied())
    }
}

fn leaf(weights: impl Iterator<Item = (usize, f64)>) -> Moments {
    weights.fold(Moments::default(), |mut moments, (index, weight)| {
        moments.add(value_at(index), weight);
        moments
    })
}

/// The kept nodes, for a statistic that is read often.
#[derive(Clone, Debug, Default)]
pub(super) struct MomentTree {
    /// The root is at 1, and the children of `n` are at `2n` and `2n + 1`. It is empty until it is read.
    nodes: Vec<Moments>,
    /// The leaves that have changed since it was read.
    stale: Vec<usize>,
}

impl MomentTree {
    pub fn note_change(&mut self, index: usize) {
        if index >= HEAD && self.stale.last() != Some(&(index / LEAF)) {
            self.stale.push(index / LEAF);
        }
    }

    /// Equal to `tail_of`, if every change has been noted.
    pub fn tail(&mut self, weights: &Weights) -> Moments {
        if weights.end() <= HEAD {
            return Moments::default();
        }
        let leaves = weights.end().div_ceil(LEAF).next_power_of_two();
        let update = |nodes: &mut [Moments], node: usize| {
            nodes[node] = match node.checked_sub(leaves) {
                Some(place) if place < HEAD / LEAF => Moments::default(),
                Some(place) => leaf(weights.whole_in(place * LEAF..(place + 1) * LEAF)),
                None => nodes[2 * node].merge(nodes[2 * node + 1]),
            };
        };
        if self.nodes.len() == 2 * leaves {
            for place in &self.stale {
                let mut node = leaves + place;
                while node > 0 {
                    update(&mut self.nodes, node);
                    node /= 2;
                }
            }
        } else {
            self.nodes.resize(2 * leaves, Moments::default());
            (1..2 * leaves)
                .rev()
                .for_each(|node| update(&mut self.nodes, node));
        }
        self.stale.clear();
        self.nodes[1]
    }
}
