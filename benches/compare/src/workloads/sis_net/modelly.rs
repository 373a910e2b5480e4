//! An infected node makes contacts, as the peer's does, so no rate reads a neighbour.

use modelly::prelude::*;
use modelly::rand::RngExt;

use super::{
    DEGREE, FIRST_INFECTED, HORIZON, INFECTION_RATE, NODES, RECOVERY_RATE, graph, outcome,
};
use crate::side::Outcome;
use crate::workloads::SEED;

#[model(agents(Node))]
struct Network {
    nodes: Vec<Id<Node>>,
    changes: u64,
}

#[agent(events(Contact, Recovery))]
struct Node {
    infected: bool,
    neighbours: [u32; DEGREE],
}

conditional_event! {
    Contact for Node {
        when: |node| node.infected,
        rate: INFECTION_RATE * DEGREE as f64,
        repeat: true,
        then: |node| {
            let edge = node.rng().random_range(..DEGREE);
            let neighbour = node.model().nodes[node.neighbours[edge] as usize];
            if let Some(mut neighbour) = node.get_mut(neighbour) && !neighbour.infected {
                neighbour.infected = true;
                neighbour.model_mut().changes += 1;
            }
        },
    }

    Recovery for Node {
        when: |node| node.infected,
        rate: RECOVERY_RATE,
        repeat: true,
        then: |node| {
            node.infected = false;
            node.model_mut().changes += 1;
        },
    }
}

pub fn run() -> Outcome {
    let nodes = Vec::new();
    let mut sim = Simulation::new(Network { nodes, changes: 0 }, SEED);
    for (node, neighbours) in (0..NODES).zip(graph()) {
        let infected = node < FIRST_INFECTED;
        let id = sim
            .spawn(Node {
                infected,
                neighbours,
            })
            .id();
        sim.model_mut().nodes.push(id);
    }
    sim.run_until(HORIZON).expect("the model is sound");
    let infected = sim.agents::<Node>().filter(|node| node.infected).count();
    outcome(sim.model().changes, infected)
}
