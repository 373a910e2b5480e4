//! The moments of a distribution's whole numbers.
//!
//! Running sums would slow every addition, so the moments are worked out from the weights. They are
//! merged up a binary tree of fixed shape. Whether its nodes are kept or worked out afresh, the result
//! is the same to the last bit, so it does not depend on when a statistic was read or saved.

use super::distribution::{Distribution, value_at};
use super::moments::Moments;

/// A leaf covers this many indices.
const LEAF: usize = 8;

/// The moments, worked out afresh.
pub(super) fn moments_of(distribution: &Distribution) -> Moments {
    let weights: Vec<_> = distribution.weights(0..distribution.end()).collect();
    subtree(&weights)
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
        if self.stale.last() != Some(&(index / LEAF)) {
            self.stale.push(index / LEAF);
        }
    }

    /// Equal to `moments_of`, if every change has been noted.
    pub fn moments(&mut self, distribution: &Distribution) -> Moments {
        let leaves = distribution.end().div_ceil(LEAF).next_power_of_two();
        let update = |nodes: &mut [Moments], node: usize| {
            nodes[node] = match node.checked_sub(leaves) {
                Some(place) => leaf(distribution.weights(place * LEAF..(place + 1) * LEAF)),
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
