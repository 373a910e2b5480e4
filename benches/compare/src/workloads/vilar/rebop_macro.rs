//! The network compiled by rebop's macro, with constant rates that the compiler can fold.

use rebop::define_system;

use super::rebop_fn::count_reactions;
use super::{
    BIND_A, BIND_R, CAPTURE, DECAY_A, DECAY_MRNA_A, DECAY_MRNA_R, DECAY_R, HORIZON, SEEDS,
    TRANSCRIBE_A, TRANSCRIBE_BOUND_A, TRANSCRIBE_BOUND_R, TRANSCRIBE_R, TRANSLATE_A, TRANSLATE_R,
    UNBIND_A, UNBIND_R, outcome,
};
use crate::side::Outcome;

// The macro tries the reactions in order, so the frequent ones come first.
define_system! {
    ;
    Cell { gene_a, gene_r, bound_a, bound_r, mrna_a, mrna_r, a, r, c }
    translate_a:        mrna_a     => mrna_a + a       @ TRANSLATE_A
    capture:            a + r      => c                @ CAPTURE
    decay_captured_a:   c          => r                @ DECAY_A
    decay_a:            a          =>                  @ DECAY_A
    decay_mrna_a:       mrna_a     =>                  @ DECAY_MRNA_A
    transcribe_bound_a: bound_a    => bound_a + mrna_a @ TRANSCRIBE_BOUND_A
    translate_r:        mrna_r     => mrna_r + r       @ TRANSLATE_R
    decay_r:            r          =>                  @ DECAY_R
    transcribe_a:       gene_a     => gene_a + mrna_a  @ TRANSCRIBE_A
    bind_r:             gene_r + a => bound_r          @ BIND_R
    unbind_r:           bound_r    => gene_r + a       @ UNBIND_R
    bind_a:             gene_a + a => bound_a          @ BIND_A
    unbind_a:           bound_a    => gene_a + a       @ UNBIND_A
    transcribe_bound_r: bound_r    => bound_r + mrna_r @ TRANSCRIBE_BOUND_R
    decay_mrna_r:       mrna_r     =>                  @ DECAY_MRNA_R
    transcribe_r:       gene_r     => gene_r + mrna_r  @ TRANSCRIBE_R
}

pub fn run() -> Outcome {
    let reactions = SEEDS.map(|seed| {
        let mut cell = Cell::new();
        cell.seed(seed);
        cell.gene_a = 1;
        cell.gene_r = 1;
        cell.advance_until(HORIZON);
        count_reactions(seed, [cell.a, cell.r, cell.c])
    });
    outcome(reactions.sum())
}
