//! The model. Species and reactions are agents, so a reaction's rate is worked out again only when
//! one of its own reactants changes.

use modelly::prelude::*;

use super::network::{Amounts, Network, Trigger};

/// Counts are observed at times 0, 1, ..., 50.
pub const TIMES: usize = 51;

#[model(agents(Species, Reaction, Threshold))]
struct Vessel;

#[agent]
struct Species {
    count: i64,
}

type Terms = Vec<(Id<Species>, i64)>;

#[agent(events(React))]
struct Reaction {
    rate: f64,
    takes: Terms,
    changes: Terms,
}

#[agent(events(Exceed))]
struct Threshold {
    species: Id<Species>,
    limit: i64,
    set: Terms,
}

conditional_event! {
    React for Reaction {
        rate: |reaction| {
            let ways = |&(id, n)| reaction.get::<Species>(id).map_or(0.0, |it| choose(it.count, n));
            reaction.rate * reaction.takes.iter().map(ways).product::<f64>()
        },
        repeat: true,
        then: |reaction| {
            for term in 0..reaction.changes.len() {
                let (id, change) = reaction.changes[term];
                species(reaction, id).count += change;
            }
        },
    }

    Exceed for Threshold {
        when: |threshold| {
            threshold.get(threshold.species).is_some_and(|it| it.count > threshold.limit)
        },
        repeat: on_rise,
        then: |threshold| {
            let set = threshold.set.clone();
            assign(threshold, &set);
        },
    }
}

/// The number of ways to pick `n` molecules out of `count`.
fn choose(count: i64, n: i64) -> f64 {
    if count < n {
        return 0.0;
    }
    (0..n)
        .map(|i| (count - i) as f64 / (i + 1) as f64)
        .product()
}

fn species(vessel: &mut impl Context<Model = Vessel>, id: Id<Species>) -> Live<'_, Species> {
    vessel.get_mut(id).expect("no species is ever removed")
}

fn assign(vessel: &mut impl Context<Model = Vessel>, counts: &Terms) {
    for &(id, count) in counts {
        species(vessel, id).count = count;
    }
}

/// Makes one run, and calls `observe` with each time, position of a species, and count.
///
/// # Errors
/// If a rate grows beyond what a float can hold, or resets set each other off for ever.
pub fn simulate(
    network: &Network,
    (seed, run): (u32, u32),
    mut observe: impl FnMut(usize, usize, f64),
) -> modelly::Result<()> {
    let mut sim = Simulation::new(Vessel, u64::from(seed) << 32 | u64::from(run));
    let ids: Vec<_> = (network.species.iter())
        .map(|&(_, count)| sim.spawn(Species { count }).id())
        .collect();
    let terms = |amounts: &Amounts| -> Terms {
        amounts.iter().map(|&(index, n)| (ids[index], n)).collect()
    };

    for reaction in &network.reactions {
        let takes = terms(&reaction.takes);
        let losses = takes.iter().map(|&(id, n)| (id, -n));
        let changes = losses.chain(terms(&reaction.gives)).collect();
        sim.spawn(Reaction {
            rate: reaction.rate,
            takes,
            changes,
        });
    }
    for reset in &network.resets {
        let set = terms(&reset.set);
        match reset.trigger {
            Trigger::At(time) => _ = sim.schedule_fn(at(time), move |vessel| assign(vessel, &set)),
            Trigger::Above(position, limit) => {
                let species = ids[position];
                sim.spawn(Threshold {
                    species,
                    limit,
                    set,
                });
            }
        }
    }

    for time in 0..TIMES {
        sim.run_until(time as f64)?;
        for (position, species) in sim.agents::<Species>().enumerate() {
            observe(time, position, species.count as f64);
        }
    }
    Ok(())
}
