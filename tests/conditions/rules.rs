//! The life of a conditional event: armed, kept, discarded, fired and repeated.

use modelly::ErrorKind;
use modelly::prelude::*;

#[model(agents(Lamp, Bell))]
#[derive(Default)]
struct Room {
    log: Vec<(&'static str, f64)>,
}

#[agent(events(Burn))]
#[derive(Clone)]
struct Lamp {
    on: bool,
    life: f64,
}

#[agent(events(Ring, Chime, Late, Plain, Early))]
#[derive(Default)]
struct Bell {
    held: bool,
    struck: bool,
}

fn log(context: &mut impl Context<Model = Room>, name: &'static str) {
    let now = context.now();
    context.model_mut().log.push((name, now));
}

conditional_event! {
    Burn for Lamp {
        when: |lamp| lamp.on,
        after: |lamp| exponential_mean(lamp.life),
        then: |lamp| log(lamp, "burn"),
    }
    Ring for Bell { when: |bell| bell.held, after: 2.0, repeat: true, then: |bell| log(bell, "ring") }
    Chime for Bell { when: |bell| bell.held, after: 1.0, repeat: on_rise, then: |bell| log(bell, "chime") }
    Late for Bell { when: |bell| bell.struck, priority: Priority::Low, then: |bell| log(bell, "late") }
    Plain for Bell { when: |bell| bell.struck, then: |bell| log(bell, "plain") }
    Early for Bell { when: |bell| bell.struck, priority: Priority::High, then: |bell| log(bell, "early") }
}

fn lamp(on: bool) -> (Simulation<Room>, Id<Lamp>) {
    let mut sim = Simulation::new(Room::default(), 1);
    let id = sim.spawn(Lamp { on, life: 100.0 }).id();
    (sim, id)
}

fn due(sim: &mut Simulation<Room>, id: Id<Lamp>) -> f64 {
    sim.get_mut(id).unwrap().next_occurrence(Burn)
}

/// Sets the switch to each of `positions` within one event, at the present time.
fn switch(sim: &mut Simulation<Room>, id: Id<Lamp>, positions: &'static [bool]) {
    sim.schedule_fn(after(0.0), move |room| {
        for &on in positions {
            room.get_mut(id).unwrap().on = on;
        }
    });
    sim.run_for(0.0).unwrap();
}

#[test]
fn nothing_is_drawn_while_the_condition_is_false() {
    let (mut sim, id) = lamp(false);
    switch(&mut sim, id, &[false]);
    assert_eq!(due(&mut sim, id), f64::INFINITY);
    assert!(!sim.get_mut(id).unwrap().can_execute(Burn));

    switch(&mut sim, id, &[true]);
    let (mut lit, other) = lamp(true);
    assert_eq!(due(&mut sim, id), due(&mut lit, other));
}

#[test]
fn an_event_true_at_spawn_fires_once_at_its_occurrence() {
    let (mut sim, id) = lamp(true);
    let time = due(&mut sim, id);
    sim.run().unwrap();
    assert_eq!(sim.model().log, [("burn", time)]);
    assert!(!sim.get_mut(id).unwrap().is_attached(Burn));
    switch(&mut sim, id, &[false]);
    switch(&mut sim, id, &[true]);
    assert_eq!(due(&mut sim, id), f64::INFINITY);
}

#[test]
fn staying_true_keeps_the_draw_although_the_mean_changes() {
    let (mut sim, id) = lamp(true);
    let time = due(&mut sim, id);
    sim.get_mut(id).unwrap().life = 3.0;
    assert_eq!(due(&mut sim, id), time);
    assert_eq!(sim.get_mut(id).unwrap().mean_delay(Burn), Some(3.0));
}

#[test]
fn a_flicker_keeps_the_draw_within_one_event_but_not_across_two() {
    let (mut sim, id) = lamp(true);
    let time = due(&mut sim, id);
    switch(&mut sim, id, &[false, true]);
    assert_eq!(due(&mut sim, id), time);
    switch(&mut sim, id, &[false]);
    switch(&mut sim, id, &[true]);
    let redrawn = due(&mut sim, id);
    assert!(redrawn.is_finite() && redrawn != time);
}

#[test]
fn a_change_between_runs_is_seen_by_the_next_query_and_the_next_run() {
    let (mut sim, id) = lamp(true);
    assert_eq!(sim.upcoming().count(), 1);
    sim.get_mut(id).unwrap().on = false;
    assert_eq!(sim.upcoming().count(), 0);
    sim.get_mut(id).unwrap().on = true;
    assert_eq!(sim.run().unwrap().events, 1);
}

#[test]
fn detaching_discards_the_draw_and_attaching_makes_another() {
    let (mut sim, id) = lamp(true);
    let time = due(&mut sim, id);
    sim.get_mut(id).unwrap().attach(Burn);
    assert_eq!(due(&mut sim, id), time);
    sim.get_mut(id).unwrap().detach(Burn);
    assert_eq!(due(&mut sim, id), f64::INFINITY);
    sim.get_mut(id).unwrap().attach(Burn);
    let redrawn = due(&mut sim, id);
    assert!(redrawn.is_finite() && redrawn != time);
}

#[test]
fn a_removed_hosts_event_never_fires_for_the_next_in_its_place() {
    let (mut sim, id) = lamp(true);
    assert!(due(&mut sim, id).is_finite());
    sim.get_mut(id).unwrap().remove();
    sim.spawn(Lamp {
        on: false,
        life: 1.0,
    });
    assert_eq!(sim.run().unwrap().events, 0);
}

#[test]
fn a_clone_has_the_events_that_are_left_with_draws_of_its_own() {
    let (mut sim, id) = lamp(true);
    let time = due(&mut sim, id);
    let clone = sim.get_mut(id).unwrap().spawn_clone().id();
    let own = due(&mut sim, clone);
    assert!(own.is_finite() && own != time);
    sim.run().unwrap();
    assert!(!sim.get_mut(id).unwrap().spawn_clone().is_attached(Burn));
}

#[test]
fn repeat_fires_while_the_condition_holds_and_on_rise_once_for_each_rise() {
    let mut sim = Simulation::new(Room::default(), 1);
    let id = sim.spawn(Bell::default()).id();
    for (time, held) in [(0.0, true), (5.0, false), (10.0, true), (12.5, false)] {
        sim.schedule_fn(at(time), move |room| room.get_mut(id).unwrap().held = held);
    }
    sim.run().unwrap();
    let expected = [
        ("chime", 1.0),
        ("ring", 2.0),
        ("ring", 4.0),
        ("chime", 11.0),
        ("ring", 12.0),
    ];
    assert_eq!(sim.model().log, expected);
}

#[test]
fn events_without_a_delay_follow_their_cause_in_order_of_priority() {
    let mut sim = Simulation::new(Room::default(), 1);
    let id = sim.spawn(Bell::default()).id();
    sim.schedule_fn(at(3.0), move |room| {
        room.get_mut(id).unwrap().struck = true;
        log(room, "cause");
    });
    sim.run().unwrap();
    assert_eq!(
        sim.model().log,
        ["cause", "early", "plain", "late"].map(|name| (name, 3.0))
    );
}

#[test]
fn the_checked_mean_delay_must_be_positive() {
    let mut sim = Simulation::new(Room::default(), 1);
    let mut bell = sim.spawn(Bell::default());
    assert_eq!(bell.checked_mean_delay(Ring), Ok(2.0));
    let error = bell.checked_mean_delay(Plain).unwrap_err();
    assert!(matches!(
        error.kind(),
        ErrorKind::BadValue { value: 0.0, .. }
    ));
}
