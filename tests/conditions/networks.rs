//! A small network of the model's own rates is evaluated with no tracking. It must give the very run that
//! tracking gives, whatever its rates come to read.

use modelly::prelude::*;

/// The same network twice. An event with a `when` keeps the second one tracked.
macro_rules! network {
    ($name:ident $(, $idle:ident)?) => {
        mod $name {
            use super::*;

            #[model(agents(Enzyme), events(Make, Bind, Decay $(, $idle)?))]
            #[derive(Default)]
            pub struct Cell {
                #[watch]
                free: u32,
                #[watch]
                bound: u32,
                #[watch]
                supply: f64,
                #[watch]
                is_catalysed: bool,
            }

            #[agent]
            pub struct Enzyme;

            conditional_event! {
                Make for Cell {
                    rate: |cell| if cell.supply() > 6.0 { f64::from(1 + cell.bound() % 9) } else { cell.supply() },
                    repeat: true,
                    then: |cell| cell.free += 1,
                }
                Bind for Cell {
                    rate: |cell| {
                        let enzymes = if cell.is_catalysed() { cell.count::<Enzyme>() } else { 1 };
                        0.1 * f64::from(cell.free()) * enzymes as f64
                    },
                    repeat: true,
                    then: |cell| (cell.free, cell.bound) = (cell.free - 1, cell.bound + 1),
                }
                Decay for Cell { rate: |cell| 0.2 * f64::from(cell.bound()), repeat: true, then: |cell| cell.bound -= 1 }
                $($idle for Cell { when: |_| false, then: |cell| cell.stop() })?
            }

            /// The amounts after each of some random changes, and the error that a bad rate then gives.
            pub fn history(seed: u64) -> (Vec<(u32, u32)>, String) {
                let mut sim = Simulation::new(Cell { supply: 5.0, ..Cell::default() }, seed);
                let mut amounts = Vec::new();
                for _ in 0..60 {
                    let mut cell = sim.model_mut();
                    match cell.rng().random_range(0..8) {
                        0 => cell.supply = cell.draw(uniform(0.0, 9.0)),
                        1 => cell.is_catalysed ^= true,
                        2 | 3 => _ = cell.spawn(Enzyme),
                        4 => cell.detach(Decay),
                        _ => cell.attach(Decay),
                    }
                    sim.run_for(1.0).unwrap();
                    amounts.push((sim.model().free, sim.model().bound));
                }
                sim.model_mut().supply = -1.0;
                (amounts, sim.run_for(1.0).unwrap_err().kind().to_string())
            }
        }
    };
}

network!(untracked);
network!(tracked, Idle);

#[test]
fn a_network_runs_the_same_with_and_without_tracking() {
    for seed in 0..30 {
        let history = untracked::history(seed);
        assert!(history.0.iter().any(|&(_, bound)| bound > 0));
        assert_eq!(history, tracked::history(seed), "seed {seed}");
    }
}
