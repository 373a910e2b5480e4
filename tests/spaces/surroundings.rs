//! Conditions on close neighbours are followed through the grid. After any change they must agree with a count
//! made afresh by another query.

use modelly::Neighbourhood;
use modelly::prelude::*;
use proptest::prelude::*;

use crate::seeded;

#[model(agents(Tree))]
struct Wood {
    #[watch]
    grid: Grid<Tree>,
}

#[agent(events(Folded, Stepped, Borrowed))]
struct Tree {
    is_alight: bool,
    reach: Neighbourhood,
    twin: Option<Id<Tree>>,
}

fn is_odd(tree: &View<Tree>) -> bool {
    let near = tree.model().grid().neighbours(tree, tree.reach);
    near.filter(|other| other.is_alight).count() % 2 == 1
}

conditional_event! {
    Folded for Tree { when: is_odd, after: 1e9, then: |tree| tree.remove() }

    Stepped for Tree {
        when: |tree| tree.model().grid().neighbours(tree, tree.reach).any(|other| other.is_alight),
        after: 1e9,
        then: |tree| tree.remove(),
    }

    // These are the surroundings of an agent that is not the host.
    Borrowed for Tree {
        when: |tree| tree.twin.and_then(|twin| tree.get(twin)).is_some_and(|twin| is_odd(&twin)),
        after: 1e9,
        then: |tree| tree.remove(),
    }
}

fn plant(wood: &mut Live<Wood>, reach: Neighbourhood) {
    let (grid, is_alight) = (wood.grid, wood.chance(0.3));
    let twin = wood.random_agent::<Tree>().map(|twin| twin.id());
    grid.scatter(&mut wood.spawn(Tree {
        is_alight,
        reach,
        twin,
    }));
}

fn change(wood: &mut Live<Wood>, change: u8) {
    let grid = wood.grid;
    let mut tree = wood.random_agent::<Tree>().unwrap();
    match change {
        0 => grid.leave(&mut tree),
        1 | 2 => grid.scatter(&mut tree),
        3 => {
            let reach = tree.reach;
            tree.remove();
            plant(wood, reach);
        }
        _ => tree.is_alight ^= true,
    }
}

fn alight_around(sim: &Simulation<Wood>, id: Id<Tree>) -> usize {
    let grid = sim.model().grid;
    let Some(cell) = grid.cell_of(sim, id) else {
        return 0;
    };
    let near = grid.within(sim, cell, sim.get(id).unwrap().reach);
    near.filter(|other| other.is_alight && other.id() != id)
        .count()
}

fn reaches() -> impl Strategy<Value = Neighbourhood> {
    (0..3_usize, 0..4_u32).prop_map(|(shape, radius)| [Moore, VonNeumann, Hexagonal][shape](radius))
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn conditions_on_neighbours_follow_every_change(
        (seed, wraps, is_exclusive) in any::<(u64, bool, bool)>(),
        (width, half_height) in (2..9, 1..5),
        reaches in prop::collection::vec(reaches(), 1..3),
        events in prop::collection::vec(prop::collection::vec(0..8_u8, 1..4), 30),
    ) {
        let grid = if wraps { Grid::torus } else { Grid::bounded }(width, 2 * half_height);
        let grid = if is_exclusive { grid.one_per_cell() } else { grid };
        let mut sim = Simulation::new(Wood { grid }, seed);
        for (_, &reach) in (0..width * half_height).zip(reaches.iter().cycle()) {
            plant(&mut sim.model_mut(), reach);
        }
        for changes in events {
            sim.schedule_fn(after(1.0), move |wood| changes.iter().for_each(|&each| change(wood, each)));
            sim.run_for(1.0).unwrap();
            let trees: Vec<_> = sim.agents::<Tree>().map(|tree| (tree.id(), tree.twin)).collect();
            for (id, twin) in trees {
                let (own, twins) = (alight_around(&sim, id), twin.map_or(0, |twin| alight_around(&sim, twin)));
                let mut tree = sim.get_mut(id).unwrap();
                let due = [tree.next_occurrence(Folded), tree.next_occurrence(Stepped), tree.next_occurrence(Borrowed)];
                prop_assert_eq!(due.map(f64::is_finite), [own % 2 == 1, own > 0, twins % 2 == 1]);
            }
        }
    }
}
