//! An SIS epidemic on a random regular graph. The unit is an infection or a recovery.

pub mod ixa;
pub mod modelly;

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::measure::untimed;
use crate::side::Outcome;

const NODES: u32 = 100_000;
const DEGREE: usize = 10;
/// Per infected neighbour.
const INFECTION_RATE: f64 = 0.2;
const RECOVERY_RATE: f64 = 1.0;
/// The nodes numbered below this start infected, which in a random graph is a random sample.
const FIRST_INFECTED: u32 = NODES / 10;
const HORIZON: f64 = 100.0;

/// The answer is the prevalence at the horizon. `changes` leaves out the first infected.
///
/// There is no closed form. The pair approximation gives 0.4706; these are the mean and the
/// spread of the settled prevalence over 1,000 units of time.
fn outcome(changes: u64, infected: usize) -> Outcome {
    Outcome {
        units: changes,
        answer: infected as f64 / f64::from(NODES),
        expected: 0.47,
        standard_error: 0.0023,
    }
}

/// The neighbours of each node: the same graph on every call, built off the clock.
fn graph() -> Vec<[u32; DEGREE]> {
    // Not the models' seed, so that the epidemic is independent of the graph.
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(!super::SEED);
    untimed(|| {
        loop {
            if let Some(graph) = pair_stubs(&mut rng) {
                return graph;
            }
        }
    })
}

/// Joins half-edges at random, and shuffles again those that would make a loop or a double edge.
/// Gives up when a pass joins none.
fn pair_stubs(rng: &mut Xoshiro256PlusPlus) -> Option<Vec<[u32; DEGREE]>> {
    const VACANT: u32 = u32::MAX;

    let mut graph = vec![[VACANT; DEGREE]; NODES as usize];
    let mut stubs: Vec<u32> = (0..NODES).flat_map(|node| [node; DEGREE]).collect();
    while !stubs.is_empty() {
        stubs.shuffle(rng);
        let mut refused = Vec::new();
        for &[a, b] in stubs.as_chunks().0 {
            if a == b || graph[a as usize].contains(&b) {
                refused.extend([a, b]);
                continue;
            }
            for (node, neighbour) in [(a, b), (b, a)] {
                let slot = graph[node as usize].iter_mut().find(|n| **n == VACANT);
                *slot.expect("a node has a slot for each stub") = neighbour;
            }
        }
        if refused.len() == stubs.len() {
            return None;
        }
        stubs = refused;
    }
    Some(graph)
}
