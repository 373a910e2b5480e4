#[path = "../../examples/harbour.rs"]
#[expect(dead_code, reason = "its `main` is not called")]
mod example;

use example::{BERTHS, Crane, Dock, Harbour, PATIENCE, Repair, Sail, Ship, Unload, harbour};
use modelly::prelude::*;

const YEAR: f64 = 365.0 * 24.0;

#[test]
fn ships_hold_what_they_need_and_move_only_at_high_water() {
    let mut sim = harbour(example::TUGS, 1);
    let Harbour {
        berths,
        tugs,
        cranes,
        ..
    } = *sim.model();
    while sim.now() < YEAR {
        assert!(sim.step().unwrap());
        let high_water = sim.model().high_water;
        let (mut free, mut outside) = (BERTHS.to_vec(), Vec::new());
        let (mut towing, mut lifting) = (0, 0);
        sim.for_each(|ship: &mut Live<Ship>| {
            let action = ship.current_action().unwrap();
            let is_active = action.state() == ActionState::Active;
            if action.is::<Dock>() && !is_active {
                return outside.push(ship.length);
            }
            let berth = berths.granted(ship).next().unwrap().length;
            assert!(berth >= ship.length);
            free.remove(free.iter().position(|&length| length == berth).unwrap());
            if is_active && action.is::<Unload>() {
                lifting += ship.cranes as usize;
            } else if is_active {
                towing += if action.is::<Sail>() { 1 } else { 2 };
                assert!(high_water || action.elapsed_time() > 0.0);
            }
        });

        let actions = sim
            .agents::<Crane>()
            .filter_map(|crane| crane.current_action());
        assert_eq!(
            actions.filter(|action| !action.is::<Repair>()).count(),
            lifting
        );
        assert_eq!(tugs.in_use(&sim), towing);
        assert_eq!(berths.free_units(&sim), free.len());
        let fits = |ship: &u32| free.iter().any(|berth| berth >= ship);
        assert!(!(high_water && tugs.free_units(&sim) >= 2 && outside.iter().any(fits)));
    }
    let docked = berths.usage(&sim).waits;
    assert!(docked.max() <= PATIENCE);
    let gangs = cranes.usage(&sim).waits.weight();
    assert!(
        gangs > docked.weight(),
        "some gangs are replaced after a breakdown"
    );
}

#[test]
fn every_ship_is_served_or_diverted_or_still_there() {
    let mut sim = harbour(example::TUGS, 1);
    sim.run_until(YEAR).unwrap();
    let Harbour {
        berths,
        stays,
        diverted,
        ..
    } = *sim.model();
    let served: f64 = stays.iter().map(|stays| stays.summary(&sim).weight()).sum();
    let diverted: u64 = diverted.iter().map(|ships| ships.count(&sim)).sum();
    let (usage, inside) = (berths.usage(&sim), BERTHS.len() - berths.free_units(&sim));

    assert_eq!(usage.waits.weight(), served + inside as f64);
    assert_eq!(usage.reneged, diverted);
    assert_eq!(sim.count::<Ship>(), inside + berths.queue_length(&sim));
    assert!(served > 0.0 && diverted > 0);
}
