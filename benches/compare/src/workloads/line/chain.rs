//! The line's exact Markov chain.

use super::{MACHINES, STORE, WORK_RATE};

/// The most parts that one machine has finished and the next has not: one that is being worked on, a
/// full store, and one that blocks the machine.
const MOST: usize = STORE + 2;

/// That number of parts, after each machine but the last.
type State = [usize; MACHINES - 1];

/// This is far more steps than the line takes to forget that it started empty.
const STEPS: usize = 4000;

/// The growth in a unit of time of the mean and the variance of the number of parts finished.
pub struct Output {
    pub mean: f64,
    pub variance: f64,
}

/// The chain is uniformised: each step picks a machine, which finishes its part if it is working.
pub fn output() -> Output {
    let count = (1..MACHINES).fold(1, |count, _| count * (MOST + 1));
    let successors: Vec<[_; MACHINES]> = (0..count)
        .map(|number| std::array::from_fn(|machine| finish(state(number), machine).map(number_of)))
        .collect();
    // From each state, the mean and the mean square of the parts finished in the steps so far.
    let mut moments = vec![(0.0, 0.0); count];
    let (mut mean, mut variance) = (0.0, 0.0);
    for _ in 0..STEPS {
        let (former, former_square) = moments[0];
        moments = (0..count)
            .map(|from| step(&moments, from, &successors[from]))
            .collect();
        let (latest, square) = moments[0];
        mean = latest - former;
        variance = square - former_square - mean * (latest + former);
    }
    // The number of steps in a unit of time is Poisson, which adds to the variance.
    let steps = WORK_RATE * MACHINES as f64;
    Output {
        mean: steps * mean,
        variance: steps * (variance + mean * mean),
    }
}

fn step(moments: &[(f64, f64)], from: usize, successors: &[Option<usize>]) -> (f64, f64) {
    let (mut sum, mut squares) = (0.0, 0.0);
    for (machine, successor) in successors.iter().enumerate() {
        let (mean, square) = moments[successor.unwrap_or(from)];
        let parts = f64::from(machine == MACHINES - 1 && successor.is_some());
        sum += mean + parts;
        squares += square + parts * (2.0 * mean + 1.0);
    }
    (sum / MACHINES as f64, squares / MACHINES as f64)
}

/// The state after a machine finishes, unless it is starved or blocked.
fn finish(mut state: State, machine: usize) -> Option<State> {
    if is_blocked(state, machine) {
        return None;
    }
    if machine > 0 {
        state[machine - 1] = state[machine - 1].checked_sub(1)?;
    }
    if let Some(after) = state.get_mut(machine) {
        *after += 1;
    }
    Some(state)
}

/// A machine that is blocked works on nothing, so the one before it blocks a part sooner.
fn is_blocked(state: State, machine: usize) -> bool {
    let is_full = |&after: &usize| after + usize::from(is_blocked(state, machine + 1)) >= MOST;
    state.get(machine).is_some_and(is_full)
}

fn state(mut number: usize) -> State {
    std::array::from_fn(|_| {
        let digit = number % (MOST + 1);
        number /= MOST + 1;
        digit
    })
}

fn number_of(state: State) -> usize {
    state
        .iter()
        .rfold(0, |number, digit| number * (MOST + 1) + digit)
}
