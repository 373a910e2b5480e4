use modelly::ErrorKind;
use modelly::RandomGraph::{BarabasiAlbert, ErdosRenyi, Regular, WattsStrogatz};
use modelly::prelude::*;

use crate::{Ant, Field, ants, assert_uniform, error, field_with, sorted};

type Edges = Vec<(usize, usize)>;

fn draw(network: Network<Ant>, graph: RandomGraph, nodes: u32, seed: u64) -> Edges {
    let mut sim = Simulation::new(Field, seed);
    let network = sim.add("network", network);
    ants(&mut sim, nodes);
    network.generate(&mut sim, graph);
    sim.run().unwrap();
    let edges = sorted(
        network
            .edge_list(&sim)
            .edges()
            .iter()
            .map(|&(a, b, ())| (a, b)),
    );
    assert!(edges.iter().all(|(a, b)| a != b));
    assert!(
        edges.is_sorted_by(|one, next| one < next),
        "no edge is double"
    );
    edges
}

fn undirected(graph: RandomGraph, nodes: u32, seed: u64) -> Edges {
    draw(Network::undirected(), graph, nodes, seed)
}

fn degrees(edges: &Edges, nodes: u32) -> Vec<u32> {
    let mut degrees = vec![0; nodes as usize];
    for &(a, b) in edges {
        degrees[a] += 1;
        degrees[b] += 1;
    }
    degrees
}

#[test]
fn erdos_renyi_joins_each_pair_alike() {
    let graph = |probability| ErdosRenyi { probability };
    let edges: Edges = (0..2_000)
        .flat_map(|seed| undirected(graph(0.3), 6, seed))
        .collect();
    assert!((edges.len() as f64 - 9_000.0).abs() < 4.0 * f64::sqrt(9_000.0 * 0.7));
    assert_uniform(edges, 15);
    assert_uniform(
        (0..1_000).flat_map(|seed| draw(Network::directed(), graph(0.3), 4, seed)),
        12,
    );
    assert_eq!(
        [0.0, 1e-300, 1.0].map(|p| undirected(graph(p), 9, 1).len()),
        [0, 0, 36]
    );
    assert!(undirected(graph(0.5), 0, 1).is_empty());

    // Five billion pairs, which could not be tried one by one.
    let sparse = undirected(graph(2e-5), 100_000, 1).len() as f64;
    assert!((sparse - 1e5).abs() < 4.0 * f64::sqrt(1e5));
}

#[test]
fn watts_strogatz_moves_a_share_of_a_ring() {
    let graph = |degree, rewiring| WattsStrogatz { degree, rewiring };
    for (rewiring, expected) in [(0.0, 0.0), (0.2, 3_000.0)] {
        let edges = undirected(graph(6, rewiring), 5_000, 1);
        let far = edges
            .iter()
            .filter(|(a, b)| (4..=4_996).contains(&(b - a)))
            .count();
        assert_eq!(edges.len(), 15_000);
        assert!((far as f64 - expected).abs() <= 4.0 * f64::sqrt(expected));
    }
    for nodes in 5..9 {
        assert_eq!(
            undirected(graph(4, 1.0), nodes, 1).len(),
            2 * nodes as usize
        );
    }
}

#[test]
fn barabasi_albert_has_its_law_of_degrees() {
    let edges = undirected(BarabasiAlbert { links: 2 }, 20_000, 1);
    assert_eq!(edges.len(), 2 * 19_998);
    let degrees = degrees(&edges, 20_000);
    for degree in [2, 3, 4, 8] {
        let expected = 20_000.0 * 12.0 / f64::from(degree * (degree + 1) * (degree + 2));
        let found = degrees.iter().filter(|&&each| each == degree).count();
        assert!((found as f64 - expected).abs() < 4.0 * expected.sqrt());
    }
}

#[test]
fn a_regular_graph_exists_for_every_possible_degree() {
    let small = (1..14).flat_map(|nodes| (0..nodes).map(move |degree| (nodes, degree)));
    for (nodes, degree) in small.chain([(5_000, 10), (200, 99), (200, 198)]) {
        if nodes * degree % 2 == 0 {
            let edges = undirected(Regular { degree }, nodes, 1);
            assert_eq!(degrees(&edges, nodes), vec![degree; nodes as usize]);
        }
    }
    assert_uniform(
        (0..500).flat_map(|seed| undirected(Regular { degree: 3 }, 8, seed)),
        28,
    );
    assert_eq!(
        draw(Network::directed(), Regular { degree: 3 }, 8, 1).len(),
        24
    );
}

#[test]
fn the_seed_decides_the_graph() {
    for graph in [
        ErdosRenyi { probability: 0.1 },
        WattsStrogatz {
            degree: 4,
            rewiring: 0.5,
        },
        BarabasiAlbert { links: 2 },
        Regular { degree: 3 },
    ] {
        assert_eq!(undirected(graph, 50, 1), undirected(graph, 50, 1));
        assert_ne!(undirected(graph, 50, 1), undirected(graph, 50, 2));
    }
}

#[test]
fn impossible_and_huge_graphs_are_refused() {
    let (mut sim, network) = field_with(Network::<Ant>::undirected());
    ants(&mut sim, 30_001);
    for (graph, name) in [
        (
            ErdosRenyi {
                probability: f64::NAN,
            },
            "probability",
        ),
        (ErdosRenyi { probability: 1.0 }, "edges"),
        (
            WattsStrogatz {
                degree: 3,
                rewiring: 0.0,
            },
            "degree",
        ),
        (
            WattsStrogatz {
                degree: 2,
                rewiring: 1.5,
            },
            "rewiring",
        ),
        (BarabasiAlbert { links: 0 }, "links"),
        (BarabasiAlbert { links: u32::MAX }, "links"),
        (Regular { degree: 3 }, "degree"),
        (Regular { degree: 30_000 }, "edges"),
    ] {
        network.generate(&mut sim, graph);
        assert!(matches!(error(&mut sim), ErrorKind::BadParameter(bad) if bad.name == name));
    }
    assert_eq!(network.edge_count(&sim), 0);
}

#[test]
fn a_graph_drawn_over_another_doubles_no_edge() {
    let (mut sim, network) = field_with(Network::<Ant>::undirected());
    ants(&mut sim, 10);
    network.generate(&mut sim, Regular { degree: 4 });
    network.generate(&mut sim, ErdosRenyi { probability: 1.0 });
    assert_eq!(network.edge_count(&sim), 45);
}
