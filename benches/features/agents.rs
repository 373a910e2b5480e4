//! Populations: large structs, many types, turnover, steps and selections.

use modelly::prelude::*;

use crate::{Cost, Feature, SEED, UNITS, about, timed};

#[rustfmt::skip]
pub const FEATURES: &[Feature] = &[
    ("agent-4kb", "agents", 2_000, "completion", large_structs),
    ("agent-20-types", "agents", 10_000, "completion", twenty_types),
    ("agent-turnover", "agents", 10_000, "replacement", turnover),
    ("agent-own-streams", "agents", 10_000, "spawn", own_streams),
    ("agent-counted-values", "values", 10_000, "change", counted_values),
    ("agent-backlog", "queued actions", 10_000, "action", backlog),
    ("agent-short-runs", "runs of 20 types", 1_000, "run", short_runs),
    ("shrunk-random-agent", "at the peak", 10_000, "draw", shrunk_draws),
    ("shrunk-for-each", "at the peak", 10_000, "turn", shrunk_turns),
    ("shrunk-shuffled", "at the peak", 10_000, "turn", shrunk_shuffled_turns),
    ("selection-sample", "agents", 10_000, "agent", sample),
    ("selection-groups", "agents", 10_000, "agent", groups),
];

#[model(agents(Archive, Clerk, Voter))]
#[derive(Default)]
struct Office {
    done: u32,
}

#[agent(actions(File), starts = File)]
struct Archive {
    pages: [u32; 1024],
}

#[action(agent = Archive, duration = exponential_mean(1.0), then = File)]
struct File;

impl Action<Archive> for File {
    fn on_complete(&mut self, archive: &mut Live<Archive>) {
        archive.pages[512] += 1;
    }
}

#[agent(actions(Stamp), own_streams = true)]
struct Clerk;

#[action(duration = exponential_mean(1.0), priority = self.0)]
struct Stamp(u32);

impl Action<Clerk> for Stamp {
    fn on_complete(&mut self, clerk: &mut Live<Clerk>) {
        clerk.model_mut().done += 1;
    }
}

#[agent]
struct Voter {
    #[count]
    party: u32,
}

fn office(voters: u32) -> Simulation<Office> {
    let mut sim = Simulation::new(Office::default(), SEED);
    for party in 0..voters {
        sim.spawn(Voter { party });
    }
    sim
}

fn large_structs(agents: u32) -> Cost {
    let mut sim = office(0);
    for _ in 0..agents {
        sim.spawn(Archive { pages: [0; 1024] });
    }
    timed(|| {
        sim.run_for((UNITS / agents).into()).unwrap();
        let pages = sim.agents::<Archive>().map(|archive| archive.pages[512]);
        about(pages.sum::<u32>(), UNITS)
    })
}

macro_rules! species {
    ($($name:ident)+) => {
        #[model(agents($($name),+))]
        struct Zoo;

        $(
            #[agent(actions(Roam), starts = Roam)]
            struct $name;
        )+

        #[action(agent = $($name)|+, duration = exponential_mean(1.0), then = Roam)]
        struct Roam;

        fn zoo(each: u32, seed: u64) -> Simulation<Zoo> {
            let mut sim = Simulation::new(Zoo, seed);
            for _ in 0..each {
                $(sim.spawn($name);)+
            }
            sim
        }
    };
}

species!(Ape Bat Cat Dog Eel Fox Gnu Hen Ibis Jay Koi Lynx Mole Newt Owl Pig Quail Rat Seal Toad);

fn twenty_types(agents: u32) -> Cost {
    let mut sim = zoo(agents / 20, SEED);
    let time = f64::from(UNITS / agents);
    timed(|| about(sim.run_for(time).unwrap().events as f64, UNITS))
}

fn short_runs(runs: u32) -> Cost {
    timed(|| {
        let events = (0..runs).map(|seed| zoo(1, seed.into()).run_for(1.0).unwrap().events);
        about(events.sum::<u64>() as f64, 20 * runs);
        runs
    })
}

fn turnover(agents: u32) -> Cost {
    let mut sim = office(agents);
    sim.schedule_fn(every(1.0).count(UNITS.into()), |office| {
        office.random_agent::<Voter>().unwrap().remove();
        office.spawn(Voter { party: u32::MAX });
    });
    timed(|| {
        sim.run().unwrap();
        let replaced = 1.0 - f64::exp(-f64::from(UNITS / agents));
        let count = sim.count_where::<Voter>(u32::MAX);
        about(count as f64, replaced * f64::from(agents));
        UNITS
    })
}

fn own_streams(agents: u32) -> Cost {
    let mut sim = office(0);
    timed(|| {
        for _ in 0..agents {
            sim.spawn(Clerk).start_action(Stamp(0));
        }
        sim.run().unwrap();
        about(sim.model().done, agents)
    })
}

fn counted_values(values: u32) -> Cost {
    let mut sim = office(values);
    timed(|| {
        for _ in 0..UNITS / values {
            sim.for_each::<Voter>(|voter| voter.party += values);
        }
        assert_eq!(sim.count_where::<Voter>(UNITS), 1);
        UNITS
    })
}

fn backlog(actions: u32) -> Cost {
    let mut sim = office(0);
    timed(|| {
        let mut clerk = sim.spawn(Clerk);
        (0..actions).for_each(|number| clerk.enqueue(Stamp(number % 7)));
        sim.run().unwrap();
        about(sim.model().done, actions)
    })
}

const SURVIVORS: u32 = 10;

/// Those who are left are spread over the slots.
fn shrunk(peak: u32) -> Simulation<Office> {
    let mut sim = office(peak);
    sim.for_each::<Voter>(|voter| {
        if (voter.party + 1) % (peak / SURVIVORS) != 0 {
            voter.remove();
        }
    });
    sim.run().unwrap();
    sim
}

fn shrunk_draws(peak: u32) -> Cost {
    const DRAWS: u32 = 10_000;
    let mut sim = shrunk(peak);
    timed(|| {
        let parties = (0..DRAWS).map(|_| f64::from(sim.random_agent::<Voter>().unwrap().party));
        about(
            parties.sum::<f64>() / f64::from(DRAWS),
            0.55 * f64::from(peak),
        );
        DRAWS
    })
}

fn shrunk_turns(peak: u32) -> Cost {
    let mut sim = shrunk(peak);
    timed(|| {
        (0..1_000).for_each(|_| sim.for_each::<Voter>(|voter| voter.model_mut().done += 1));
        about(sim.model().done, 1_000 * SURVIVORS)
    })
}

fn shrunk_shuffled_turns(peak: u32) -> Cost {
    let mut sim = shrunk(peak);
    timed(|| {
        for _ in 0..1_000 {
            sim.for_each_shuffled::<Voter>(|voter| voter.model_mut().done += 1);
        }
        about(sim.model().done, 1_000 * SURVIVORS)
    })
}

fn sample(agents: u32) -> Cost {
    let mut sim = office(agents);
    timed(|| {
        for _ in 0..10 {
            let even = sim.agents::<Voter>().filter(|voter| voter.party % 2 == 0);
            let sample = even.select().shuffled(&mut sim).take(100);
            sample.for_each(&mut sim, |voter| voter.model_mut().done += 1);
        }
        assert_eq!(sim.model().done, 1_000);
        10 * agents
    })
}

fn groups(agents: u32) -> Cost {
    let sim = office(agents);
    timed(|| {
        let households = sim
            .agents::<Voter>()
            .group_by(|voter| voter.party % (agents / 4));
        assert!(households.values().all(|members| members.len() == 4));
        agents
    })
}
