//! When shifts keep `run()` going.

use modelly::Ending;
use modelly::prelude::*;
use serde::{Deserialize, Serialize};

#[model(agents(Job), events(Opens))]
#[derive(Serialize, Deserialize)]
struct Works {
    #[watch]
    days: Resource,
    weeks: Resource,
    broken: Resource,
    opened: Option<f64>,
}

conditional_event! {
    Opens for Works {
        when: |works| works.days().capacity(works) > 0,
        after: 0.0,
        then: |works| works.opened = Some(works.now()),
    }
}

#[agent(actions(Work))]
#[derive(Serialize, Deserialize)]
struct Job;

#[action(agent = Job, uses = self.0, duration = 10.0)]
#[derive(Serialize, Deserialize)]
struct Work(Resource);

/// `days` is open from 8 to 16 of every 24, and `weeks` from 100 to 168 of every 168.
fn works() -> Simulation<Works> {
    let [days, weeks, broken] = [Resource::new(1); 3];
    let mut sim = Simulation::new(
        Works {
            days,
            weeks,
            broken,
            opened: None,
        },
        1,
    );
    let Works {
        days,
        weeks,
        broken,
        ..
    } = *sim.model();
    days.follow_shifts(&mut sim, [(0.0, 0), (8.0, 1), (16.0, 0)], 24.0);
    weeks.follow_shifts(&mut sim, [(0.0, 0), (100.0, 1)], 168.0);
    broken.set_capacity(&mut sim, 0);
    sim.model_mut().detach(Opens);
    sim
}

fn ask(sim: &mut Simulation<Works>, resource: fn(&Works) -> Resource) {
    let work = Work(resource(sim.model()));
    sim.spawn(Job).start_action(work);
}

#[test]
fn shifts_alone_keep_no_run_going_but_go_on_to_a_set_end() {
    let mut sim = works();
    assert_eq!(
        (sim.run().unwrap().ending, sim.now()),
        (Ending::Exhausted, 0.0)
    );
    assert!(!sim.step().unwrap());
    assert_eq!(sim.run_until(33.0).unwrap().ending, Ending::TimeReached);
    assert_eq!(sim.model().days.capacity(&sim), 1);
}

#[test]
fn a_run_goes_on_for_those_who_wait_for_a_shift() {
    let mut sim = works();
    for _ in 0..10 {
        ask(&mut sim, |works| works.days);
    }
    // One job is done each day, for longer than the longest period.
    assert!(sim.run().unwrap().waiting.is_empty());
    assert_eq!(sim.now(), 9.0 * 24.0 + 18.0);
    ask(&mut sim, |works| works.weeks);
    sim.run().unwrap();
    assert_eq!(sim.now(), 168.0 + 110.0);
}

#[test]
fn a_hopeless_wait_lasts_the_longest_period_however_the_run_is_driven() {
    let hopeless = || {
        let mut sim = works();
        ask(&mut sim, |works| works.broken);
        sim.schedule_fn(at(10.0), |_| {});
        sim
    };
    let (mut whole, mut stepped, mut monitored) = (hopeless(), hopeless(), hopeless());
    let outcome = whole.run().unwrap();
    assert_eq!(
        (outcome.ending, outcome.waiting.len()),
        (Ending::Exhausted, 1)
    );
    while stepped.step().unwrap() {}
    monitored.monitor(every(7.0), |_| {});
    monitored.run().unwrap();

    let (directory, mut loaded) = (tempfile::tempdir().unwrap(), hopeless());
    hopeless().save(directory.path().join("start")).unwrap();
    loaded.load(directory.path().join("start")).unwrap();
    loaded.run().unwrap();
    // That is the last change of shift before 10 + 168.
    assert_eq!(
        [&whole, &stepped, &monitored, &loaded].map(|sim| sim.now()),
        [176.0; 4]
    );
}

#[test]
fn a_run_goes_on_for_a_condition_that_reads_a_resource() {
    let mut sim = works();
    sim.model_mut().attach(Opens);
    sim.run().unwrap();
    assert_eq!((sim.model().opened, sim.now()), (Some(8.0), 8.0));
}

#[test]
fn shifts_that_were_replaced_do_not_hide_an_event() {
    let mut sim = works();
    for _ in 0..3 {
        sim.model()
            .days
            .follow_shifts(&mut sim, [(0.0, 1), (5.0, 2)], 10.0);
    }
    sim.schedule_fn(at(999.0), |_| {});
    sim.run().unwrap();
    assert_eq!((sim.now(), sim.model().days.capacity(&sim)), (999.0, 2));
}
