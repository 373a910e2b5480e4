#[path = "../../examples/machine_shop.rs"]
#[expect(dead_code, reason = "its `main` is not called")]
mod example;

use example::{DAY, MACHINES, Machine, OddJob, PART_TIME, SHIFTS, TIME_TO_FAILURE, shop};
use modelly::prelude::*;

#[test]
fn repairs_come_first_and_nobody_works_off_shift() {
    let mut sim = shop(1);
    let (repairers, broken) = (sim.model().repairers, sim.model().broken);
    while sim.now() < 60.0 * DAY {
        assert!(sim.step().unwrap());
        let repairs = |state| {
            let actions = sim
                .agents::<Machine>()
                .filter_map(|machine| machine.current_action());
            actions
                .filter(|action| action.name() == "Repair" && action.state() == state)
                .count()
        };
        let (active, waiting) = (repairs(ActionState::Active), repairs(ActionState::Waiting));
        let shift = SHIFTS.iter().rfind(|(start, _)| *start <= sim.now() % DAY);
        let on_duty = shift.unwrap().1 as usize;
        let wanted = active + waiting + sim.count::<OddJob>();

        assert_eq!(active, on_duty.min(active + waiting));
        assert_eq!(repairers.in_use(&sim), on_duty.min(wanted));
        assert_eq!(broken.value(&sim), (active + waiting) as f64);
        assert!(sim.agents::<Machine>().all(|machine| machine.is_busy()));
    }
    assert!(repairers.usage(&sim).preempted > 0);
}

#[test]
fn machine_time_is_parts_or_scrap_or_downtime() {
    let mut sim = shop(1);
    sim.run_until(365.0 * DAY).unwrap();
    let machines = f64::from(MACHINES);
    let running = machines * sim.now() - sim.model().broken.summary(&sim).total();
    let scrap = running - PART_TIME * sim.model().parts.count(&sim) as f64;

    // Each of a Poisson number of breakdowns wastes an exponential time, modulo that of a part.
    let breakdowns = running / TIME_TO_FAILURE;
    let waste = TIME_TO_FAILURE - PART_TIME / (PART_TIME / TIME_TO_FAILURE).exp_m1();
    let standard_error = PART_TIME * (breakdowns / 3.0).sqrt();
    let unfinished = machines * PART_TIME;
    let miss = (scrap - breakdowns * waste).abs();
    assert!(miss < 4.0 * standard_error + unfinished, "{miss}");
}
