#[expect(dead_code, reason = "`main` is not called")]
#[path = "../../examples/epidemic.rs"]
mod example;

use example::{
    CONTACTS, DAYS_INFECTIOUS, DAYS_TO_REOPEN, FIRST_CASES, Health, PEOPLE, Person, outbreak,
};
use modelly::prelude::*;

use crate::statistics::assert_within_error;

#[test]
fn without_a_lockdown_the_final_size_is_that_of_theory() {
    let mut sim = outbreak(f64::INFINITY, 1);
    sim.run().unwrap();
    let (people, r0) = (PEOPLE as f64, CONTACTS * DAYS_INFECTIOUS);
    let at_risk = 1.0 - FIRST_CASES as f64 / people;
    let spared = (0..100).fold(0.0, |spared: f64, _| at_risk * (-r0 * (1.0 - spared)).exp());
    // The central limit of the final size. The infectious period has a squared variation of 1/4.
    let variance =
        spared * (1.0 - spared) * (1.0 + 0.25 * spared * r0 * r0) / (1.0 - spared * r0).powi(2);
    let observed = sim.count_where::<Person>(Health::Susceptible) as f64;
    assert_within_error(observed, people * spared, (people * variance).sqrt());
    assert_eq!(sim.model().lockdowns, 0);
}

#[test]
fn lockdowns_begin_at_the_trigger_and_end_after_a_quiet_fortnight() {
    let mut sim = outbreak(0.02, 1);
    let (mut was_locked, mut last_busy, mut was_busy) = (false, 0.0, false);
    while sim.step().unwrap() {
        let cases = sim.count_where::<Person>(Health::Infectious);
        if was_busy {
            last_busy = sim.now();
        }
        match (was_locked, sim.model().locked_down) {
            (false, true) => assert_eq!(cases, PEOPLE / 50),
            (true, false) => assert_eq!(sim.now(), last_busy + DAYS_TO_REOPEN),
            (false, false) => assert!(cases <= PEOPLE / 50),
            (true, true) => {}
        }
        (was_locked, was_busy) = (sim.model().locked_down, cases >= PEOPLE / 100);
    }
    assert!(sim.model().lockdowns >= 2 && !was_locked);
}
