//! Queues whose answers are known. Each estimate is a mean of independent runs, and must lie within
//! four of its standard errors.

use modelly::Usage;
use modelly::prelude::*;

const RUNS: u64 = 100;
const WARM_UP: f64 = 200.0;
const LENGTH: f64 = 4_000.0;

#[model(agents(Customer, Operator))]
struct Queue {
    servers: Resource,
    operators: Team<Operator>,
    /// The time in the system, by priority.
    stays: [Tally; 2],
}

#[agent]
struct Operator;

#[agent(actions(Service, Call), starts = |c| if c.kind.calls { Call } else { Service })]
struct Customer {
    arrived: f64,
    kind: Kind,
}

#[derive(Clone, Copy)]
struct Kind {
    rate: f64,
    service: Distribution,
    patience: Option<f64>,
    urgent: bool,
    calls: bool,
}

#[action(agent = Customer, uses = servers, duration = |c| c.kind.service,
         priority = |c| u32::from(c.kind.urgent), preempts = |c| c.kind.urgent,
         patience = |c| exponential_mean(c.kind.patience.unwrap_or(1e30)),
         then = leave, if_failed = leave, if_interrupted = resume)]
struct Service;

#[action(agent = Customer, uses = operators, duration = |c| c.kind.service, then = leave)]
struct Call;

impl Behaviour for Customer {
    fn on_remove(c: &mut Live<Self>) {
        c.model().stays[usize::from(c.kind.urgent)].record(c, c.now() - c.arrived);
    }
}

fn markovian(rate: f64) -> Kind {
    Kind {
        rate,
        service: exponential_mean(1.0),
        patience: None,
        urgent: false,
        calls: false,
    }
}

struct Run {
    servers: Usage,
    operators: Usage,
    stays: [f64; 2],
}

fn runs(servers: Resource, kinds: &[Kind]) -> Vec<Run> {
    let run = |seed| {
        let stays = [Tally::new(), Tally::new()];
        let mut sim = Simulation::new(
            Queue {
                servers,
                operators: Team::new(),
                stays,
            },
            seed,
        );
        let &Queue {
            servers,
            operators,
            stays,
        } = sim.model();
        for _ in 0..servers.capacity(&sim) {
            operators.enlist(&mut sim.spawn(Operator));
        }
        for &kind in kinds {
            sim.arrivals(every(exponential_rate(kind.rate)), move |queue| Customer {
                arrived: queue.now(),
                kind,
            });
        }
        sim.warm_up(WARM_UP).unwrap();
        sim.run_for(LENGTH).unwrap();
        Run {
            servers: servers.usage(&sim),
            operators: operators.usage(&sim),
            stays: stays.map(|stay| stay.summary(&sim).mean()),
        }
    };
    (0..RUNS).map(run).collect()
}

/// The mean of independent values, and its standard error.
pub fn estimate(values: impl Iterator<Item = f64>) -> (f64, f64) {
    let values: Vec<_> = values.collect();
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
    (mean, (squares / (count - 1.0) / count).sqrt())
}

#[track_caller]
fn assert_agrees(runs: &[Run], measure: impl Fn(&Run) -> f64, exact: f64) {
    let (mean, error) = estimate(runs.iter().map(measure));
    assert!(
        (mean - exact).abs() < 4.0 * error,
        "{mean} ± {error}, and not {exact}"
    );
    assert!(
        error < 0.02 * exact,
        "an error of {error} says little about {exact}"
    );
}

/// The steady state of a queue of at most `most` with unit service rate, from its balance equations.
fn steady_state(arrivals: f64, servers: u32, reneging: f64, most: u32) -> Vec<f64> {
    let mut weights = vec![1.0];
    for present in 1..=most {
        let busy = present.min(servers);
        let departures = f64::from(busy) + reneging * f64::from(present - busy);
        weights.push(weights[weights.len() - 1] * arrivals / departures);
    }
    let sum: f64 = weights.iter().sum();
    weights.iter().map(|weight| weight / sum).collect()
}

fn mean_queue(shares: &[f64], servers: usize) -> f64 {
    (0..)
        .zip(&shares[servers..])
        .map(|(waiting, share)| f64::from(waiting) * share)
        .sum()
}

#[test]
fn mm1_has_its_known_wait_stay_and_utilisation() {
    let runs = runs(Resource::new(1), &[markovian(0.6)]);
    assert_agrees(&runs, |run| run.servers.utilisation, 0.6);
    assert_agrees(&runs, |run| run.servers.waits.mean(), 0.6 / 0.4);
    assert_agrees(&runs, |run| run.stays[0], 1.0 / 0.4);
}

/// Three servers under a load of two make four callers in nine wait.
fn assert_erlang_c(runs: &[Run], usage: fn(&Run) -> &Usage) {
    assert_agrees(runs, |run| 1.0 - usage(run).waits.share_at(0), 4.0 / 9.0);
    assert_agrees(runs, |run| usage(run).waits.mean(), 4.0 / 9.0);
    assert_agrees(runs, |run| usage(run).utilisation, 2.0 / 3.0);
}

#[test]
fn several_servers_give_erlang_c() {
    assert_erlang_c(&runs(Resource::new(3), &[markovian(2.0)]), |run| {
        &run.servers
    });
}

#[test]
fn a_team_of_identical_agents_gives_erlang_c() {
    let kind = Kind {
        calls: true,
        ..markovian(2.0)
    };
    assert_erlang_c(&runs(Resource::new(3), &[kind]), |run| &run.operators);
}

#[test]
fn a_queue_limit_gives_mmck() {
    let runs = runs(Resource::new(2).queue_limit(3), &[markovian(2.5)]);
    let shares = steady_state(2.5, 2, 0.0, 5);
    assert_agrees(
        &runs,
        |run| run.servers.balked as f64 / LENGTH,
        2.5 * shares[5],
    );
    assert_agrees(
        &runs,
        |run| run.servers.queue_length.mean(),
        mean_queue(&shares, 2),
    );
}

#[test]
fn patience_gives_erlang_a() {
    let kind = Kind {
        patience: Some(2.0),
        ..markovian(2.5)
    };
    let runs = runs(Resource::new(2), &[kind]);
    let waiting = mean_queue(&steady_state(2.5, 2, 0.5, 100), 2);
    assert_agrees(&runs, |run| run.servers.queue_length.mean(), waiting);
    assert_agrees(
        &runs,
        |run| run.servers.reneged as f64 / LENGTH,
        0.5 * waiting,
    );
}

#[test]
fn general_service_times_give_pollaczek_khinchine() {
    for (service, second_moment) in [(constant(1.0), 1.0), (uniform(0.0, 2.0), 4.0 / 3.0)] {
        let runs = runs(
            Resource::new(1),
            &[Kind {
                service,
                ..markovian(0.6)
            }],
        );
        assert_agrees(
            &runs,
            |run| run.servers.waits.mean(),
            0.6 * second_moment / (2.0 * 0.4),
        );
    }
}

#[test]
fn preemption_loses_no_work() {
    // With constant service times, starting again would not pass for resuming.
    let routine = Kind {
        service: constant(1.0),
        ..markovian(0.3)
    };
    let runs = runs(
        Resource::new(1).by_priority(),
        &[
            routine,
            Kind {
                urgent: true,
                ..routine
            },
        ],
    );
    assert_agrees(&runs, |run| run.stays[1], 1.0 + 0.15 / 0.7);
    assert_agrees(&runs, |run| run.servers.utilisation, 0.6);
}

#[test]
fn preemptive_resume_priorities_give_their_known_stays() {
    let routine = markovian(0.3);
    let runs = runs(
        Resource::new(1).by_priority(),
        &[
            routine,
            Kind {
                urgent: true,
                ..routine
            },
        ],
    );
    assert_agrees(&runs, |run| run.stays[1], 1.0 / 0.7);
    assert_agrees(&runs, |run| run.stays[0], 1.0 / (0.7 * 0.4));
}

#[test]
fn littles_law_holds_exactly_between_empty_states() {
    for servers in [Resource::new(2), Resource::new(2).last_first()] {
        let stays = [Tally::new(), Tally::new()];
        let mut sim = Simulation::new(
            Queue {
                servers,
                operators: Team::new(),
                stays,
            },
            1,
        );
        let kind = Kind {
            service: lognormal(1.0, 2.0),
            ..markovian(1.8)
        };
        sim.arrivals(
            every(exponential_rate(kind.rate)).count(10_000),
            move |queue| Customer {
                arrived: queue.now(),
                kind,
            },
        );
        sim.run().unwrap();
        let (usage, rate) = (sim.model().servers.usage(&sim), 10_000.0 / sim.now());
        let (waiting, stay) = (
            usage.queue_length.mean(),
            sim.model().stays[0].summary(&sim).mean(),
        );
        assert!((waiting / (rate * usage.waits.mean()) - 1.0).abs() < 1e-9);
        assert!(((waiting + usage.occupancy.mean()) / (rate * stay) - 1.0).abs() < 1e-9);
    }
}
