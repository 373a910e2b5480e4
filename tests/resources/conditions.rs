//! Actions that wait for a condition, and conditions that read resources.

use modelly::prelude::*;

use crate::site::{Scene, What, job, site, site_with};

#[test]
fn an_action_takes_everything_at_once_when_its_condition_holds_and_hoards_nothing() {
    let (mut sim, tugs) = site_with(Resource::new(2));
    let berths = sim.berths(&[100]);
    sim.ask_when_open(0.0, 'a', job(1.0).using(tugs, 2).at_berths(berths, 50, 1));
    sim.ask(1.0, 'b', job(3.0).using(tugs, 1));
    for (time, open) in [(2.0, true), (3.0, false), (6.0, true)] {
        sim.set_open(time, open);
    }
    sim.run_until(5.0).unwrap();
    assert_eq!((tugs.free_units(&sim), berths.free_units(&sim)), (2, 1));
    assert_eq!(sim.starts(), "b@1 a@6");
}

#[test]
fn a_head_stops_blocking_when_its_condition_fails() {
    let (mut sim, tugs) = site_with(Resource::new(2));
    sim.set_open(0.0, true);
    sim.ask(0.0, 'a', job(9.0).using(tugs, 1));
    sim.ask_when_open(1.0, 'b', job(1.0).using(tugs, 2));
    sim.ask(2.0, 'c', job(1.0).using(tugs, 1));
    sim.set_open(3.0, false);
    assert_eq!(sim.starts(), "a@0 c@3");
}

#[test]
fn those_whose_condition_comes_true_together_keep_their_order() {
    let (mut sim, tug) = site_with(Resource::new(1));
    for (time, name) in [(2.0, 'c'), (0.0, 'a'), (1.0, 'b')] {
        sim.ask_when_open(time, name, job(1.0).using(tug, 1));
    }
    sim.set_open(5.0, true);
    assert_eq!(sim.starts(), "a@5 b@6 c@7");
}

#[test]
fn patience_applies_to_a_condition_and_loses_a_tie() {
    let mut sim = site();
    sim.ask_when_open(0.0, 'a', job(1.0).patient_for(2.0));
    sim.ask_when_open(0.0, 'b', job(1.0).patient_for(3.0));
    sim.set_open(3.0, true);
    assert_eq!(sim.starts(), "b@3");
    assert_eq!(sim.times(What::Failed(Failure::Reneged)), "a@2");
}

#[model(agents(Shopper), events(OpenTill, NoteLull))]
struct Shop {
    #[watch]
    tills: Resource,
    lulls: Vec<f64>,
}

#[agent(actions(Pay), starts = Pay)]
struct Shopper;

#[action(agent = Shopper, uses = tills, duration = 10.0, then = leave)]
struct Pay;

conditional_event! {
    OpenTill for Shop {
        when: |shop| shop.tills().queue_length(shop) >= 2,
        then: |shop| shop.tills.set_capacity(shop, 3),
    }

    NoteLull for Shop {
        when: |shop| shop.tills().free_units(shop) >= 2,
        then: |shop| {
            let now = shop.now();
            shop.lulls.push(now);
        },
    }
}

#[test]
fn conditions_follow_queue_length_and_free_units() {
    let mut sim = Simulation::new(
        Shop {
            tills: Resource::new(1),
            lulls: Vec::new(),
        },
        1,
    );
    sim.arrivals(at_times([0.0, 1.0, 2.0]), |_| Shopper);
    sim.run().unwrap();
    assert_eq!(sim.model().tills.usage(&sim).waits.total(), 1.0);
    assert_eq!(sim.model().lulls, [12.0]);
}

#[model(agents(Barge))]
struct Lock {
    #[watch]
    water: Level,
}

#[agent(actions(Enter), starts = Enter)]
struct Barge;

#[action(agent = Barge, duration = 1.0, patience = 2.0,
         waits_for = |barge| barge.is_above(barge.model().water(), 50.0))]
struct Enter;

#[test]
fn a_level_that_nobody_waits_for_any_more_keeps_no_run_alive() {
    let mut water = Level::new(0.0);
    water.set_rate(0.0, 1.0);
    let mut sim = Simulation::new(Lock { water }, 1);
    sim.spawn(Barge);
    sim.run().unwrap();
    assert_eq!(sim.now(), 2.0);
}
