//! An infected node makes contacts, as the peer's does, so no rate reads a neighbour.

use modelly::prelude::*;

use super::{
    DEGREE, FIRST_INFECTED, HORIZON, INFECTION_RATE, NODES, RECOVERY_RATE, graph, outcome,
};
use crate::measure::untimed;
use crate::side::Outcome;
use crate::workloads::SEED;

#[model(agents(Node))]
struct Epidemic {
    contacts: Network<Node>,
    changes: u64,
}

#[agent(events(Contact, Recovery))]
struct Node {
    infected: bool,
}

conditional_event! {
    Contact for Node {
        when: |node| node.infected,
        rate: INFECTION_RATE * DEGREE as f64,
        repeat: true,
        then: |node| {
            let contacts = node.model().contacts;
            if let Some(mut neighbour) = contacts.random_neighbour(node) && !neighbour.infected {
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
    let contacts = Network::undirected();
    let mut sim = Simulation::new(
        Epidemic {
            contacts,
            changes: 0,
        },
        SEED,
    );
    let spawn = |node| {
        sim.spawn(Node {
            infected: node < FIRST_INFECTED,
        })
        .id()
    };
    let nodes: Vec<_> = (0..NODES).map(spawn).collect();
    let (contacts, graph) = (sim.model().contacts, graph());
    // The peer's graph, and as with the peer, its adjacency is built off the clock.
    untimed(|| {
        for (&node, neighbours) in nodes.iter().zip(graph) {
            for neighbour in neighbours {
                contacts.connect(&mut sim, node, nodes[neighbour as usize]);
            }
        }
    });
    sim.run_until(HORIZON).expect("the model is sound");
    let infected = sim.agents::<Node>().filter(|node| node.infected).count();
    outcome(sim.model().changes, infected)
}
