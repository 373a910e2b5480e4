//! Gillespie's direct method in a single plan, which picks the agent that changes.
//!
//! This is the cheapest way to use ixa: its queue never holds more than one plan, and a callback
//! that captures nothing is boxed without allocating.

use ixa::{Context, define_data_plugin};
use rand::{RngExt, SeedableRng};
use rand_distr::Exp1;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::{AGENTS, FIRST_INFECTED, INFECTION_RATE, RECOVERY_RATE, outcome};
use crate::side::Outcome;
use crate::workloads::SEED;

#[derive(Clone, Copy, PartialEq)]
enum Health {
    Susceptible,
    Infected,
    Recovered,
}

struct Population {
    rng: Xoshiro256PlusPlus,
    health: Vec<Health>,
    susceptible: Vec<u32>,
    infected: Vec<u32>,
}

define_data_plugin!(PopulationPlugin, Population, Population::new());

impl Population {
    fn new() -> Self {
        let mut health = vec![Health::Susceptible; AGENTS as usize];
        health[..FIRST_INFECTED as usize].fill(Health::Infected);
        Self {
            rng: Xoshiro256PlusPlus::seed_from_u64(SEED),
            health,
            susceptible: (FIRST_INFECTED..AGENTS).collect(),
            infected: (0..FIRST_INFECTED).collect(),
        }
    }

    /// The rate at which each infected agent recovers or infects another.
    fn rate_per_case(&self) -> f64 {
        RECOVERY_RATE + INFECTION_RATE / f64::from(AGENTS) * self.susceptible.len() as f64
    }

    fn change_one(&mut self) {
        if self.rng.random::<f64>() * self.rate_per_case() < RECOVERY_RATE {
            let agent = take_any(&mut self.infected, &mut self.rng);
            self.health[agent as usize] = Health::Recovered;
        } else {
            let agent = take_any(&mut self.susceptible, &mut self.rng);
            self.health[agent as usize] = Health::Infected;
            self.infected.push(agent);
        }
    }

    /// The time until the next change, unless the epidemic is over.
    fn wait(&mut self) -> Option<f64> {
        let rate = self.rate_per_case() * self.infected.len() as f64;
        (rate > 0.0).then(|| self.rng.sample::<f64, _>(Exp1) / rate)
    }
}

pub fn run() -> Outcome {
    let mut context = Context::new();
    let wait = context.get_data_mut(PopulationPlugin).wait();
    context.add_plan(wait.expect("some agents start infected"), step);
    context.execute();

    let health = &context.get_data(PopulationPlugin).health;
    outcome(health.iter().filter(|&&h| h == Health::Recovered).count())
}

fn step(context: &mut Context) {
    let population = context.get_data_mut(PopulationPlugin);
    population.change_one();
    if let Some(wait) = population.wait() {
        context.add_plan(context.get_current_time() + wait, step);
    }
}

fn take_any(agents: &mut Vec<u32>, rng: &mut Xoshiro256PlusPlus) -> u32 {
    agents.swap_remove(rng.random_range(..agents.len()))
}
