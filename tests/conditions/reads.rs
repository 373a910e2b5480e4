//! Each thing that a condition may read wakes it.

use modelly::prelude::*;

#[model(agents(Guard, Door), events(Crowded, AllOpen))]
#[derive(Default)]
struct Keep {
    #[watch]
    night: bool,
    #[watch]
    orders: Vec<String>,
    log: Vec<(&'static str, f64)>,
}

#[agent(actions(Swing))]
struct Door {
    #[count]
    open: bool,
}

#[action(duration = 2.0)]
struct Swing;

#[agent(events(Notice))]
struct Guard {
    duty: Duty,
}

#[derive(Clone, Copy)]
enum Duty {
    Open(Id<Door>),
    Gone(Id<Door>),
    Still(Id<Door>),
    Night,
    Orders,
    TwoOpen,
    ByShift { day: Id<Door>, night: Id<Door> },
}

fn log(context: &mut impl Context<Model = Keep>, name: &'static str) {
    let now = context.now();
    context.model_mut().log.push((name, now));
}

conditional_event! {
    Notice for Guard {
        when: |guard| {
            let is_open = |id: Id<Door>| guard.get(id).is_some_and(|door| door.open);
            match guard.duty {
                Duty::Open(id) => is_open(id),
                Duty::Gone(id) => guard.get(id).is_none(),
                Duty::Still(id) => guard.get(id).is_some_and(|door| !door.is_doing::<Swing>()),
                Duty::Night => guard.model().night(),
                Duty::Orders => guard.model().orders().iter().any(|order| order == "march"),
                Duty::TwoOpen => guard.count_where::<Door>(true) == 2,
                Duty::ByShift { day, night } => is_open(if guard.model().night() { night } else { day }),
            }
        },
        repeat: on_rise,
        then: |guard| log(guard, "notice"),
    }
    Crowded for Keep { when: |keep| keep.count::<Door>() > 3, then: |keep| log(keep, "crowded") }
    AllOpen for Keep {
        when: |keep| keep.agents::<Door>().all(|door| door.open),
        then: |keep| log(keep, "all open"),
    }
}

fn keep() -> (Simulation<Keep>, [Id<Door>; 3]) {
    let mut sim = Simulation::new(Keep::default(), 1);
    let doors = [(); 3].map(|()| sim.spawn(Door { open: false }).id());
    (sim, doors)
}

fn set_at(sim: &mut Simulation<Keep>, time: f64, door: Id<Door>, open: bool) {
    sim.schedule_fn(at(time), move |keep| {
        keep.get_mut(door).unwrap().open = open;
    });
}

fn run(mut sim: Simulation<Keep>) -> Vec<(&'static str, f64)> {
    sim.run().unwrap();
    sim.model().log.clone()
}

#[test]
fn another_agents_field() {
    let (mut sim, [door, other, _]) = keep();
    sim.spawn(Guard {
        duty: Duty::Open(door),
    });
    set_at(&mut sim, 1.0, other, true);
    set_at(&mut sim, 2.0, door, true);
    assert_eq!(run(sim), [("notice", 2.0)]);
}

#[test]
fn another_agents_removal_although_its_place_is_taken() {
    let (mut sim, [door, ..]) = keep();
    sim.spawn(Guard {
        duty: Duty::Gone(door),
    });
    sim.run_until(4.0).unwrap();
    sim.get_mut(door).unwrap().remove();
    sim.spawn(Door { open: false });
    assert_eq!(run(sim), [("notice", 4.0)]);
}

#[test]
fn another_agents_action() {
    let (mut sim, [door, ..]) = keep();
    sim.spawn(Guard {
        duty: Duty::Still(door),
    });
    sim.schedule_fn(at(1.0), move |keep| {
        _ = keep.get_mut(door).unwrap().start_action(Swing);
    });
    assert_eq!(run(sim), [("notice", 0.0), ("notice", 3.0)]);
}

#[test]
fn watched_fields_whether_copied_or_lent() {
    let (mut sim, _) = keep();
    sim.spawn(Guard { duty: Duty::Night });
    sim.spawn(Guard { duty: Duty::Orders });
    sim.schedule_fn(at(1.0), |keep| keep.orders.push("wait".into()));
    sim.schedule_fn(at(2.0), |keep| keep.night = true);
    sim.schedule_fn(at(3.0), |keep| keep.orders[0] = "march".into());
    assert_eq!(run(sim), [("notice", 2.0), ("notice", 3.0)]);
}

#[test]
fn a_count_by_state_through_changes_spawns_and_removals() {
    let (mut sim, [first, second, _]) = keep();
    sim.model_mut().detach(Crowded);
    sim.spawn(Guard {
        duty: Duty::TwoOpen,
    });
    set_at(&mut sim, 1.0, first, true);
    set_at(&mut sim, 2.0, second, true);
    sim.schedule_fn(at(3.0), |keep| _ = keep.spawn(Door { open: true }));
    sim.schedule_fn(at(4.0), move |keep| keep.get_mut(first).unwrap().remove());
    assert_eq!(run(sim), [("notice", 2.0), ("notice", 4.0)]);
}

#[test]
fn what_is_followed_changes_with_what_is_read() {
    let (mut sim, [day, night, _]) = keep();
    sim.spawn(Guard {
        duty: Duty::ByShift { day, night },
    });
    sim.schedule_fn(at(1.0), |keep| keep.night = true);
    set_at(&mut sim, 2.0, day, true);
    set_at(&mut sim, 3.0, night, true);
    assert_eq!(run(sim), [("notice", 3.0)]);
}

#[test]
fn the_model_follows_a_population_and_every_member() {
    let (mut sim, [first, second, third]) = keep();
    sim.schedule_fn(at(1.0), |keep| _ = keep.spawn(Door { open: true }));
    set_at(&mut sim, 2.0, first, true);
    set_at(&mut sim, 3.0, second, true);
    sim.schedule_fn(at(4.0), move |keep| keep.get_mut(third).unwrap().remove());
    assert_eq!(run(sim), [("crowded", 1.0), ("all open", 4.0)]);
}

#[test]
fn a_count_by_state_includes_a_change_that_is_under_way() {
    let (mut sim, [door, ..]) = keep();
    let mut door = sim.get_mut(door).unwrap();
    door.open = true;
    assert_eq!(
        [true, false].map(|open| door.count_where::<Door>(open)),
        [1, 2]
    );
}
