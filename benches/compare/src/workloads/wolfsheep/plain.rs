//! Animals lie in dense vectors that are shuffled in place. Only wolves look for anyone, so sheep
//! are listed by cell once a step, and wolves never.

#![expect(
    clippy::cast_possible_truncation,
    reason = "sides fit a byte, and animals a u32"
)]

use super::{GRASS_GAIN, Meadow, SHEEP_GAIN, STEPS};
use crate::workloads::stepped::Dice;

const NONE: u32 = u32::MAX;
const MOVES: [[i8; 2]; 8] = [
    [-1, -1],
    [0, -1],
    [1, -1],
    [-1, 0],
    [1, 0],
    [-1, 1],
    [0, 1],
    [1, 1],
];

#[derive(Clone, Copy)]
struct Animal {
    energy: f64,
    place: [u8; 2],
}

impl Animal {
    fn new(side: u8, gain: u32, dice: &mut Dice) -> Self {
        Self {
            energy: (1 + dice.below(2 * gain as usize)) as f64,
            place: [(); 2].map(|()| dice.below(side.into()) as u8),
        }
    }

    fn cell(self, side: u8) -> usize {
        usize::from(self.place[1]) * usize::from(side) + usize::from(self.place[0])
    }

    fn step(&mut self, side: u8, dice: &mut Dice) -> usize {
        for (at, by) in self.place.iter_mut().zip(MOVES[dice.below(8)]) {
            let next = at.wrapping_add_signed(by);
            *at = if next == side { 0 } else { next.min(side - 1) };
        }
        self.energy -= 1.0;
        self.cell(side)
    }
}

/// Lets each animal move and eat in a random order, and then die or breed.
fn live(
    animals: &mut Vec<Animal>,
    (least, breeding): (f64, f64),
    dice: &mut Dice,
    mut feed: impl FnMut(&mut Animal, &mut Dice),
) {
    dice.shuffle(animals);
    let (adults, mut kept) = (animals.len(), 0);
    for turn in 0..adults {
        let mut animal = animals[turn];
        feed(&mut animal, dice);
        let lives = animal.energy >= least;
        if dice.unit() < breeding && lives {
            animal.energy /= 2.0;
            animals.push(animal);
        }
        animals[kept] = animal;
        kept += usize::from(lives);
    }
    animals.drain(kept..adults);
}

pub fn run(meadow: &Meadow, seed: u64) -> f64 {
    let (side, dice) = (meadow.side, &mut Dice::new(seed));
    let cells = usize::from(side).pow(2);
    let mut flock: Vec<_> = (0..meadow.sheep)
        .map(|_| Animal::new(side, GRASS_GAIN, dice))
        .collect();
    let mut pack: Vec<_> = (0..meadow.wolves)
        .map(|_| Animal::new(side, SHEEP_GAIN, dice))
        .collect();
    let mut grass: Vec<u8> = (0..cells)
        .map(|_| dice.below(2) as u8 * (1 + dice.below(meadow.regrowth.into()) as u8))
        .collect();
    let (mut first, mut next) = (vec![NONE; cells], Vec::new());

    let mut animals = 0;
    for _ in 0..STEPS {
        live(
            &mut flock,
            (1.0, meadow.sheep_breeding),
            dice,
            |sheep, dice| {
                let countdown = &mut grass[sheep.step(side, dice)];
                let eats = u8::from(*countdown == 0);
                *countdown += eats * meadow.regrowth;
                sheep.energy += f64::from(u32::from(eats) * GRASS_GAIN);
            },
        );
        if !pack.is_empty() {
            first.fill(NONE);
            next.clear();
            let listed = flock.iter().zip(0..);
            next.extend(
                listed.map(|(sheep, index)| std::mem::replace(&mut first[sheep.cell(side)], index)),
            );
            live(
                &mut pack,
                (0.0, meadow.wolf_breeding),
                dice,
                |wolf, dice| {
                    if let Some(prey) =
                        take_random(&mut first[wolf.step(side, dice)], &mut next, dice)
                    {
                        flock[prey].energy = 0.0;
                        wolf.energy += f64::from(SHEEP_GAIN);
                    }
                },
            );
            flock.retain(|sheep| sheep.energy > 0.0);
        }
        for countdown in &mut grass {
            *countdown = countdown.saturating_sub(1);
        }
        animals += flock.len() + pack.len();
    }
    animals as f64 / f64::from(STEPS)
}

/// Unlinks a random one of a cell's sheep.
fn take_random(first: &mut u32, next: &mut [u32], dice: &mut Dice) -> Option<usize> {
    let link = |index: u32| (index != NONE).then_some(index as usize);
    let head = link(*first)?;
    let mut list = std::iter::successors(Some(head), |&index| link(next[index]));
    let Some(before) = dice.below(list.clone().count()).checked_sub(1) else {
        *first = next[head];
        return Some(head);
    };
    let before = list.nth(before)?;
    let prey = next[before] as usize;
    next[before] = next[prey];
    Some(prey)
}
