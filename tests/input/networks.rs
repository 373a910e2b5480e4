//! Putting an edge list into a network.

use std::collections::BTreeMap;

use modelly::prelude::*;
use modelly::{EdgeFormat, EdgeList, ErrorKind};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

#[model(agents(Town))]
struct Map {
    roads: Network<Town, u32>,
    friends: Network<Town>,
}

#[agent]
struct Town(String);

type Roads = BTreeMap<(String, String), u32>;

fn map(roads: Network<Town, u32>) -> Simulation<Map> {
    let friends = Network::undirected();
    Simulation::new(Map { roads, friends }, 1)
}

fn list(rows: &str) -> EdgeList<u32> {
    EdgeFormat::new()
        .parse(format!("from,to,km\n{rows}"))
        .unwrap()
}

/// Every road from every town, or the error of the run.
fn roads(sim: &mut Simulation<Map>) -> Result<Roads, ErrorKind> {
    sim.run().map_err(|error| error.kind().clone())?;
    let mut all = Roads::new();
    for town in sim.agents::<Town>() {
        for other in sim.model().roads.neighbours(&town) {
            assert_eq!(
                all.insert((town.0.clone(), other.0.clone()), *other.edge()),
                None
            );
        }
    }
    Ok(all)
}

fn populated(network: Network<Town, u32>, list: &EdgeList<u32>) -> Result<Roads, ErrorKind> {
    let mut sim = map(network);
    sim.model()
        .roads
        .populate(&mut sim, list, |name| Town(name.into()));
    roads(&mut sim)
}

fn loaded(towns: &[&str], list: &EdgeList<u32>) -> Result<Roads, ErrorKind> {
    let mut sim = map(Network::directed());
    for &name in towns {
        sim.spawn(Town(name.into()));
    }
    sim.model()
        .roads
        .load(&mut sim, list, |town| town.0.clone());
    let roads = roads(&mut sim);
    assert!(roads.is_ok() || sim.model().roads.edge_count(&sim) == 0);
    roads
}

fn expected<const N: usize>(roads: [(&str, &str, u32); N]) -> Roads {
    roads
        .map(|(from, to, km)| ((from.into(), to.into()), km))
        .into()
}

#[test]
fn agents_are_made_from_the_names_or_found_by_them() {
    let (list, roads) = (
        list("C,A,1\nA,B,2"),
        expected([("C", "A", 1), ("A", "B", 2)]),
    );
    assert_eq!(populated(Network::directed(), &list), Ok(roads.clone()));
    assert_eq!(loaded(&["A", "B", "C", "remote"], &list), Ok(roads));
    let unmatched = |name: &str, agents| {
        Err(ErrorKind::UnmatchedNode {
            name: name.into(),
            agents,
        })
    };
    assert_eq!(loaded(&["A", "b", "C"], &list), unmatched("B", 0));
    assert_eq!(loaded(&["A", "B", "C", "A"], &list), unmatched("A", 2));
}

#[test]
fn weighted_edges_that_repeat_are_an_error_unless_they_are_combined() {
    let both_ways = |km| Ok(expected([("A", "B", km), ("B", "A", km)]));
    for rows in [
        "A,B,2\nA,B,50",
        "A,B,2\nB,A,50",
        "A,B,2\nA,B,2",
        "A,B,2\nB,A,2\nB,A,2",
    ] {
        let error = populated(Network::undirected(), &list(rows)).unwrap_err();
        assert!(
            error.to_string().contains("`list.combining(f64::min)`"),
            "{rows}"
        );
        assert_eq!(
            populated(Network::undirected(), &list(rows).combining(u32::min)),
            both_ways(2)
        );
    }
    assert_eq!(
        populated(Network::undirected(), &list("A,B,2\nB,A,2")),
        both_ways(2)
    );
    assert_eq!(
        populated(Network::directed(), &list("A,B,2\nB,A,50")),
        Ok(expected([("A", "B", 2), ("B", "A", 50)]))
    );
}

#[test]
fn edges_without_weights_may_repeat() {
    let contacts = EdgeFormat::new()
        .parse("t,i,j\n20,1,2\n40,2,1\n60,1,2\n")
        .unwrap();
    let mut sim = map(Network::undirected());
    let friends = sim.model().friends;
    let ids = friends.populate(&mut sim, &contacts, |name| Town(name.into()));
    sim.run().unwrap();
    assert_eq!((ids.len(), friends.edge_count(&sim)), (2, 1));
}

#[test]
fn a_symmetric_file_leads_both_ways_in_a_directed_network() {
    let text = "%%MatrixMarket matrix coordinate integer symmetric\n2 2 2\n1 1 4\n2 1 7\n";
    let list = EdgeFormat::new().parse(text).unwrap();
    assert_eq!(
        populated(Network::directed(), &list),
        Ok(expected([("1", "1", 4), ("1", "2", 7), ("2", "1", 7)]))
    );
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn combined_edges_are_the_sums_of_their_pairs(
        edges in prop::collection::vec((0..6_u8, 0..6_u8, 1..9_u32), 1..40),
        is_directed: bool,
    ) {
        let (mut rows, mut sums) = (Vec::new(), Roads::new());
        for (from, to, km) in edges {
            rows.push(format!("{from},{to},{km}"));
            *sums.entry((from.to_string(), to.to_string())).or_default() += km;
            if !is_directed && from != to {
                *sums.entry((to.to_string(), from.to_string())).or_default() += km;
            }
        }
        let network = if is_directed { Network::directed() } else { Network::undirected() };
        let list = list(&rows.join("\n")).combining(|a, b| a + b);
        prop_assert_eq!(populated(network, &list), Ok(sums));
    }
}
