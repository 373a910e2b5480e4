//! What tracking has armed is compared with a fresh evaluation, after every kind of change.

use modelly::prelude::*;
use proptest::prelude::*;

use crate::seeded;

#[model(agents(Cow, Fly), events(Barren, Tangled))]
struct Farm {
    #[watch]
    places: Places,
}

#[derive(Clone, Copy, PartialEq, Part)]
struct Places {
    grid: Grid<Cow>,
    grass: Layer<bool>,
    yard: Continuous<Cow>,
    air: Continuous<Fly>,
    herd: Network<Cow, bool>,
}

#[agent(events(Crowded, Fed, Exposed, Followed, Close, Paired, Bitten, Drawn))]
struct Cow {
    ill: bool,
    friend: Option<Id<Cow>>,
}

#[agent]
struct Fly;

conditional_event! {
    Crowded for Cow {
        when: |cow| cow.model().places().grid.neighbours(cow, Hexagonal(1)).filter(|other| other.ill).count() % 2 == 1,
        after: 1e9,
        then: |cow| cow.remove(),
    }

    Fed for Cow {
        when: |cow| {
            let Places { grid, grass, .. } = cow.model().places();
            grid.cell(cow).is_some_and(|cell| grass.get(cow, cell))
        },
        after: 1e9,
        then: |cow| cow.remove(),
    }

    Exposed for Cow {
        when: |cow| cow.model().places().herd.neighbours(cow).any(|other| other.ill && *other.edge()),
        after: 1e9,
        then: |cow| cow.remove(),
    }

    Followed for Cow {
        when: |cow| cow.model().places().herd.predecessors(cow).len() % 2 == 1,
        after: 1e9,
        then: |cow| cow.remove(),
    }

    Close for Cow {
        when: |cow| cow.model().places().yard.neighbours(cow, 1.5).filter(|other| !other.ill).count() % 2 == 1,
        after: 1e9,
        then: |cow| cow.remove(),
    }

    Paired for Cow {
        when: |cow| cow.model().places().yard.nearest(cow, 2).last().is_some_and(|other| other.ill),
        after: 1e9,
        then: |cow| cow.remove(),
    }

    Bitten for Cow {
        when: |cow| {
            let Places { yard, air, .. } = cow.model().places();
            yard.position(cow).is_some_and(|here| air.within(cow, here, 1.0).next().is_some())
        },
        after: 1e9,
        then: |cow| cow.remove(),
    }

    Drawn for Cow {
        when: |cow| cow.friend.is_some_and(|friend| {
            let Places { grid, yard, herd, .. } = cow.model().places();
            grid.cell_of(cow, friend).is_some_and(|[x, _]| x < 3)
                ^ yard.position_of(cow, friend).is_some_and(|[x, _]| x < 3.0)
                ^ herd.edge(cow, friend, cow.id()).is_some()
        }),
        after: 1e9,
        then: |cow| cow.remove(),
    }

    Barren for Farm {
        when: |farm| farm.places().grass.values(farm).iter().filter(|&&grown| grown).count() % 2 == 1,
        after: 1e9,
        then: |farm| farm.stop(),
    }

    Tangled for Farm {
        when: |farm| farm.places().herd.edge_count(farm) % 2 == 1,
        after: 1e9,
        then: |farm| farm.stop(),
    }
}

type Change = (u8, usize, usize, [i32; 2]);

fn apply(farm: &mut Live<Farm>, (change, who, whom, cell): Change) {
    let Places {
        grid,
        grass,
        yard,
        air,
        herd,
    } = farm.places;
    let ids: Vec<_> = farm.agents::<Cow>().map(|cow| cow.id()).collect();
    let (id, other) = (ids[who % ids.len()], ids[whom % 4]);
    let mut cow = farm.get_mut(id).unwrap();
    match change {
        0 => {
            cow.remove();
            calve(farm);
        }
        1 | 2 => cow.ill ^= true,
        3 => grid.place(&mut cow, cell),
        4 => grid.leave(&mut cow),
        5 | 6 => yard.scatter(&mut cow),
        7 => yard.leave(&mut cow),
        8..11 => herd.connect_with(&mut cow, other, id, change > 8),
        11 => _ = herd.disconnect(&mut cow, other, id),
        12 => herd.isolate(&mut cow),
        13 => grass.set(&mut cow, cell, who % 2 == 0),
        14 => grass.update(&mut cow, |[x, _], grown| grown ^ (x == cell[0])),
        15 => cow.friend = Some(other),
        16..19 => air.scatter(&mut cow.spawn(Fly)),
        _ => farm.random_agent::<Fly>().iter_mut().for_each(Live::remove),
    }
}

fn calve(farm: &mut Live<Farm>) {
    let Places { grid, yard, .. } = farm.places;
    let ill = farm.chance(0.5);
    let mut cow = farm.spawn(Cow { ill, friend: None });
    grid.scatter(&mut cow);
    yard.scatter(&mut cow);
}

macro_rules! assert_tracked {
    ($host:expr, $($event:ident),*) => {$(
        assert_eq!($host.next_occurrence($event).is_finite(), $host.can_execute($event), stringify!($event));
    )*};
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn tracked_conditions_agree_with_fresh_ones(
        (seed, directed) in any::<(u64, bool)>(),
        events in prop::collection::vec(prop::collection::vec((0..20_u8, 0..20_usize, 0..20_usize, [0..6, 0..6]), 1..3), 60),
    ) {
        let grid = Grid::torus(6, 6);
        let places = Places {
            grid,
            grass: Layer::over(grid, false),
            yard: Continuous::torus([6.0; 2]),
            air: Continuous::bounded([6.0; 2]),
            herd: if directed { Network::directed() } else { Network::undirected() },
        };
        let mut sim = Simulation::new(Farm { places }, seed);
        (0..18).for_each(|_| calve(&mut sim.model_mut()));
        for changes in events {
            sim.schedule_fn(after(1.0), move |farm| changes.iter().for_each(|&change| apply(farm, change)));
            sim.run_for(1.0).unwrap();
            assert_tracked!(sim.model_mut(), Barren, Tangled);
            sim.for_each::<Cow>(|cow| {
                assert_tracked!(cow, Crowded, Fed, Exposed, Followed, Close, Paired, Bitten, Drawn);
            });
        }
    }
}

#[model(agents(Spark))]
struct Fire {
    #[watch]
    links: Network<Spark>,
    caught: Tally,
}

#[agent(events(Catch))]
struct Spark {
    lit: bool,
}

conditional_event! {
    Catch for Spark {
        when: |spark| !spark.lit,
        rate: |spark| spark.model().links().neighbours(spark).filter(|other| other.lit).count(),
        then: |spark| {
            spark.lit = true;
            spark.model().caught.record(spark, spark.now());
        },
    }
}

#[test]
fn a_rate_follows_edges_and_neighbours() {
    let fire = Fire {
        links: Network::undirected(),
        caught: Tally::new(),
    };
    let mut sim = Simulation::new(fire, 1);
    let Fire { links, caught } = *sim.model();
    let [first, second] = [true, false].map(|lit| sim.spawn(Spark { lit }).id());
    sim.get_mut(second).unwrap().detach(Catch);
    let sparks: Vec<_> = (0..4_000)
        .map(|_| sim.spawn(Spark { lit: false }).id())
        .collect();
    sim.run_until(1.0).unwrap();
    for spark in sparks {
        links.connect(&mut sim, spark, first);
        links.connect(&mut sim, spark, second);
    }
    sim.run_until(2.0).unwrap();
    sim.get_mut(second).unwrap().lit = true;
    sim.run().unwrap();

    // The rate is 0, then 1 from time 1, and 2 from time 2. The deviation is below 1.
    let expected = 2.0 - f64::exp(-1.0) / 2.0;
    assert_eq!(
        sim.agents::<Spark>().filter(|spark| spark.lit).count(),
        4_002
    );
    assert!((caught.summary(&sim).mean() - expected).abs() < 4.0 / f64::sqrt(4_000.0));
}
