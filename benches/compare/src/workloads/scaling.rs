//! Whether the cost of waiting grows with the queue. The peer is modelly itself at a smaller size,
//! and neither filling the queue nor dropping it is timed.

use modelly::prelude::*;

use crate::measure::untimed;
use crate::side::Outcome;
use crate::workloads::SEED;

const SKILLS: u32 = 10;
const WAITING_PER_SERVER: u32 = 100;
/// The mean number of units in a run.
const UNITS: f64 = 2e6;

#[model(agents(Server, Caller, Quitter))]
struct Centre {
    servers: Team<Server>,
    window: Resource,
}

#[agent]
struct Server {
    skill: u32,
}

#[agent(actions(Call), starts = Call)]
struct Caller {
    needs: u32,
}

#[action(agent = Caller, duration = exponential_mean(1.0), then = Call,
         uses = |c| c.model().servers.matching(c.needs, |&needs, server| server.skill == needs))]
struct Call;

#[agent(actions(Queue), starts = Queue)]
struct Quitter;

#[action(agent = Quitter, uses = window, duration = f64::INFINITY,
         patience = exponential_mean(1.0), if_reneged = Queue)]
struct Queue;

/// Callers who each need one skill queue again after each call. The unit is a grant.
pub fn grants(servers: u32) -> Outcome {
    let sim = filled(|sim| {
        let team = sim.model().servers;
        for skill in (0..servers).map(|number| number % SKILLS) {
            team.enlist(&mut sim.spawn(Server { skill }));
        }
        for number in 0..servers * (1 + WAITING_PER_SERVER) {
            let needs = number % SKILLS;
            sim.spawn(Caller { needs });
        }
    });
    run(sim, servers, |sim| {
        sim.model().servers.usage(sim).waits.weight()
    })
}

/// Patience has no memory, so any place in the queue is as likely to be left as another. The unit
/// is a departure, with the return to the back that keeps the length steady.
pub fn reneges(waiting: u32) -> Outcome {
    let sim = filled(|sim| {
        for _ in 0..=waiting {
            sim.spawn(Quitter);
        }
    });
    run(sim, waiting, |sim| {
        sim.model().window.usage(sim).reneged as f64
    })
}

fn filled(fill: impl FnOnce(&mut Simulation<Centre>)) -> Simulation<Centre> {
    untimed(|| {
        let (servers, window) = (Team::new(), Resource::new(1));
        let mut sim = Simulation::new(Centre { servers, window }, SEED);
        fill(&mut sim);
        sim.warm_up(0.0).expect("the model is sound");
        sim
    })
}

/// The units come as a Poisson process of this rate, and the answer is their count.
#[expect(
    clippy::cast_possible_truncation,
    clippy::cast_sign_loss,
    reason = "the count is whole"
)]
fn run(mut sim: Simulation<Centre>, rate: u32, count: fn(&Simulation<Centre>) -> f64) -> Outcome {
    sim.run_for(UNITS / f64::from(rate))
        .expect("the model is sound");
    let answer = count(&sim);
    untimed(|| drop(sim));
    Outcome {
        units: answer as u64,
        answer,
        expected: UNITS,
        standard_error: UNITS.sqrt(),
    }
}
