//! A random programme, followed by a pathway and by actions written by hand, gives one trace.

use modelly::TraceKind;
use modelly::prelude::*;
use proptest::collection::vec;
use proptest::prelude::{Strategy, any, prop_oneof};
use proptest::test_runner::{Config, RngSeed, TestRunner};

#[derive(Clone, Copy, Debug)]
enum Line {
    /// The machine, the priority, whether it pre-empts, and the patience. Giving up skips a line.
    Work(usize, u8, bool, u8),
    /// So many pauses.
    Pause(u8),
    /// Holds the room for a wait at this machine and a pause.
    Hold(usize),
    Stop,
}

/// Each worker's programme, and when to interrupt whom.
type Plan = (Vec<Vec<Line>>, Vec<(u8, usize)>);
type Entries = Vec<(f64, String, TraceKind, Option<&'static str>)>;

/// The two models have the same names, and so the same random streams.
macro_rules! shop {
    ($($actions:tt)*) => {
        #[model(agents(Worker))]
        struct Shop {
            machines: [Resource; 2],
            room: Resource,
        }

        #[agent(actions(Call, $($actions)*))]
        struct Worker {
            lines: Vec<Line>,
        }

        #[action(duration = 1, priority = 9, then = resume)]
        struct Call;

        pub fn entries((programmes, calls): &Plan) -> Entries {
            let machines = [Resource::new(1), Resource::new(2).queue_limit(1)];
            let mut sim = Simulation::new(Shop { machines, room: Resource::new(1) }, 1);
            sim.start_trace(modelly::Trace::all());
            let mut workers = Vec::new();
            for lines in programmes.iter().cloned() {
                let mut worker = sim.spawn(Worker { lines });
                workers.push(worker.id());
                begin(&mut worker);
            }
            for &(time, worker) in calls {
                let id = workers[worker % workers.len()];
                sim.schedule_fn(at(time.into()), move |shop| {
                    if let Some(mut worker) = shop.get_mut(id) {
                        _ = worker.interrupt_for(Call);
                    }
                });
            }
            sim.run().unwrap();
            assert_eq!(sim.count::<Worker>(), 0);
            let entries = sim.trace().unwrap().entries.iter();
            entries.map(|entry| (entry.time, format!("{:?}", entry.agent), entry.kind, entry.name)).collect()
        }
    };
}

mod straight {
    use super::*;

    shop!(follow);

    fn begin(worker: &mut Live<Worker>) {
        worker.start_action(follow());
    }

    #[pathway]
    fn follow(worker: &mut Live<Worker>) {
        let mut next: usize = 0;
        while let Some(&line) = worker.lines.get(next) {
            next += 1;
            match line {
                Line::Work(machine, rank, is_rude, limit) => {
                    let (machine, rank, is_rude, limit): (usize, u8, bool, u8) =
                        (machine, rank, is_rude, limit);
                    step!(
                        Work,
                        uses = machines[machine],
                        priority = rank,
                        preempts = is_rude,
                        patience = limit,
                        duration = uniform(0.0, 3.0),
                        if_failed = {
                            next += 1;
                        }
                    );
                }
                Line::Pause(times) => {
                    for _ in 0..times {
                        step!(Pause, duration = 1);
                    }
                }
                Line::Hold(machine) => step!(hold(machine)),
                Line::Stop => break,
            }
        }
        worker.remove();
    }

    #[pathway]
    fn hold(worker: &mut Live<Worker>, machine: usize) {
        step!(Enter, uses = room, interruptible = false, {
            step!(
                Fetch,
                uses = machines[machine],
                duration = 1,
                interruptible = false,
                if_balked = return
            );
            step!(Tidy, duration = 2, interruptible = false);
        });
    }
}

mod by_hand {
    use super::*;

    shop!(Work, Pause, Enter, Fetch, Tidy);

    fn begin(worker: &mut Live<Worker>) {
        go_to(worker, 0);
    }

    fn go_to(worker: &mut Live<Worker>, line: usize) {
        let next = line + 1;
        match worker.lines.get(line) {
            Some(&Line::Work(machine, rank, is_rude, limit)) => {
                _ = worker.start_action(Work {
                    next,
                    machine,
                    rank,
                    is_rude,
                    limit,
                });
            }
            Some(Line::Pause(0)) => go_to(worker, next),
            Some(&Line::Pause(times)) => _ = worker.start_action(Pause(next, times)),
            Some(&Line::Hold(machine)) => _ = worker.start_action(Enter(next, machine)),
            Some(Line::Stop) | None => worker.remove(),
        }
    }

    fn go_out(worker: &mut Live<Worker>, next: usize) {
        worker.model().room.release(worker);
        go_to(worker, next);
    }

    #[action(uses = machines[self.machine], priority = self.rank, preempts = self.is_rude, patience = self.limit,
             duration = uniform(0.0, 3.0), then = |w| go_to(w, self.next), if_failed = |w| go_to(w, self.next + 1))]
    struct Work {
        next: usize,
        machine: usize,
        rank: u8,
        is_rude: bool,
        limit: u8,
    }

    #[action(duration = 1, then = |w| if self.1 > 1 { Pause(self.0, self.1 - 1) } else { go_to(w, self.0) })]
    struct Pause(usize, u8);

    #[action(keeps = room, duration = 0, interruptible = false, then = Fetch(self.0, self.1))]
    struct Enter(usize, usize);

    #[action(uses = machines[self.1], duration = 1, interruptible = false, then = Tidy(self.0), if_balked = |w| go_out(w, self.0))]
    struct Fetch(usize, usize);

    #[action(duration = 2, interruptible = false, then = |w| go_out(w, self.0))]
    struct Tidy(usize);
}

#[test]
fn a_pathway_gives_the_trace_of_its_equal_in_actions() {
    let line = prop_oneof![
        6 => (0..2_usize, 0..3_u8, any::<bool>(), 0..5_u8).prop_map(|(machine, rank, is_rude, limit)| Line::Work(machine, rank, is_rude, limit)),
        3 => (0..3_u8).prop_map(Line::Pause),
        3 => (0..2_usize).prop_map(Line::Hold),
        1 => proptest::strategy::Just(Line::Stop),
    ];
    let plans = (
        vec(vec(line, 0..8), 1..7),
        vec((0..12_u8, 0..6_usize), 0..6),
    );
    let config = Config {
        cases: 1_000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    };
    let result = TestRunner::new(config).run(&plans, |plan| {
        proptest::prop_assert_eq!(straight::entries(&plan), by_hand::entries(&plan));
        Ok(())
    });
    result.unwrap();
}
