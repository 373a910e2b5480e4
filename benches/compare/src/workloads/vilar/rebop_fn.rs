//! The network built at run time through rebop's functions, in their sparse form.

use rebop::gillespie::{Gillespie, Rate};

use self::Species::{A, BoundA, BoundR, C, GeneA, GeneR, MrnaA, MrnaR, R, Tally};
use super::{
    BIND_A, BIND_R, CAPTURE, DECAY_A, DECAY_MRNA_A, DECAY_MRNA_R, DECAY_R, HORIZON, SEEDS,
    TRANSCRIBE_A, TRANSCRIBE_BOUND_A, TRANSCRIBE_BOUND_R, TRANSCRIBE_R, TRANSLATE_A, TRANSLATE_R,
    UNBIND_A, UNBIND_R, outcome,
};
use crate::measure::untimed;
use crate::side::Outcome;

#[derive(Clone, Copy)]
enum Species {
    GeneA,
    GeneR,
    BoundA,
    BoundR,
    MrnaA,
    MrnaR,
    A,
    R,
    C,
    /// Made by every reaction of a replay, and by none otherwise.
    Tally,
}

const SPECIES: usize = Tally as usize + 1;

/// Reactants, products and rate. In the macro's order, so that a seed gives the same run in both.
const REACTIONS: [(&[Species], &[Species], f64); 16] = [
    (&[MrnaA], &[MrnaA, A], TRANSLATE_A),
    (&[A, R], &[C], CAPTURE),
    (&[C], &[R], DECAY_A),
    (&[A], &[], DECAY_A),
    (&[MrnaA], &[], DECAY_MRNA_A),
    (&[BoundA], &[BoundA, MrnaA], TRANSCRIBE_BOUND_A),
    (&[MrnaR], &[MrnaR, R], TRANSLATE_R),
    (&[R], &[], DECAY_R),
    (&[GeneA], &[GeneA, MrnaA], TRANSCRIBE_A),
    (&[GeneR, A], &[BoundR], BIND_R),
    (&[BoundR], &[GeneR, A], UNBIND_R),
    (&[GeneA, A], &[BoundA], BIND_A),
    (&[BoundA], &[GeneA, A], UNBIND_A),
    (&[BoundR], &[BoundR, MrnaR], TRANSCRIBE_BOUND_R),
    (&[MrnaR], &[], DECAY_MRNA_R),
    (&[GeneR], &[GeneR, MrnaR], TRANSCRIBE_R),
];

pub fn run() -> Outcome {
    let reactions = SEEDS.map(|seed| count_reactions(seed, proteins(&simulate(seed, &[]))));
    outcome(reactions.sum())
}

/// How many reactions there were in the run from `seed`, which ended with these A, R and C.
///
/// rebop keeps no count and a tally would slow it, so the run is replayed with one, off the clock.
pub fn count_reactions(seed: u64, final_proteins: [isize; 3]) -> u64 {
    let replay = untimed(|| simulate(seed, &[Tally]));
    assert_eq!(proteins(&replay), final_proteins, "the replay diverged");
    replay.get_species(Tally as usize).unsigned_abs() as u64
}

fn simulate(seed: u64, by_products: &[Species]) -> Gillespie {
    let mut initial = [0; SPECIES];
    initial[GeneA as usize] = 1;
    initial[GeneR as usize] = 1;
    let sparse = true;
    let mut cell = Gillespie::new_with_seed(initial, sparse, seed);

    for (reactants, products, rate) in REACTIONS {
        let mut orders = [0; SPECIES];
        let mut jump = [0; SPECIES];
        for &species in reactants {
            orders[species as usize] += 1;
            jump[species as usize] -= 1;
        }
        for &species in products.iter().chain(by_products) {
            jump[species as usize] += 1;
        }
        cell.add_reaction(Rate::lma(rate, orders), jump);
    }
    cell.advance_until(HORIZON);
    cell
}

fn proteins(cell: &Gillespie) -> [isize; 3] {
    [A, R, C].map(|species| cell.get_species(species as usize))
}
