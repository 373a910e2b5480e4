//! Conditional events, rates and levels.

use modelly::prelude::*;

use crate::{Cost, Feature, SEED, UNITS, about, timed};

#[rustfmt::skip]
pub const FEATURES: &[Feature] = &[
    ("condition-ten", "agents", 10_000, "firing", ten_conditions),
    ("condition-broadcast", "agents", 10_000, "reader", broadcast),
    ("condition-one-leader", "followers", 10_000, "reader", followers),
    ("condition-large-watch", "watched numbers", 1_000, "event", large_watch),
    ("rate-wide-spread", "agents", 10_000, "firing", spread_rates),
    ("level-crossings", "agents", 10_000, "crossing", levels),
];

#[model(agents(Dial, Walker, Follower, Atom, Battery))]
#[derive(Default)]
struct Lab {
    #[watch]
    raining: bool,
    #[watch]
    prices: Vec<f64>,
    fired: u32,
}

macro_rules! dial {
    ($($name:ident $position:literal)+) => {
        #[agent(events($($name),+))]
        struct Dial {
            position: u8,
        }

        conditional_event! {$(
            $name for Dial {
                when: |dial| dial.position == $position,
                after: exponential_mean(1.0),
                repeat: true,
                then: |dial| {
                    dial.position = ($position + 1) % 10;
                    dial.model_mut().fired += 1;
                },
            }
        )+}
    };
}

dial!(Zero 0 One 1 Two 2 Three 3 Four 4 Five 5 Six 6 Seven 7 Eight 8 Nine 9);

#[agent(events(Shelter))]
struct Walker;

#[agent(events(Imitate))]
struct Follower {
    leader: Option<Id<Follower>>,
    fashion: u32,
}

#[agent(events(Decay))]
struct Atom {
    rate: f64,
}

#[agent(events(Flat))]
struct Battery {
    charge: Level,
}

conditional_event! {
    Shelter for Walker {
        when: |walker| walker.model().raining(),
        after: uniform(0.0, 0.5),
        repeat: on_rise,
        then: |walker| walker.model_mut().fired += 1,
    }

    Imitate for Follower {
        when: |follower| {
            let leader = follower.leader.and_then(|leader| follower.get(leader));
            leader.is_some_and(|leader| leader.fashion > follower.fashion)
        },
        after: uniform(0.0, 0.5),
        repeat: true,
        then: |follower| {
            follower.fashion += 1;
            follower.model_mut().fired += 1;
        },
    }

    Decay for Atom {
        rate: |atom| atom.rate,
        repeat: true,
        then: |atom| atom.model_mut().fired += 1,
    }

    Flat for Battery {
        when: |battery| battery.is_below(battery.charge, 0.0),
        repeat: true,
        then: |battery| {
            let (now, charge) = (battery.now(), battery.draw(exponential_mean(1.0)));
            battery.charge.set(now, charge);
            battery.model_mut().fired += 1;
        },
    }
}

fn lab() -> Simulation<Lab> {
    Simulation::new(Lab::default(), SEED)
}

/// Times a run in which each of so many agents fires once in a unit of time.
fn run(mut sim: Simulation<Lab>, agents: u32) -> Cost {
    sim.run_for(0.0).unwrap();
    timed(|| {
        sim.run_for((UNITS / agents).into()).unwrap();
        about(sim.model().fired, UNITS)
    })
}

fn ten_conditions(agents: u32) -> Cost {
    let mut sim = lab();
    (0..agents).for_each(|_| _ = sim.spawn(Dial { position: 0 }));
    run(sim, agents)
}

fn broadcast(agents: u32) -> Cost {
    let mut sim = lab();
    (0..agents).for_each(|_| _ = sim.spawn(Walker));
    sim.schedule_fn(every(0.5).start(0.25), |lab| lab.raining = !lab.raining);
    run(sim, agents)
}

fn followers(agents: u32) -> Cost {
    let mut sim = lab();
    let mut leader = sim.spawn(Follower {
        leader: None,
        fashion: 0,
    });
    leader.schedule_fn(every(1.0).start(0.25), |leader| leader.fashion += 1);
    let leader = Some(leader.id());
    (0..agents).for_each(|_| _ = sim.spawn(Follower { leader, fashion: 0 }));
    run(sim, agents)
}

/// The manual warns of this: a watched field is compared after each event that writes to the model.
fn large_watch(numbers: u32) -> Cost {
    const EVENTS: u32 = 10_000;
    let mut sim = lab();
    sim.model_mut().prices = vec![1.0; numbers as usize];
    sim.schedule_fn(every(1.0).count(EVENTS.into()), |lab| lab.fired += 1);
    timed(|| {
        sim.run().unwrap();
        about(sim.model().fired, EVENTS)
    })
}

/// The rates span thirty orders of magnitude.
fn spread_rates(agents: u32) -> Cost {
    let mut sim = lab();
    for halvings in (1..=100).cycle().take(agents as usize) {
        sim.spawn(Atom {
            rate: 100.0 * 0.5_f64.powi(halvings),
        });
    }
    run(sim, agents)
}

fn levels(agents: u32) -> Cost {
    let mut sim = lab();
    for _ in 0..agents {
        let mut charge = Level::new(sim.draw(exponential_mean(1.0)));
        charge.set_rate(0.0, -1.0);
        sim.spawn(Battery { charge });
    }
    run(sim, agents)
}
