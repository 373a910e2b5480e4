use modelly::ErrorKind;
use modelly::prelude::*;

use crate::{Ant, Bee, Rest, Sim, error, field_with};

/// A bee that has set out over the edge of a torus, on a trip of 10 at speed 2.
fn flight() -> (Sim, Continuous<Bee>, Id<Bee>) {
    let (mut sim, air) = field_with(Continuous::torus([100.0, 100.0]));
    let mut bee = sim.spawn(Bee);
    air.place(&mut bee, [98.0, 10.0]);
    bee.start_action(Travel::new(air, [4.0, 18.0], 2.0));
    let id = bee.id();
    (sim, air, id)
}

#[test]
fn a_trip_takes_its_distance_over_its_speed() {
    let (mut sim, air, id) = flight();
    sim.run().unwrap();
    assert_eq!(
        (sim.now(), air.position_of(&sim, id)),
        (5.0, Some([4.0, 18.0]))
    );
}

#[test]
fn an_interrupted_traveller_stands_at_its_progress_and_goes_on() {
    let (mut sim, air, id) = flight();
    for (time, position) in [(1.25, [99.5, 12.0]), (3.5, [1.0, 14.0])] {
        sim.run_until(time).unwrap();
        assert!(sim.get_mut(id).unwrap().interrupt_for(Rest));
        assert_eq!(air.position_of(&sim, id), Some(position));
        sim.run_for(1.0).unwrap();
        assert!(sim.get_mut(id).unwrap().resume());
    }
    sim.run().unwrap();
    assert_eq!(
        (sim.now(), air.position_of(&sim, id)),
        (7.0, Some([4.0, 18.0]))
    );
}

#[test]
fn a_trip_is_not_resumed_from_elsewhere() {
    let (mut sim, air, id) = flight();
    sim.run_until(2.5).unwrap();
    let mut bee = sim.get_mut(id).unwrap();
    assert!(bee.interrupt_for(Travel::new(air, [1.0, 20.0], 1.0).with_priority(9.0)));
    assert!(!bee.interrupt_for(Rest));
    sim.run().unwrap();
    assert!(!sim.get_mut(id).unwrap().resume());
    assert_eq!(
        (sim.now(), air.position_of(&sim, id)),
        (8.5, Some([1.0, 20.0]))
    );
}

#[test]
fn a_traveller_that_left_the_space_is_not_put_back() {
    let (mut sim, air, id) = flight();
    air.leave(&mut sim.get_mut(id).unwrap());
    sim.run().unwrap();
    assert_eq!(air.position_of(&sim, id), None);
}

#[test]
fn on_a_grid_a_traveller_stops_where_there_is_room() {
    let (mut sim, grid) = field_with(Grid::bounded(11, 6).one_per_cell());
    for cell in [[6, 3], [10, 5]] {
        grid.place(&mut sim.spawn(Ant { load: 0 }), cell);
    }
    let mut ant = sim.spawn(Ant { load: 0 });
    grid.place(&mut ant, [0, 0]);
    ant.start_action(Travel::new(grid, [10, 5], f64::sqrt(125.0) / 10.0));
    let id = ant.id();
    for (time, cell) in [(2.0, [2, 1]), (6.0, [5, 3])] {
        sim.run_until(time).unwrap();
        let mut ant = sim.get_mut(id).unwrap();
        ant.cancel_action();
        assert_eq!(grid.cell(&ant), Some(cell));
        assert!(ant.resume());
    }
    sim.run().unwrap();
    assert_eq!(grid.cell_of(&sim, id), Some([5, 3]));
}

#[test]
fn a_bad_trip_never_starts() {
    let (mut sim, air) = field_with(Continuous::bounded([9.0, 9.0]));
    let id = sim.spawn(Bee).id();
    for (to, speed, name) in [
        ([1.0, 1.0], 1.0, "distance"),
        ([1.0, 10.0], 1.0, "distance"),
        ([1.0, f64::NAN], 1.0, "distance"),
        ([1.0, 1.0], 0.0, "speed"),
    ] {
        let mut bee = sim.get_mut(id).unwrap();
        bee.start_action(Travel::new(air, to, speed));
        assert!(!bee.is_busy());
        air.place(&mut bee, [0.0, 0.0]);
        assert!(matches!(error(&mut sim), ErrorKind::BadParameter(bad) if bad.name == name));
    }
}
