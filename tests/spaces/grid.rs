use std::collections::{BTreeMap, BTreeSet};

use modelly::prelude::*;
use modelly::{Cell, ErrorKind, Neighbourhood};
use proptest::prelude::*;

use crate::{Ant, ants, assert_uniform, error, field_with, seeded, sorted};

/// Walks one step at a time, which is what a radius means.
pub(crate) fn reachable(
    from: Cell,
    reach: Neighbourhood,
    [width, height]: [i32; 2],
    wraps: bool,
) -> BTreeSet<Cell> {
    let (Moore(radius) | VonNeumann(radius) | Hexagonal(radius)) = reach;
    let mut found = BTreeSet::from([from]);
    for _ in 0..radius.min(20) {
        for [x, y] in found.clone() {
            let lean = 2 * (y % 2) - 1;
            let mut steps = vec![[1, 0], [-1, 0], [0, 1], [0, -1]];
            match reach {
                Moore(_) => steps.extend([[1, 1], [1, -1], [-1, 1], [-1, -1]]),
                Hexagonal(_) => steps.extend([[lean, 1], [lean, -1]]),
                VonNeumann(_) => {}
            }
            for [dx, dy] in steps {
                let wrapped = [(x + dx).rem_euclid(width), (y + dy).rem_euclid(height)];
                if wraps || wrapped == [x + dx, y + dy] {
                    found.insert(wrapped);
                }
            }
        }
    }
    found
}

pub(crate) fn neighbourhoods() -> impl Strategy<Value = Neighbourhood> {
    let radius = prop_oneof![9 => 0..7_u32, 1 => Just(u32::MAX)];
    (0..3_usize, radius).prop_map(|(kind, radius)| [Moore, VonNeumann, Hexagonal][kind](radius))
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn queries_agree_with_brute_force(
        (width, height, wraps, exclusive) in (1..11_i32, 1..11_i32, any::<bool>(), any::<bool>()),
        reach in neighbourhoods(),
        changes in prop::collection::vec((0..12, 0..40_usize, 0..11_i32, 0..11_i32), 0..80),
    ) {
        let height = height + i32::from(wraps && matches!(reach, Hexagonal(_))) * (height % 2);
        let grid = if wraps { Grid::torus } else { Grid::bounded };
        let grid: Grid<Ant> = grid(width, height);
        let (mut sim, grid) = field_with(if exclusive { grid.one_per_cell() } else { grid });
        let around = |cell| reachable(cell, reach, [width, height], wraps);
        let (mut ids, mut cells) = (ants(&mut sim, 40), BTreeMap::new());

        for (change, who, x, y) in changes {
            let (id, cell) = (ids[who], [x % width, y % height]);
            let mut ant = sim.get_mut(id).unwrap();
            let from = cells.remove(&id);
            let has_room = |cell: Cell| !exclusive || cells.values().all(|&other| other != cell);
            let to = match (change, from) {
                (0, _) => {
                    ant.remove();
                    ids[who] = ants(&mut sim, 1)[0];
                    None
                }
                (1, _) => {
                    grid.leave(&mut ant);
                    None
                }
                (2, _) => {
                    let is_empty = |cell: &Cell| from != Some(*cell) && cells.values().all(|other| other != cell);
                    let empty = grid.random_empty(&mut ant);
                    prop_assert_eq!(empty.as_ref().map(is_empty), grid.cells().any(|cell| is_empty(&cell)).then_some(true));
                    from
                }
                (3..6, Some(from)) => {
                    let open: Vec<_> = around(from).into_iter().filter(|&to| to != from && has_room(to)).collect();
                    let to = grid.wander(&mut ant, reach);
                    prop_assert!(open.contains(&to) || (open.is_empty() && to == from));
                    Some(to)
                }
                _ => {
                    prop_assert_eq!(grid.try_place(&mut ant, cell).is_ok(), has_room(cell));
                    if has_room(cell) { Some(cell) } else { from }
                }
            };
            cells.extend(to.map(|cell| (id, cell)));
            prop_assert_eq!(grid.cell_of(&sim, id), to);
        }

        let in_cells = |near: &BTreeSet<Cell>| sorted(cells.keys().copied().filter(|id| near.contains(&cells[id])));
        for cell in grid.cells() {
            let near = around(cell);
            let found = grid.within(&sim, cell, reach).map(|ant| ant.id());
            // `collect` steps through them, and `select` folds them.
            let stepped: Vec<_> = found.clone().collect();
            prop_assert!(found.clone().select().ids().eq(stepped.iter().copied()));
            prop_assert!(found.skip(1).select().ids().eq(stepped.iter().copied().skip(1)));
            prop_assert_eq!(sorted(stepped), in_cells(&near));
            prop_assert_eq!(sorted(grid.at(&sim, cell).select().ids()), in_cells(&[cell].into()));
            prop_assert_eq!(sorted(grid.around(&sim, cell, reach)), sorted(near.into_iter().filter(|&other| other != cell)));
        }
        for id in ids {
            // One that has left the grid has no neighbours. It is an error only if it was never there.
            if !cells.contains_key(&id) {
                let mut ant = sim.get_mut(id).unwrap();
                let Some(cell) = grid.random_empty(&mut ant) else { continue };
                grid.place(&mut ant, cell);
                grid.leave(&mut ant);
            }
            let mut expected = cells.get(&id).map_or(Vec::new(), |&cell| in_cells(&around(cell)));
            expected.retain(|&other| other != id);
            prop_assert_eq!(sorted(grid.neighbours(&sim.get(id).unwrap(), reach).select().ids()), expected);
        }
        prop_assert!(sim.run().is_ok());
    }
}

#[test]
fn random_cells_and_occupants_are_uniform() {
    let (mut sim, grid) = field_with(Grid::<Ant>::torus(4, 3));
    let ids = ants(&mut sim, 3);
    for &id in &ids {
        grid.place(&mut sim.get_mut(id).unwrap(), [0, 0]);
    }
    assert_uniform((0..6_000).map(|_| grid.random_cell(&mut sim)), 12);
    assert_uniform((0..6_000).map(|_| grid.random_empty(&mut sim)), 11);
    assert_uniform(
        (0..6_000).map(|_| grid.random_at(&mut sim, [0, 0]).unwrap().id()),
        3,
    );

    let mut ant = sim.get_mut(ids[0]).unwrap();
    for (reach, cells) in [(Moore(1), 8), (VonNeumann(1), 4), (Moore(2), 11)] {
        let step = |_| {
            grid.place(&mut ant, [0, 0]);
            grid.wander(&mut ant, reach)
        };
        assert_uniform((0..6_000).map(step), cells);
    }
}

#[test]
fn a_torus_takes_any_coordinates() {
    let (mut sim, grid) = field_with(Grid::<Ant>::torus(5, 4));
    let mut ant = sim.spawn(Ant { load: 0 });
    grid.place(&mut ant, [-1, i32::MAX]);
    assert_eq!(grid.cell(&ant), Some([4, 3]));
}

#[test]
fn a_refused_move_changes_nothing_and_names_its_line() {
    let (mut sim, grid) = field_with(Grid::<Ant>::bounded(2, 1).one_per_cell());
    let ids = ants(&mut sim, 3);
    grid.place(&mut sim.get_mut(ids[0]).unwrap(), [0, 0]);
    grid.scatter(&mut sim.get_mut(ids[1]).unwrap());

    let line = line!() + 1;
    grid.place(&mut sim.get_mut(ids[1]).unwrap(), [0, 0]);
    let occupied = sim.run().unwrap_err();
    assert_eq!(occupied.location().line(), line);
    assert!(
        occupied
            .to_string()
            .contains("Ant 2: cell [0, 0] is occupied by Ant 1")
    );

    grid.place(&mut sim.get_mut(ids[1]).unwrap(), [1, -1]);
    assert_eq!(
        error(&mut sim).to_string(),
        "y is -1, which is outside the space; it must be from 0 to 0"
    );
    grid.scatter(&mut sim.get_mut(ids[2]).unwrap());
    assert_eq!(error(&mut sim), ErrorKind::GridFull);
    grid.wander(&mut sim.get_mut(ids[2]).unwrap(), Moore(1));
    assert_eq!(error(&mut sim), ErrorKind::NotPlaced);
    let cells = ids.iter().map(|&id| grid.cell_of(&sim, id));
    assert!(cells.eq([Some([0, 0]), Some([1, 0]), None]));

    let mut ant = sim.get_mut(ids[0]).unwrap();
    ant.remove();
    grid.place(&mut ant, [0, 0]);
    assert_eq!(error(&mut sim), ErrorKind::Removed);
    assert_eq!(grid.at(&sim, [0, 0]).count(), 0);
}

#[test]
fn a_bad_query_ends_the_run_after_its_event() {
    let (mut sim, grid) = field_with(Grid::<Ant>::bounded(3, 3));
    let line = line!() + 2;
    sim.schedule_fn(every(1.0).start(2.0), move |field| {
        assert_eq!(grid.at(field, [3, 0]).count(), 0);
    });
    let outside = sim.run_until(9.0).unwrap_err();
    assert_eq!((outside.location().line(), sim.now()), (line, 2.0));
    assert!(matches!(
        outside.kind(),
        ErrorKind::Outside { axis: 'x', .. }
    ));
}

#[test]
fn bad_shapes_are_refused() {
    for (width, height) in [
        (0, 5),
        (-3, -3),
        (i32::MAX, i32::MAX),
        (1_000_000, 1_000_000),
        (1 << 15, 1 << 14),
    ] {
        let grid = Grid::<Ant>::torus(width, height);
        let errors = [
            error(&mut field_with(grid).0),
            error(&mut field_with(Layer::over(grid, 1.0)).0),
        ];
        for error in errors {
            assert!(error.to_string().ends_with("from 1 to 2^28"));
        }
    }
    let (mut sim, grid) = field_with(Grid::<Ant>::torus(4, 3));
    assert_eq!(grid.around(&sim, [0, 0], Hexagonal(1)).count(), 0);
    assert!(error(&mut sim).to_string().ends_with("must be even"));
}

#[test]
fn a_layer_holds_a_value_for_each_cell() {
    let (mut sim, layer) = field_with(Layer::over(Grid::<Ant>::bounded(3, 2), 100));
    layer.update(&mut sim, |[x, y], value| value + 10 * x + y);
    layer.set(&mut sim, [2, 0], 7);
    layer.set(&mut sim, [3, 0], 8);
    assert!(matches!(error(&mut sim), ErrorKind::Outside { .. }));
    assert_eq!(layer.values(&sim), [100, 110, 7, 101, 111, 121]);
    assert_eq!(
        (layer.get(&sim, [1, 1]), layer.get(&sim, [0, 2])),
        (111, 100)
    );
    assert!(matches!(error(&mut sim), ErrorKind::Outside { .. }));
}
