//! Random requests, pre-emptions, cancellations, removals, timeouts and changes of capacity, crowded
//! into a few instants. Set `PROPTEST_CASES` to try more.

mod invariants;
mod plant;
mod script;

use modelly::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::site::Person;
use proptest::strategy::Strategy;
use script::{Script, scripts};

fn for_each_script(test: impl Fn(&Script)) {
    for_each(&scripts(), 3_000, test);
}

fn for_each<S: Strategy>(strategy: &S, cases: u32, test: impl Fn(&S::Value)) {
    let cases = std::env::var("PROPTEST_CASES").map_or(cases, |cases| cases.parse().unwrap());
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 20_000,
        ..Config::default()
    };
    let result = TestRunner::new(config).run(strategy, |case| {
        test(&case);
        Ok(())
    });
    if let Err(failure) = result {
        panic!("{failure:?}");
    }
}

#[test]
fn the_invariants_hold_after_every_event() {
    for_each_script(|script| {
        let (mut sim, stage) = script.set_up();
        let mut before = sim.now();
        while sim.step().unwrap() {
            assert!(sim.now() >= before, "the clock went back");
            before = sim.now();
            invariants::check(&mut sim, &stage);
        }
        sim.for_each::<Person>(|person| person.remove());
        assert_eq!(sim.run().unwrap().waiting, []);
        invariants::check(&mut sim, &stage);
    });
}

#[test]
fn stepping_gives_the_same_trace_as_one_run() {
    for_each_script(|script| {
        let ((mut stepped, _), (mut whole, _)) = (script.set_up(), script.set_up());
        while stepped.step().unwrap() {}
        whole.run().unwrap();
        assert_eq!(stepped.model().log, whole.model().log);
    });
}

#[test]
fn the_books_of_a_plant_balance_after_every_event() {
    for_each(&plant::days(), 1_500, plant::Day::check);
}

#[test]
fn a_plant_goes_on_from_a_fork_or_a_checkpoint() {
    for_each(&plant::days(), 500, plant::Day::check_copies);
}
