//! Birds lie whole in cells as wide as their sight, and the wrap is worked out once for each cell.

#![expect(
    clippy::cast_possible_truncation,
    clippy::cast_sign_loss,
    reason = "positions are within the sky, and birds fit a u32"
)]

use super::{Sky, Steering};
use crate::workloads::stepped::Dice;

#[derive(Clone, Copy)]
struct Bird {
    position: [f64; 2],
    velocity: [f64; 2],
    number: u32,
}

pub fn run(sky: &Sky, seed: u64) -> f64 {
    let (side, dice) = (sky.side, &mut Dice::new(seed));
    let (count, scale) = ((side / sky.sight) as usize, sky.sight.recip());
    let along = |coordinate: f64| ((coordinate * scale) as u32 as usize).min(count - 1);
    let cell_at = |[x, y]: [f64; 2]| along(y) * count + along(x);
    // The three cells along an axis, each with what moves its birds next to the middle one.
    let around = |middle: usize| {
        let before = if middle == 0 {
            (count - 1, -side)
        } else {
            (middle - 1, 0.0)
        };
        let after = if middle + 1 == count {
            (0, side)
        } else {
            (middle + 1, 0.0)
        };
        [before, (middle, 0.0), after]
    };

    let mut cells = vec![Vec::new(); count * count];
    let mut spots = Vec::new();
    for number in 0..sky.birds {
        let position = [(); 2].map(|()| side * dice.unit());
        let velocity = [(); 2].map(|()| 2.0 * dice.unit() - 1.0);
        let cell = cell_at(position);
        spots.push((cell as u32, cells[cell].len() as u32));
        cells[cell].push(Bird {
            position,
            velocity,
            number,
        });
    }

    let (mut order, mut sightings): (Vec<u32>, u64) = ((0..sky.birds).collect(), 0);
    for _ in 0..sky.steps {
        dice.shuffle(&mut order);
        for &number in &order {
            let (cell, rank) = spots[number as usize];
            let (cell, rank) = (cell as usize, rank as usize);
            let mut bird = cells[cell][rank];
            let ([x, y], mut steering) = (bird.position, Steering::default());
            for (row, dy) in around(along(y)) {
                for (column, dx) in around(along(x)) {
                    for other in &cells[row * count + column] {
                        let offset @ [dx, dy] =
                            [other.position[0] + (dx - x), other.position[1] + (dy - y)];
                        if dx * dx + dy * dy <= sky.sight * sky.sight && other.number != number {
                            steering.see(offset, other.velocity);
                        }
                    }
                }
            }
            sightings += u64::from(steering.seen);
            bird.velocity = steering.turn(bird.velocity);
            bird.position = [0, 1].map(|axis| match bird.position[axis] + bird.velocity[axis] {
                low if low < 0.0 => low + side,
                high if high >= side => high - side,
                inside => inside,
            });

            let entered = cell_at(bird.position);
            if entered == cell {
                cells[cell][rank] = bird;
                continue;
            }
            cells[cell].swap_remove(rank);
            if let Some(moved) = cells[cell].get(rank) {
                spots[moved.number as usize].1 = rank as u32;
            }
            spots[number as usize] = (entered as u32, cells[entered].len() as u32);
            cells[entered].push(bird);
        }
    }
    sky.answer(sightings)
}
