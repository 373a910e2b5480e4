use ::modelly::prelude::*;

#[allow(clippy::wildcard_imports, reason = "the sixteen rate constants")]
use super::*;

#[model(events(
    BindA,
    BindR,
    UnbindA,
    UnbindR,
    TranscribeA,
    TranscribeR,
    TranscribeBoundA,
    TranscribeBoundR,
    TranslateA,
    TranslateR,
    Capture,
    Release,
    DecayMrnaA,
    DecayMrnaR,
    DecayA,
    DecayR
))]
#[derive(Default)]
struct Cell {
    #[watch]
    gene_a: f64,
    #[watch]
    gene_r: f64,
    #[watch]
    bound_a: f64,
    #[watch]
    bound_r: f64,
    #[watch]
    mrna_a: f64,
    #[watch]
    mrna_r: f64,
    #[watch]
    a: f64,
    #[watch]
    r: f64,
    #[watch]
    c: f64,
}

conditional_event! {
    BindA for Cell {
        rate: |cell| BIND_A * cell.gene_a() * cell.a(),
        repeat: true,
        then: |cell| {
            cell.gene_a -= 1.0;
            cell.a -= 1.0;
            cell.bound_a += 1.0;
        },
    }

    BindR for Cell {
        rate: |cell| BIND_R * cell.gene_r() * cell.a(),
        repeat: true,
        then: |cell| {
            cell.gene_r -= 1.0;
            cell.a -= 1.0;
            cell.bound_r += 1.0;
        },
    }

    UnbindA for Cell {
        rate: |cell| UNBIND_A * cell.bound_a(),
        repeat: true,
        then: |cell| {
            cell.bound_a -= 1.0;
            cell.gene_a += 1.0;
            cell.a += 1.0;
        },
    }

    UnbindR for Cell {
        rate: |cell| UNBIND_R * cell.bound_r(),
        repeat: true,
        then: |cell| {
            cell.bound_r -= 1.0;
            cell.gene_r += 1.0;
            cell.a += 1.0;
        },
    }

    TranscribeA for Cell {
        rate: |cell| TRANSCRIBE_A * cell.gene_a(),
        repeat: true,
        then: |cell| cell.mrna_a += 1.0,
    }

    TranscribeR for Cell {
        rate: |cell| TRANSCRIBE_R * cell.gene_r(),
        repeat: true,
        then: |cell| cell.mrna_r += 1.0,
    }

    TranscribeBoundA for Cell {
        rate: |cell| TRANSCRIBE_BOUND_A * cell.bound_a(),
        repeat: true,
        then: |cell| cell.mrna_a += 1.0,
    }

    TranscribeBoundR for Cell {
        rate: |cell| TRANSCRIBE_BOUND_R * cell.bound_r(),
        repeat: true,
        then: |cell| cell.mrna_r += 1.0,
    }

    TranslateA for Cell {
        rate: |cell| TRANSLATE_A * cell.mrna_a(),
        repeat: true,
        then: |cell| cell.a += 1.0,
    }

    TranslateR for Cell {
        rate: |cell| TRANSLATE_R * cell.mrna_r(),
        repeat: true,
        then: |cell| cell.r += 1.0,
    }

    Capture for Cell {
        rate: |cell| CAPTURE * cell.a() * cell.r(),
        repeat: true,
        then: |cell| {
            cell.a -= 1.0;
            cell.r -= 1.0;
            cell.c += 1.0;
        },
    }

    Release for Cell {
        rate: |cell| DECAY_A * cell.c(),
        repeat: true,
        then: |cell| {
            cell.c -= 1.0;
            cell.r += 1.0;
        },
    }

    DecayMrnaA for Cell {
        rate: |cell| DECAY_MRNA_A * cell.mrna_a(),
        repeat: true,
        then: |cell| cell.mrna_a -= 1.0,
    }

    DecayMrnaR for Cell {
        rate: |cell| DECAY_MRNA_R * cell.mrna_r(),
        repeat: true,
        then: |cell| cell.mrna_r -= 1.0,
    }

    DecayA for Cell {
        rate: |cell| DECAY_A * cell.a(),
        repeat: true,
        then: |cell| cell.a -= 1.0,
    }

    DecayR for Cell {
        rate: |cell| DECAY_R * cell.r(),
        repeat: true,
        then: |cell| cell.r -= 1.0,
    }
}

pub fn run() -> Outcome {
    let reactions = SEEDS.map(|seed| {
        let cell = Cell {
            gene_a: 1.0,
            gene_r: 1.0,
            ..Cell::default()
        };
        Simulation::new(cell, seed)
            .run_until(HORIZON)
            .expect("the model is sound")
            .events
    });
    outcome(reactions.sum())
}
