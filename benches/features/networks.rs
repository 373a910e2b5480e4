//! Hubs, generators, edge lists, routes and rates that read neighbours.

use std::fmt::Write;

use modelly::prelude::*;
use modelly::{EdgeList, Header};

use crate::{Cost, Feature, SEED, UNITS, about, timed};

#[rustfmt::skip]
pub const FEATURES: &[Feature] = &[
    ("hub-rewiring", "neighbours", 10_000, "edge", rewiring),
    ("hub-draws", "neighbours", 10_000, "draw", draws),
    ("hub-removal", "neighbours", 10_000, "edge", removal),
    ("hub-read-by-leaves", "neighbours", 10_000, "firing", read_by_leaves),
    ("network-rates", "agents", 10_000, "firing", neighbour_rates),
    ("generate-scale-free", "edges", 50_000, "edge", |n| generate(n / 5, n, RandomGraph::BarabasiAlbert { links: 5 })),
    ("generate-small-world", "edges", 50_000, "edge", |n| generate(n / 5, n, RandomGraph::WattsStrogatz { degree: 10, rewiring: 0.1 })),
    ("generate-regular", "edges", 50_000, "edge", |n| generate(n / 5, n, RandomGraph::Regular { degree: 10 })),
    ("generate-dense", "edges", 100_000, "edge", |n| generate((4 * n).isqrt(), n, RandomGraph::ErdosRenyi { probability: 0.5 })),
    ("edge-list", "edges", 50_000, "edge", edge_list),
    ("route-to-all", "agents", 10_000, "agent", route_to_all),
    ("route-nearby", "agents", 10_000, "route", route_nearby),
];

#[model(agents(Node))]
struct Web {
    #[watch]
    links: Network<Node>,
}

#[agent(events(Switch))]
struct Node {
    on: bool,
    listens: bool,
}

conditional_event! {
    Switch for Node {
        when: |node| node.listens,
        rate: |node| {
            let others = node.model().links().neighbours(node);
            1.0 + 0.001 * others.filter(|other| other.on).count() as f64
        },
        repeat: true,
        then: |node| node.on = !node.on,
    }
}

type Built = (Simulation<Web>, Network<Node>, Vec<Id<Node>>);

fn web(nodes: u32) -> Built {
    let mut sim = Simulation::new(
        Web {
            links: Network::undirected(),
        },
        SEED,
    );
    let ids = (0..nodes)
        .map(|_| {
            sim.spawn(Node {
                on: false,
                listens: false,
            })
            .id()
        })
        .collect();
    let links = sim.model().links;
    (sim, links, ids)
}

/// The hub is the first.
fn star(leaves: u32) -> Built {
    let (mut sim, links, ids) = web(leaves + 1);
    for &leaf in &ids[1..] {
        links.connect(&mut sim, ids[0], leaf);
    }
    (sim, links, ids)
}

fn regular(nodes: u32) -> Built {
    let (mut sim, links, ids) = web(nodes);
    links.generate(&mut sim, RandomGraph::Regular { degree: 6 });
    (sim, links, ids)
}

fn rewiring(leaves: u32) -> Cost {
    let (mut sim, links, ids) = star(leaves);
    timed(|| {
        for &leaf in &ids[1..] {
            assert!(links.disconnect(&mut sim, ids[0], leaf));
            links.connect(&mut sim, ids[0], leaf);
        }
        about(links.edge_count(&sim) as f64, leaves)
    })
}

fn draws(leaves: u32) -> Cost {
    let (mut sim, links, ids) = star(leaves);
    let mut hub = sim.get_mut(ids[0]).unwrap();
    timed(|| {
        let numbers = (0..UNITS).map(|_| links.random_neighbour(&mut hub).unwrap().id().number());
        about(numbers.sum::<u64>() as f64 / f64::from(leaves / 2), UNITS)
    })
}

fn removal(leaves: u32) -> Cost {
    let (mut sim, links, ids) = star(leaves);
    timed(|| {
        sim.get_mut(ids[0]).unwrap().remove();
        assert_eq!(links.edge_count(&sim), 0);
        leaves
    })
}

fn listen(mut sim: Simulation<Web>, listeners: &[Id<Node>]) -> Cost {
    const FIRINGS: f64 = 50_000.0;
    for &id in listeners {
        sim.get_mut(id).unwrap().listens = true;
    }
    sim.run_for(0.0).unwrap();
    let time = FIRINGS / listeners.len() as f64;
    timed(|| about(sim.run_for(time).unwrap().events as f64, FIRINGS))
}

fn read_by_leaves(leaves: u32) -> Cost {
    let (sim, _, ids) = star(leaves);
    listen(sim, &ids[1..])
}

fn neighbour_rates(nodes: u32) -> Cost {
    let (sim, _, ids) = regular(nodes);
    listen(sim, &ids)
}

fn generate(nodes: u32, edges: u32, graph: RandomGraph) -> Cost {
    let (mut sim, links, _) = web(nodes);
    timed(|| {
        links.generate(&mut sim, graph);
        about(links.edge_count(&sim) as f64, edges)
    })
}

fn edge_list(edges: u32) -> Cost {
    let (nodes, mut text) = (edges / 5, String::new());
    for (from, step) in (0..nodes).flat_map(|from| (1..=5).map(move |step| (from, step * step))) {
        _ = writeln!(text, "town {from},town {}", (from + step) % nodes);
    }
    let (mut sim, links, _) = web(nodes);
    timed(|| {
        let list = EdgeList::read_csv(text.as_bytes(), Header::Absent).unwrap();
        links.load(&mut sim, &list, |node| {
            format!("town {}", node.id().number() - 1)
        });
        about(links.edge_count(&sim) as f64, edges)
    })
}

fn route_to_all(nodes: u32) -> Cost {
    let (sim, links, ids) = regular(nodes);
    timed(|| {
        about(
            links.distances_from(&sim, ids[0], |()| 1.0).count() as f64,
            nodes,
        )
    })
}

/// Between agents that are ten edges apart on a ring.
fn route_nearby(nodes: u32) -> Cost {
    let (mut sim, links, ids) = web(nodes);
    links.generate(
        &mut sim,
        RandomGraph::WattsStrogatz {
            degree: 4,
            rewiring: 0.0,
        },
    );
    timed(|| {
        for way in ids.windows(21).take(5_000) {
            let route = links.shortest_path(&sim, way[0], way[20], |()| 1.0);
            assert_eq!(route.unwrap().length, 10.0);
        }
        5_000
    })
}
