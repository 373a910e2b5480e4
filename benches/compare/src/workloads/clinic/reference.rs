//! The reference run, which shares only the parameters with the sides.
//!
//! It has no patients, queues or event list. The numbers waiting and in service, by station and priority,
//! are a Markov chain, which it follows by Gillespie's direct method. The total stay is the integral of
//! the number present. Repeat it with `cargo test --release -- --ignored --nocapture`.

use rand::{RngExt, SeedableRng};
use rand_distr::Exp1;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::{
    ARRIVAL_RATE, GO_BACK, MEAN_PATIENCE, MEAN_SERVICE, PATIENTS, PRIORITIES, REFERENCE, SERVERS,
};

const RUNS: u32 = 400;
const CLASSES: usize = PRIORITIES as usize;
const STATIONS: usize = SERVERS.len();

#[derive(Clone, Copy)]
enum Jump {
    Arrive,
    GiveUp,
    Finish(usize),
}

#[derive(Default)]
struct Counts {
    waiting: [[u32; CLASSES]; STATIONS],
    serving: [[u32; CLASSES]; STATIONS],
}

impl Counts {
    /// Each jump, the priority of its patient, and its rate.
    fn jumps(&self) -> impl Iterator<Item = (Jump, usize, f64)> {
        (0..CLASSES).flat_map(move |class| {
            let finish = move |station: usize| {
                let rate = f64::from(self.serving[station][class]) / MEAN_SERVICE[station];
                (Jump::Finish(station), class, rate)
            };
            let giving_up = f64::from(self.waiting[0][class]) / MEAN_PATIENCE;
            let arriving = ARRIVAL_RATE / f64::from(PRIORITIES);
            [
                (Jump::Arrive, class, arriving),
                (Jump::GiveUp, class, giving_up),
            ]
            .into_iter()
            .chain((0..STATIONS).map(finish))
        })
    }

    fn join(&mut self, station: usize, class: usize) {
        self.waiting[station][class] += 1;
        self.serve(station);
    }

    fn serve(&mut self, station: usize) {
        let (waiting, serving) = (&mut self.waiting[station], &mut self.serving[station]);
        if serving.iter().sum::<u32>() < SERVERS[station]
            && let Some(class) = waiting.iter().rposition(|&count| count > 0)
        {
            waiting[class] -= 1;
            serving[class] += 1;
        }
    }

    /// Makes a jump. True if the patient leaves.
    fn apply(&mut self, jump: Jump, class: usize, rng: &mut Xoshiro256PlusPlus) -> bool {
        let next = match jump {
            Jump::Arrive => 0,
            Jump::GiveUp => {
                self.waiting[0][class] -= 1;
                STATIONS
            }
            Jump::Finish(station) => {
                self.serving[station][class] -= 1;
                self.serve(station);
                let goes_back = station > 0 && rng.random_bool(GO_BACK);
                if goes_back { station - 1 } else { station + 1 }
            }
        };
        if next < STATIONS {
            self.join(next, class);
        }
        next == STATIONS
    }
}

fn mean_routine_stay(seed: u32) -> f64 {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed.into());
    let mut counts = Counts::default();
    let (mut left, mut routine, mut routine_time) = (0, 0_u64, 0.0);
    while left < PATIENTS {
        let total: f64 = counts.jumps().map(|(.., rate)| rate).sum();
        let present: u32 = counts
            .waiting
            .iter()
            .chain(&counts.serving)
            .map(|by| by[0])
            .sum();
        routine_time += f64::from(present) * rng.sample::<f64, _>(Exp1) / total;
        let mut mark = rng.random::<f64>() * total;
        let chosen = counts.jumps().find(|&(.., rate)| {
            mark -= rate;
            mark < 0.0
        });
        if let Some((jump, class, _)) = chosen
            && counts.apply(jump, class, &mut rng)
        {
            left += 1;
            routine += u64::from(class == 0);
        }
    }
    routine_time / routine as f64
}

#[test]
#[ignore = "it takes minutes"]
fn the_reference_is_that_of_the_chain() {
    let answers: Vec<_> = (0..RUNS).map(mean_routine_stay).collect();
    let mean = answers.iter().sum::<f64>() / f64::from(RUNS);
    let squares: f64 = answers.iter().map(|answer| (answer - mean).powi(2)).sum();
    let deviation = (squares / f64::from(RUNS - 1)).sqrt();
    println!("({mean:.3}, {deviation:.3})");
    assert!((mean - REFERENCE.0).abs() < 0.001 && (deviation - REFERENCE.1).abs() < 0.001);
}
