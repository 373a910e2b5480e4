//! An agent is no more than a byte in the grid, which has a margin so that no edge is tested for.

use super::{STEPS, Town};
use crate::workloads::stepped::Dice;

pub fn run<const RADIUS: usize>(town: &Town, seed: u64) -> f64 {
    let mut dice = Dice::new(seed);
    let (side, span) = (town.side.unsigned_abs() as usize, 2 * RADIUS + 1);
    let stride = side + 2 * RADIUS;
    let mut groups = vec![0_u8; stride * stride];
    let mut cells: Vec<u32> = (RADIUS..RADIUS + side)
        .flat_map(|y| (RADIUS..RADIUS + side).map(move |x| y * stride + x))
        .map(|cell| u32::try_from(cell).expect("the grid is small"))
        .collect();
    dice.shuffle(&mut cells);
    let (homes, empty) = cells.split_at_mut(town.agents as usize);
    for (&home, group) in homes.iter().zip([1, 2].into_iter().cycle()) {
        groups[home as usize] = group;
    }

    let mut moves = 0;
    for _ in 0..STEPS {
        dice.shuffle(homes);
        for home in &mut *homes {
            let cell = *home as usize;
            let (group, corner) = (groups[cell], cell - RADIUS * stride - RADIUS);
            let mut alike = 0_u8;
            for row in 0..span {
                for &other in &groups[corner + row * stride..][..span] {
                    alike += u8::from(other == group);
                }
            }
            // The agent counted itself.
            if usize::from(alike) <= town.wanted {
                std::mem::swap(home, &mut empty[dice.below(empty.len())]);
                groups[cell] = 0;
                groups[*home as usize] = group;
                moves += 1;
            }
        }
    }
    f64::from(moves) / f64::from(town.agents)
}
