//! `is_past` comes true at the exact time, wherever that has moved to.

use modelly::prelude::*;

#[model(agents(Person))]
#[derive(Default)]
struct Town {
    log: Vec<f64>,
}

#[agent(actions(GoOut), events(Release))]
struct Person {
    until: f64,
}

#[action(agent = Person, waits_for = is_free, duration = 1)]
struct GoOut;

conditional_event! {
    Release for Person {
        when: is_free,
        repeat: on_rise,
        then: log_time,
    }
}

fn is_free(person: &View<Person>) -> bool {
    person.is_past(person.until)
}

fn log_time(person: &mut Live<Person>) {
    let now = person.now();
    person.model_mut().log.push(now);
}

/// Each move is a time, and the deadline from then on.
fn town(until: f64, moves: &[(f64, f64)]) -> (Simulation<Town>, Id<Person>) {
    let mut sim = Simulation::new(Town::default(), 1);
    let mut person = sim.spawn(Person { until });
    for &(time, until) in moves {
        person.schedule_fn(at(time), move |person| person.until = until);
    }
    let id = person.id();
    (sim, id)
}

fn releases(until: f64, moves: &[(f64, f64)]) -> Vec<f64> {
    let (mut sim, _) = town(until, moves);
    sim.run().unwrap();
    sim.model().log.clone()
}

#[test]
fn a_deadline_is_followed_as_it_moves() {
    assert_eq!(releases(0.3, &[]), [0.3]);
    assert_eq!(releases(0.0, &[]), [0.0]);
    assert_eq!(releases(10.0, &[(4.0, 14.0)]), [14.0]);
    assert_eq!(releases(10.0, &[(4.0, 6.0)]), [6.0]);
    assert_eq!(releases(10.0, &[(4.0, 1.0)]), [4.0]);
    assert_eq!(releases(10.0, &[(12.0, 20.0)]), [10.0, 20.0]);
    assert!(releases(10.0, &[(4.0, f64::INFINITY)]).is_empty());
}

#[test]
fn an_action_can_wait_for_a_deadline() {
    let (mut sim, id) = town(10.0, &[(4.0, 14.0)]);
    sim.get_mut(id).unwrap().start_action(GoOut);
    sim.run().unwrap();
    assert_eq!(sim.now(), 15.0);
}

#[test]
fn a_deadline_that_is_not_a_number_is_an_error() {
    let error = town(f64::NAN, &[]).0.run().unwrap_err();
    assert_eq!(
        error.kind().to_string(),
        "the time is NaN, but must be a number"
    );
}
