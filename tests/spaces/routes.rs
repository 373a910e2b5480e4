use modelly::prelude::*;
use proptest::prelude::*;

use crate::{Ant, ants, error, field_with, seeded};

const NODES: u32 = 12;

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn routes_agree_with_floyd_and_warshall(
        directed: bool,
        edges in prop::collection::vec((0..12_usize, 0..12_usize, 0..4_u8), 0..40),
    ) {
        let (mut sim, roads) = field_with(if directed { Network::directed() } else { Network::undirected() });
        let ids = ants(&mut sim, NODES);
        for (from, to, length) in edges {
            roads.connect_with(&mut sim, ids[from], ids[to], f64::from(length));
        }
        let direct = |from, to| match roads.edge(&sim, from, to) {
            _ if from == to => 0.0,
            edge => edge.copied().unwrap_or(f64::INFINITY),
        };
        let mut least: Vec<Vec<f64>> = ids.iter().map(|&from| ids.iter().map(|&to| direct(from, to)).collect()).collect();
        for via in 0..ids.len() {
            let onward = least[via].clone();
            for row in &mut least {
                for (to, rest) in onward.iter().enumerate() {
                    row[to] = row[to].min(row[via] + rest);
                }
            }
        }

        for (&from, row) in ids.iter().zip(&least) {
            let reached: Vec<_> = roads.distances_from(&sim, from, |&length| length).collect();
            prop_assert!(reached.is_sorted_by_key(|ant| ant.distance()));
            prop_assert!(reached.iter().all(|ant| ant.distance() == row[ant.load as usize]));
            prop_assert_eq!(reached.len(), row.iter().filter(|length| length.is_finite()).count());
            for (&to, &expected) in ids.iter().zip(row) {
                let route = roads.shortest_path(&sim, from, to, |&length| length);
                prop_assert_eq!(route.is_some(), expected.is_finite());
                if let Some(route) = route {
                    let walked: f64 = route.nodes.windows(2).map(|leg| direct(leg[0], leg[1])).sum();
                    prop_assert_eq!((route.length, walked), (expected, expected));
                    prop_assert_eq!((route.nodes.first(), route.nodes.last()), (Some(&from), Some(&to)));
                }
            }
        }
    }
}

#[test]
fn a_tie_goes_through_the_elder_however_the_edges_were_added() {
    for order in [[0, 1], [1, 0]] {
        let (mut sim, roads) = field_with(Network::undirected());
        let [start, end, gone, elder] = ants(&mut sim, 4)[..] else {
            unreachable!()
        };
        // The younger takes the lower slot.
        sim.get_mut(gone).unwrap().remove();
        sim.run().unwrap();
        let between = [elder, ants(&mut sim, 1)[0]];
        for via in order.map(|index| between[index]) {
            roads.connect(&mut sim, start, via);
            roads.connect(&mut sim, via, end);
        }
        let route = roads.shortest_path(&sim, start, end, |()| 1.0).unwrap();
        assert_eq!(route.nodes, [start, elder, end]);
        assert!(roads.shortest_path(&sim, start, gone, |()| 1.0).is_none());
        assert_eq!(roads.distances_from(&sim, gone, |()| 1.0).count(), 0);
    }
}

#[test]
fn a_search_stops_at_what_it_was_looking_for() {
    let (mut sim, roads) = field_with(Network::directed());
    let ids = ants(&mut sim, 100);
    for leg in ids.windows(2) {
        roads.connect(&mut sim, leg[0], leg[1]);
    }
    let mut measured = 0;
    let counting = |(): &()| {
        measured += 1;
        1.0
    };
    let found = (roads.distances_from(&sim, ids[0], counting)).find(|ant| ant.load == 3);
    assert_eq!((found.unwrap().distance(), measured), (3.0, 3));
}

#[test]
fn an_infinite_length_closes_an_edge_and_a_bad_one_is_an_error() {
    let (mut sim, roads) = field_with(Network::<Ant>::undirected());
    let ids = ants(&mut sim, 2);
    roads.connect(&mut sim, ids[0], ids[1]);
    for length in [f64::INFINITY, -1.0, f64::NAN] {
        let route = roads.shortest_path(&sim, ids[0], ids[1], |()| length);
        assert!(route.is_none());
        if length.is_infinite() {
            sim.run().unwrap();
        } else {
            assert!(error(&mut sim).to_string().contains("length of an edge"));
        }
    }
}

#[test]
fn a_condition_follows_a_route() {
    #[model(agents(House))]
    struct Town {
        #[watch]
        wires: Network<House>,
    }

    #[agent(events(Blackout))]
    struct House {
        supply: Option<Id<House>>,
    }

    conditional_event! {
        Blackout for House {
            when: |house| house.supply.is_some_and(|supply| {
                house.model().wires().shortest_path(house, house.id(), supply, |()| 1.0).is_none()
            }),
            then: |house| house.remove(),
        }
    }

    let wires = Network::undirected();
    let mut sim = Simulation::new(Town { wires }, 1);
    let wires = sim.model().wires;
    let station = sim.spawn(House { supply: None }).id();
    let supply = Some(station);
    let [near, middle, far] = [(); 3].map(|()| sim.spawn(House { supply }).id());
    for (from, to) in [(station, near), (near, middle), (middle, far)] {
        wires.connect(&mut sim, from, to);
    }
    sim.run().unwrap();
    assert_eq!(sim.count::<House>(), 4);
    wires.disconnect(&mut sim, station, near);
    assert_eq!(sim.upcoming().count(), 3);
}
