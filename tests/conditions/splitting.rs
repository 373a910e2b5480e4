//! How a run is cut up, and what is asked between the pieces, does not change its result.

use modelly::prelude::*;

const END: f64 = 40.0;

#[model(agents(Worker))]
struct Shop {
    #[watch]
    demand: RateTable,
    log: Vec<(f64, Id<Worker>, &'static str)>,
}

#[agent(actions(Work), events(Tire, Rest, Distract, Refuel))]
struct Worker {
    #[count]
    tired: bool,
    frailty: f64,
    fuel: Level,
}

#[action(duration = uniform(0.5, 1.5))]
struct Work;

impl Behaviour for Worker {
    fn on_idle(worker: &mut Live<Self>, _: Option<Ended<Self>>) {
        log(worker, "idle");
        worker.start_action(Work);
    }
}

fn log(worker: &mut Live<Worker>, name: &'static str) {
    let entry = (worker.now(), worker.id(), name);
    worker.model_mut().log.push(entry);
}

conditional_event! {
    Tire for Worker {
        when: |worker| !worker.tired && worker.is_busy(),
        rate: |worker| worker.frailty,
        shared_rate: |shop| (1.0 + shop.count_where::<Worker>(true) as f64) / 10.0 * shop.demand(),
        repeat: true,
        then: |worker| {
            worker.tired = true;
            log(worker, "tire");
        },
    }
    Rest for Worker {
        when: |worker| worker.tired,
        after: gamma(2.0, 0.5),
        repeat: true,
        then: |worker| worker.tired = false,
    }
    Distract for Worker { rate: |worker| worker.frailty, repeat: true, then: |worker| worker.cancel_action() }
    Refuel for Worker {
        when: |worker| worker.is_below(worker.fuel, 0.0),
        repeat: true,
        then: |worker| {
            let (now, amount) = (worker.now(), worker.draw(uniform(1.0, 2.0)));
            worker.fuel.add(now, amount);
            log(worker, "refuel");
        },
    }
}

fn history(
    seed: u64,
    drive: impl FnOnce(&mut Simulation<Shop>),
) -> Vec<(f64, Id<Worker>, &'static str)> {
    let demand = RateTable::stepped(1.0, [1.0, 0.0, 3.0]).repeating(3.0);
    let mut sim = Simulation::new(
        Shop {
            demand,
            log: Vec::new(),
        },
        seed,
    );
    for _ in 0..20 {
        let (frailty, mut fuel) = (sim.draw(uniform(0.1, 1.0)), Level::new(1.0));
        fuel.set_rate(0.0, -frailty);
        sim.spawn(Worker {
            tired: false,
            frailty,
            fuel,
        })
        .start_action(Work);
    }
    drive(&mut sim);
    let log: Vec<_> = sim
        .model()
        .log
        .iter()
        .copied()
        .filter(|entry| entry.0 <= END)
        .collect();
    assert!(log.len() > 500);
    log
}

fn whole(sim: &mut Simulation<Shop>) {
    sim.run_until(END).unwrap();
}

#[test]
fn stepping_gives_the_same_history_as_one_run() {
    for seed in 0..10 {
        let stepped = history(seed, |sim| {
            while sim.now() <= END {
                assert!(sim.step().unwrap());
            }
        });
        assert_eq!(stepped, history(seed, whole));
    }
}

#[test]
fn short_runs_with_queries_between_give_the_same_history_as_one_run() {
    for seed in 0..10 {
        let split = history(seed, |sim| {
            for piece in 0..=640 {
                sim.run_until(END * f64::from(piece) / 640.0).unwrap();
                assert!(sim.upcoming().next().is_some());
                sim.for_each::<Worker>(|worker| {
                    assert_eq!(worker.next_occurrence(Rest).is_finite(), worker.tired);
                    assert_eq!(
                        worker.can_execute(Tire),
                        worker.checked_mean_delay(Tire).is_ok()
                    );
                });
            }
        });
        assert_eq!(split, history(seed, whole));
    }
}

#[test]
fn another_seed_gives_another_history() {
    assert_ne!(history(1, whole), history(2, whole));
}
