use modelly::prelude::*;

use super::{MACHINES, PARTS, STORE, WORK_RATE, outcome};
use crate::side::Outcome;
use crate::workloads::SEED;

/// A part is its serial number.
#[model(agents(First, Middle, Last))]
struct Line {
    stores: [Store<u64>; MACHINES - 1],
}

#[agent(actions(Make, Feed), starts = Make)]
struct First {
    part: u64,
}

#[action(agent = First, duration = exponential_rate(WORK_RATE), then = Feed)]
struct Make;

impl Action<First> for Make {
    fn on_complete(&mut self, machine: &mut Live<First>) {
        machine.part += 1;
    }
}

#[action(agent = First, puts = |machine| machine.model().stores[0].item(machine.part),
         duration = 0.0, then = Make)]
struct Feed;

#[agent(actions(Work, Pass), starts = Work)]
struct Middle {
    input: Store<u64>,
    output: Store<u64>,
    part: u64,
}

#[action(agent = Middle, takes = |machine| machine.input, duration = exponential_rate(WORK_RATE),
         then = Pass)]
struct Work;

impl Action<Middle> for Work {
    fn on_complete(&mut self, machine: &mut Live<Middle>) {
        machine.part = machine.input.collect(machine).expect("it took a part");
    }
}

#[action(agent = Middle, puts = |machine| machine.output.item(machine.part), duration = 0.0,
         then = Work)]
struct Pass;

#[agent(actions(Finish), starts = Finish)]
struct Last {
    input: Store<u64>,
}

#[action(agent = Last, takes = |machine| machine.input, duration = exponential_rate(WORK_RATE),
         then = Finish)]
struct Finish;

impl Action<Last> for Finish {
    fn on_complete(&mut self, machine: &mut Live<Last>) {
        if machine.input.collect(machine) == Some(PARTS) {
            machine.stop();
        }
    }
}

pub fn run() -> Outcome {
    let capacity = u32::try_from(STORE).expect("a store is small");
    let stores = std::array::from_fn(|_| Store::new(capacity));
    let mut sim = Simulation::new(Line { stores }, SEED);
    let stores = sim.model().stores;
    sim.spawn(First { part: 0 });
    for pair in stores.windows(2) {
        sim.spawn(Middle {
            input: pair[0],
            output: pair[1],
            part: 0,
        });
    }
    sim.spawn(Last {
        input: stores[MACHINES - 2],
    });
    sim.run().expect("the model is sound");
    outcome(PARTS, sim.now())
}
